//! A thin layer over the OpenCL C API, and the only code that calls it.
//!
//! It uses `ocl::ffi` and not `ocl::core`, which panics on a status that it does not know, sleeps when there is no
//! platform, and takes a failed build with an empty log for a success.

/// Calls a function that returns a status.
macro_rules! call {
    ($function:ident($($argument:expr),* $(,)?)) => {
        $crate::driver::checked(stringify!($function), || ocl::ffi::$function($($argument),*))
    };
}

/// Calls a function that returns a pointer, and a status through its last parameter.
macro_rules! create {
    ($function:ident($($argument:expr),* $(,)?)) => {
        $crate::driver::created(stringify!($function), |status| ocl::ffi::$function($($argument,)* status))
    };
}

/// Calls a `clGet*Info` function, given all but its last three arguments.
macro_rules! query {
    ($function:ident($($argument:expr),* $(,)?)) => {
        $crate::driver::queried(stringify!($function), |size, value, written| {
            ocl::ffi::$function($($argument,)* size, value, written)
        })
    };
}

mod answer;
mod commands;
mod context;
mod fork;
mod handles;
#[cfg(feature = "ocl-0_19")]
mod import;
#[cfg(test)]
mod injection;
mod program;

pub use answer::Answer;
pub(crate) use commands::WaitList;
pub(crate) use context::platforms;
pub(crate) use handles::{CommandQueue, Context, DeviceId, Event, Kernel, Mem, PlatformId, Program};

use crate::{Error, Result, Status, quirks};
use cl_loader as _;
use std::ffi::c_void;
use std::ptr::{NonNull, null_mut};
use std::sync::atomic::{AtomicU64, Ordering};

static FAILURES: AtomicU64 = AtomicU64::new(0);

/// How many calls and commands have failed in this process.
pub(crate) fn failures() -> u64 {
    FAILURES.load(Ordering::Relaxed)
}

fn outcome_of(call: &'static str, code: i32) -> Result<()> {
    if code == 0 {
        return Ok(());
    }
    FAILURES.fetch_add(1, Ordering::Relaxed);
    Err(Error::Driver { call, status: Status(code) })
}

fn checked(call: &'static str, function: impl FnOnce() -> i32) -> Result<()> {
    #[cfg(test)]
    let function = || injection::failure(call).unwrap_or_else(function);
    fork::refuse_in_child()?;
    let _one_at_a_time = quirks::serialise();
    outcome_of(call, quirks::with_room_on_stack(function))
}

fn created(call: &'static str, function: impl FnOnce(*mut i32) -> *mut c_void) -> Result<NonNull<c_void>> {
    let mut pointer = null_mut();
    checked(call, || {
        let mut code = 0;
        pointer = function(&mut code);
        code
    })?;
    NonNull::new(pointer).ok_or(Error::Driver { call, status: Status::INVALID_VALUE })
}

fn queried<T: Answer>(call: &'static str, function: impl Fn(usize, *mut c_void, *mut usize) -> i32) -> Result<T> {
    let mut size = 0;
    checked(call, || function(0, null_mut(), &mut size))?;
    // Words, because drivers store through the pointer as if it were aligned.
    let mut words = crate::fallible::try_filled(size.div_ceil(8), 0u64)?;
    if size > 0 {
        checked(call, || function(size, words.as_mut_ptr().cast(), null_mut()))?;
    }
    let bytes: Vec<u8> = words.into_iter().flat_map(u64::to_ne_bytes).take(size).collect();
    T::parse(&bytes).ok_or(Error::Driver { call, status: Status::INVALID_VALUE })
}
