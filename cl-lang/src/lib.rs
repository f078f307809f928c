//! The types and standard library of the kernel language. Use them through `cl-runtime`.

mod device_type;
pub mod host;
mod item;
mod library;
mod local;
mod nominal;
mod probe;
mod std_types;

pub use device_type::{DeviceType, Plain};
pub use item::{Item, NdItem};
pub use library::bounds::{DeviceFloat, DeviceInt, DeviceNum};
pub use local::Local;
pub use num_complex::Complex;

/// What the macros' expansions refer to. Nothing here is a stable interface.
#[doc(hidden)]
#[allow(missing_docs)]
pub mod __private {
    pub use crate::library::{compare::compare_variants, functions, shadows, twin};
    pub use crate::nominal::*;
    pub use crate::probe::*;
    pub use crate::{DeviceType, Item, NdItem, Plain};
    pub use cl_codegen::definition::{Callee, FloatMode, FnDef, KernelDef, Parameter, RustType};
    pub use cl_codegen::{Adt, AdtKind, Field, Scalar, Type, Variant, syntax};
    pub use std::option::Option::{None, Some};
}
