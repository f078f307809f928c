//! What most programs need: `use cl_runtime::prelude::*`.
//!
//! It leaves out [`Result`](crate::Result) and [`Error`](crate::Error), which would shadow your own.

pub use crate::reduce::Reducer;
pub use crate::{Arena, ArenaMut, ArenaRef, Atomic, Handle, Specialized, Vector, View, ViewMut};
pub use crate::{Aspect, Buffer, Device, DeviceKind, Event, NdRange, Queue, Slice};
pub use crate::{Complex, DeviceType, Item, Local, NdItem, Plain};
pub use crate::{
    DeviceClosure, DeviceFloat, DeviceInt, DeviceNum, DevicePartialOrd, KernelParam, closure, device, kernel, lambda,
};
