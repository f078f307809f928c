//! Compiles typed Rust syntax trees to OpenCL C. It is pure: no driver and no I/O.
//!
//! This crate serves `cl-runtime`, and has no stable interface of its own.

mod analysis;
mod costs;
mod declaration;
#[doc(hidden)]
pub mod definition;
mod emit;
mod ir;
mod lower;
mod message;
mod module;
#[cfg(any(test, feature = "oracle"))]
pub mod oracle;
mod passes;
mod pipeline;
mod plan;
mod planner;
mod print;
mod profile;
mod program;
mod rust_type;
mod scalar;
#[doc(hidden)]
pub mod syntax;
#[cfg(test)]
mod testing;
mod types;
mod verify;

pub use costs::Costs;
pub use declaration::Declaration;
pub use definition::KernelDef;
pub use module::{CompileError, Input, InputKind, Module};
pub use passes::mapping::simd::Obstacle;
pub use plan::Plan;
pub use planner::{Check, LaunchFacts, Outcome};
pub use profile::{
    Capabilities, DeviceProfile, Driver, FenceDialect, Hardware, PrivateMemory, SUB_GROUP_SIZE, SubGroupDialect,
    Workarounds,
};
pub use profile::{GroupShape, MergeStyle, Merging, Parallelism, Preferences, Simd, Tuning, Unrolling};
pub use program::{Argument, FAULT_WORDS, Fault, LOG_WORDS, Mapping, Printed, Program};
pub use scalar::Scalar;
pub use types::{Adt, AdtKind, Field, Tag, Type, TypeKind, Variant};
