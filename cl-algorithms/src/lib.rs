//! Parallel building blocks for [`cl_runtime`], written in its kernel language.
//!
//! Each function takes a queue and buffers, launches its kernels, and returns without waiting for them. A single
//! result is a buffer of one element, which a later kernel can take as `&T`, and which `get(0)` waits for.
//!
//! ```
//! use cl_runtime::prelude::*;
//!
//! let queue = Queue::new()?;
//! let (values, mut positive) = (queue.buffer(&[3, -1, 4, -5])?, queue.zeroed(4)?);
//! let count = cl_algorithms::filter(&queue, &values, &mut positive, closure!(|x: i32| x > 0))?;
//! let total = cl_algorithms::sum(&queue, &positive.slice(..count.get(0)?)?)?;
//! assert_eq!(total.get(0)?, 7);
//! # Ok::<(), cl_runtime::Error>(())
//! ```
//!
//! | For | See |
//! |---|---|
//! | each element | [`map`], [`zip`], [`gather`], [`scatter`] |
//! | one result | [`sum()`], [`dot`], [`reduce()`], [`transform_reduce`], [`zip_reduce`], [`min_with_index`], [`max_with_index`] |
//! | prefixes and selections | [`inclusive_scan`], [`exclusive_scan`], [`filter()`], [`partition`], [`unique`], [`histogram()`] |
//! | segments | [`reduce_by_key`], [`segmented_reduce`], [`segmented_inclusive_scan`], [`segmented_exclusive_scan`], [`segmented_sort`] |
//! | stable sorts | [`sort()`], [`sort_by_key`], [`sort_pairs`], [`sort_by`] |
//! | sorted arrays | [`merge`], [`lower_bound`] |
//! | dense matrices | [`Matrix`], [`gemm`], [`gemm_mixed`], [`gemm_map`], [`gemv`], [`transpose`] |
//! | Fourier transforms | [`Fft`], [`RealFft`], [`Convolution`] |
//! | random numbers in any kernel | [`random`] |
//!
//! Arguments come in one order: the queue, the inputs, the output, and then any closures, which are written with
//! [`closure!`](cl_runtime::closure). Lengths that do not match are an [`Error::Shape`](cl_runtime::Error::Shape), and a
//! panic in a closure is a fault of the output. Everything runs on every device, the host executor included.

#![forbid(unsafe_code)]

mod by_key;
mod chain;
mod convolution;
mod elementwise;
mod extremes;
mod fft;
mod filter;
mod histogram;
mod lengths;
mod matrix;
pub mod random;
mod reduce;
mod refusal;
mod run_sum;
mod scan;
mod segments;
mod sort;
mod sum;
mod tile;
mod tiling;

pub use by_key::reduce_by_key;
pub use convolution::{Convolution, ConvolutionMode};
pub use elementwise::{gather, map, scatter, zip};
pub use extremes::{max_with_index, max_with_index_by, min_with_index, min_with_index_by};
pub use fft::{Fft, RealFft};
pub use filter::{filter, partition, unique, unique_by};
pub use histogram::histogram;
pub use matrix::{GemmElement, GemmFactor, GemmScalar, Matrix, MatrixMut, MatrixPosition, MatrixSize};
pub use matrix::{gemm, gemm_map, gemm_mixed, gemv, transpose};
pub use reduce::{reduce, transform_reduce, zip_reduce};
pub use scan::{exclusive_scan, inclusive_scan};
pub use segments::{segmented_exclusive_scan, segmented_inclusive_scan, segmented_reduce};
pub use sort::{SortKey, sort, sort_by, sort_by_key, sort_pairs};
pub use sort::{lower_bound, lower_bound_by, merge, merge_by, segmented_sort, segmented_sort_by_key};
pub use sum::{dot, sum};
