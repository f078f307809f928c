//! Taking a reference to objects that `ocl` made.

use super::{Answer, CommandQueue, Context, Mem, Status};
use crate::{Error, Result};
use ocl::core;
use std::ptr::NonNull;

macro_rules! imports {
    ($($name:ident: $retain:ident, $info:ident;)*) => {$(
        impl $name {
            pub(crate) fn import(foreign: &core::$name) -> Result<Self> {
                let null = Error::Driver { call: stringify!($retain), status: Status::INVALID_VALUE };
                let raw = NonNull::new(foreign.as_ptr()).ok_or(null)?;
                // SAFETY: `foreign` keeps the object alive during the call.
                unsafe { call!($retain(raw.as_ptr())) }?;
                Ok(Self(raw))
            }

            pub(crate) fn info<T: Answer>(&self, code: u32) -> Result<T> {
                // SAFETY: the handle is valid, and the driver writes no more than the size it is given.
                unsafe { query!($info(self.raw(), code)) }
            }
        }
    )*};
}

imports! {
    Context: clRetainContext, clGetContextInfo;
    CommandQueue: clRetainCommandQueue, clGetCommandQueueInfo;
    Mem: clRetainMemObject, clGetMemObjectInfo;
}
