//! Write GPU kernels in safe, stable Rust and run them on any OpenCL device.
//!
//! [`#[kernel]`](kernel) compiles a subset of Rust to OpenCL C that means what the Rust means, and a [`Queue`] launches it.
//!
//! ```
//! use cl_runtime::prelude::*;
//!
//! #[kernel]
//! fn axpy<T: DeviceFloat>(it: Item, a: T, x: &[T], y: &mut [T]) {
//!     let i = it.global_id(0);
//!     y[i] += a * x[i];
//! }
//!
//! let queue = Queue::new()?; // the best device
//! let (x, mut y) = (queue.buffer(&[1.0f32, 2.0, 3.0])?, queue.filled(3, 10.0)?);
//! queue.parallel_for(3, axpy(2.0, &x, &mut y))?; // returns at once
//! assert_eq!(y.to_vec()?, [12.0, 14.0, 16.0]); // waits for the launch
//! # Ok::<(), cl_runtime::Error>(())
//! ```
//!
//! Launches are ordered, and data is moved, by the way each launch borrows its buffers. A panic in a kernel, such as an
//! index out of bounds, comes back as an [`Error::Fault`] from whatever waits for its results.
//!
//! # Where to look
//!
//! | To | See |
//! |---|---|
//! | write device code | [`kernel`], [`device`](macro@device), [`lambda!`], [`closure!`] |
//! | use your own types | [`DeviceType`](trait@DeviceType), [`KernelParam`] |
//! | be generic over numbers | [`DeviceFloat`], [`DeviceInt`], [`DeviceNum`] |
//! | use special functions, or get derivatives | [`math`], [`Dual`] |
//! | hold data | [`Buffer`] and its [`Slice`]; [`View`] and [`Strided`] for grids; [`Arena`] for linked structures |
//! | launch and wait | [`Queue::parallel_for`], [`Event`], [`Queue::host_task`] |
//! | find what takes time | [`Profiler`], [`Launch::explain`] |
//! | let work-items cooperate | [`NdItem`], [`NdRange`], [`Local`], [`Atomic`], [`reduce`] |
//! | choose a device | [`Device`], [`QueueBuilder`], [`info`]; [`Queue::host`] to debug |
//! | use several devices or machines | [`distributed`] |
//! | run OpenCL C | [`Queue::build_raw`], [`Queue::launch_raw`] |
//!
//! The crate `cl-algorithms` has reductions, sorts, matrix products, FFTs and random numbers. The manual, in the
//! repository's `docs` folder, lists what device code may contain.
//!
//! # Features
//!
//! `glam-0_34`, `half-2`, `mpi-0_8`, `nalgebra-0_35`, `ndarray-0_17` and `ocl-0_19` each bring the types of that crate and version into
//! the API; the manual's `ecosystem.md` says which. `link-opencl` links to the OpenCL library, which on Linux, Android
//! and 64-bit Windows is otherwise looked for at run time. None is on by default.
//!
//! # Environment
//!
//! `CL_RUNTIME_DEVICE` overrides [the choice of device](Device::best). `CL_RUNTIME_CACHE` is the folder for built
//! programs, or `off`. `CL_RUNTIME_DUMP` is a folder that gets the OpenCL C of each program, and `CL_RUNTIME_DUMP_IR`
//! one that gets its IR after each pass. `CL_RUNTIME_OPTIMISE` is `0` to keep every check that only a launch could
//! prove, or `gpu`, `nvidia`, `cpu` or `pocl` to tune the code as for such a device. `CL_RUNTIME_PROFILE` is `1` for
//! [the profiler's](Profiler) table at the exit, or the path of a trace to write as well.

// The macros name this crate so, also in its own kernels.
extern crate self as cl_runtime;

mod arena;
mod buffer;
mod context;
mod device;
pub mod distributed;
mod driver;
mod error;
mod event;
mod fallible;
mod fault;
#[cfg(test)]
mod floors;
pub mod info;
#[cfg(feature = "ocl-0_19")]
mod interop;
mod launch;
mod macros;
mod param;
pub mod prelude;
mod profiler;
mod queue;
mod quirks;
mod schedule;
mod site;
mod status;
mod strided;
mod sync;
mod warning;

pub use arena::Arena;
pub use buffer::{Buffer, HostArguments, Slice, SliceMut, SliceRef};
pub use cl_codegen::{Parallelism, Preferences};
pub use cl_lang::{
    ArenaMut, ArenaRef, Atomic, AtomicNumber, Dual, Handle, Mailboxes, Specialized, Vector, View, ViewMut,
};
pub use cl_lang::{
    Complex, DeviceFloat, DeviceInt, DeviceNum, DevicePartialOrd, DeviceType, Item, Local, NdItem, Plain,
};
pub use cl_lang::{fragment, math, reduce};
pub use context::{Context, ContextBuilder};
pub use device::{Aspect, Device, DeviceKind, Platform, Problem, Selector};
pub use error::{Error, Resource, Result};
pub use event::{Event, EventFuture};
pub use fault::Fault;
pub use launch::{Explanation, Kernel, Launch, NdRange, RawArguments, RunsOver, Size};
pub use macros::{DeviceType, KernelParam, device, kernel};
pub use param::{Cut, DeviceClosure, KernelClosure, Shaped};
pub use profiler::{Activity, Profiler, Timings, Total};
pub use queue::{Queue, QueueBuilder};
pub use schedule::Profile;
pub use status::Status;
pub use strided::{Strided, StridedMut};

/// What the macros' expansions refer to. Nothing here is a stable interface.
#[doc(hidden)]
pub mod __private {
    pub use crate::launch::{Arguments, source};
    pub use crate::param::*;
    pub use crate::{Launch, Result, Slice};
    pub use cl_lang::__private::*;
    pub use cl_macros::{closure as expand_closure, lambda as expand_lambda};
}
