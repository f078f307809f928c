//! Compiles typed Rust syntax trees to OpenCL C. It is pure: no driver and no I/O.
//!
//! This crate serves `cl-runtime`, and has no stable interface of its own.

#[doc(hidden)]
pub mod definition;
mod emit;
mod ir;
mod lower;
mod message;
mod module;
mod passes;
mod plan;
mod program;
mod rust_type;
mod scalar;
#[doc(hidden)]
pub mod syntax;
mod target;
mod types;

pub use definition::KernelDef;
pub use module::{CompileError, Input, InputKind, Module};
pub use plan::{Check, LaunchFacts, Outcome, Plan};
pub use program::{Argument, FAULT_WORDS, Fault, LOG_WORDS, Printed, Program};
pub use scalar::Scalar;
pub use target::{Family, Target};
pub use types::{Adt, AdtKind, Field, Tag, Type, TypeKind, Variant};
