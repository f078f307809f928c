//! Compares each algorithm with std, or with a well-known crate, on random data.

mod random;
mod support;
