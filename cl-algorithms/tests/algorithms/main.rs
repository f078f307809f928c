//! Compares each algorithm with std, or with a well-known crate, on random data.

mod elementwise;
mod fft;
mod fft_reference;
mod folds;
mod matrix;
mod products;
mod random;
mod real_fft;
mod segments;
mod selection;
mod sort;
mod sorted;
mod support;

use cl_algorithms::RealFft;
