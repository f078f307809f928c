//! The types of other crates, in buffers and kernels.

pub extern crate cl_runtime as gpu;

#[macro_use]
mod support;

mod arrays;
mod matrices;
/// The code of `cl-test-renamed`, in edition 2024.
#[path = "../../../renamed/src/strict.rs"]
pub mod strict;
mod vectors;
