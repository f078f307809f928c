//! Kernels of the NAS Parallel Benchmarks, whose published sums check the whole library.

pub mod ep;
pub mod ft;
pub mod generator;
