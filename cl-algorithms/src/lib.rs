//! Parallel building blocks for [`cl_runtime`], written in its kernel language.
//!
//! Each function takes a queue and buffers, launches its kernels, and returns without waiting for them.

#![forbid(unsafe_code)]

mod elementwise;
mod extremes;
mod fft;
mod filter;
mod histogram;
mod lengths;
mod matrix;
pub mod random;
mod reduce;
mod scan;
mod sort;
mod sum;
mod tile;
mod tiling;

pub use elementwise::{gather, map, scatter, zip};
pub use extremes::{max_with_index, max_with_index_by, min_with_index, min_with_index_by};
pub use fft::Fft;
pub use filter::filter;
pub use histogram::histogram;
pub use reduce::{reduce, transform_reduce, zip_reduce};
pub use scan::{exclusive_scan, inclusive_scan};
pub use sort::{SortKey, sort, sort_by, sort_by_key, sort_pairs};
pub use sum::{dot, sum};

pub use matrix::{GemmFactor, GemmScalar, Matrix, MatrixMut, MatrixSize, gemm, transpose};
