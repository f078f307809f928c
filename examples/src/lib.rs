//! The code of the example applications, as a library so that tests and benchmarks run the very same code.

#![forbid(unsafe_code)]

pub mod gabor;
pub mod limits;
pub mod nas;
