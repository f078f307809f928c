//! Arrays on the device and on the host executor, against the crate `ndarray`.

mod algorithms;
mod expressions;
mod files;
mod lines;
mod programs;
mod reductions;
mod support;
mod views;
