//! Compiles typed Rust syntax trees to OpenCL C. It is pure: no driver and no I/O.

mod program;
mod scalar;
mod types;

pub use program::*;
pub use scalar::Scalar;
pub use types::{Adt, AdtKind, Field, Tag, Type, TypeKind, Variant};
