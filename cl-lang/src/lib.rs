//! The types and standard library of the kernel language. Use them through `cl-runtime`: this crate
//! promises no stable interface of its own.

mod arena;
mod async_copy;
mod atomic;
mod device_type;
mod dual;
pub mod fragment;
#[cfg(feature = "glam-0_34")]
mod glam;
mod group;
#[cfg(feature = "half-2")]
mod half;
#[doc(hidden)]
pub mod host;
mod item;
mod library;
mod local;
mod mailbox;
pub mod math;
#[cfg(feature = "nalgebra-0_35")]
mod nalgebra;
mod nominal;
mod probe;
pub mod reduce;
mod specialized;
mod std_types;
mod vector;
mod view;

pub use arena::{ArenaMut, ArenaRef, Handle};
pub use atomic::{Atomic, AtomicNumber};
pub use device_type::{DeviceType, Plain};
pub use dual::Dual;
pub use item::{Item, NdItem};
pub use library::bounds::{DeviceFloat, DeviceInt, DeviceNum, DevicePartialOrd};
pub use local::Local;
pub use mailbox::Mailboxes;
pub use num_complex::Complex;
pub use specialized::Specialized;
pub use vector::Vector;
pub use view::{View, ViewMut};

/// What the macros' expansions refer to. Nothing here is a stable interface.
#[doc(hidden)]
#[allow(missing_docs)]
pub mod __private {
    pub use crate::atomic::Element;
    pub use crate::library::{compare::compare_variants, functions, shadows, twin};
    pub use crate::nominal::*;
    pub use crate::probe::*;
    pub use crate::reduce::float_sum::{collector, partial_sums_for};
    pub use crate::reduce::shares::share_collector;
    pub use crate::reduce::total::Total;
    pub use crate::view::{check_axis, elements_of, elements_of_mut, is_inside};
    pub use crate::{DeviceType, Item, NdItem, Plain};
    pub use cl_codegen::definition::{Callee, FloatMode, FnDef, Inlining, KernelDef, Parameter, RustType};
    pub use cl_codegen::{Adt, AdtKind, Field, Scalar, Type, Variant, syntax};
    pub use std::option::Option::{None, Some};
}
