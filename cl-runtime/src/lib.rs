//! Write GPU kernels in safe, stable Rust and run them on any OpenCL device.

#[cfg(test)]
extern crate self as cl_runtime;

mod arena;
mod buffer;
mod context;
mod device;
mod diagnosis;
pub mod distributed;
mod driver;
mod error;
mod event;
mod fault;
mod host;
pub mod info;
#[cfg(feature = "ocl-0_19")]
mod interop;
mod launch;
mod macros;
mod param;
mod platform;
pub mod prelude;
mod queue;
mod quirks;
mod schedule;
mod site;
mod sync;

pub use arena::Arena;
pub use buffer::{Buffer, Slice, SliceMut, SliceRef};
pub use cl_lang::{ArenaMut, ArenaRef, Atomic, AtomicNumber, Handle, Specialized, Vector, View, ViewMut, reduce};
pub use cl_lang::{
    Complex, DeviceFloat, DeviceInt, DeviceNum, DevicePartialOrd, DeviceType, Item, Local, NdItem, Plain,
};
pub use context::{Context, ContextBuilder};
pub use device::{Aspect, Device, DeviceKind, Selector};
pub use diagnosis::Problem;
pub use driver::Status;
pub use error::{Error, Resource, Result};
pub use event::{Event, EventFuture, Profile};
pub use fault::Fault;
pub use launch::{Explanation, Kernel, Launch, NdRange, RawArguments, RunsOver, Size};
pub use macros::{DeviceType, KernelParam, device, kernel};
pub use param::{DeviceClosure, Shaped};
pub use platform::Platform;
pub use queue::{Queue, QueueBuilder};

/// What the macros' expansions refer to. Nothing here is a stable interface.
#[doc(hidden)]
pub mod __private {
    pub use crate::launch::{Arguments, source};
    pub use crate::param::*;
    pub use crate::{Launch, Result, Slice};
    pub use cl_lang::__private::*;
    pub use cl_macros::{closure as expand_closure, lambda as expand_lambda};
}
