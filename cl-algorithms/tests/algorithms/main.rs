//! Compares each algorithm with std, or with a well-known crate, on random data.

mod elementwise;
mod fft;
mod fft_reference;
mod folds;
mod matrix;
mod random;
mod selection;
mod sort;
mod support;
