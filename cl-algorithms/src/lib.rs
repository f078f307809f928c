//! Parallel building blocks for [`cl_runtime`], written in its kernel language.
//!
//! Each function takes a queue and buffers, launches its kernels, and returns without waiting for them.

#![forbid(unsafe_code)]

mod lengths;
pub mod random;
