//! Transformations of the IR. [`crate::pipeline`] says which run, and in what order.
//!
//! Each file opens with a kernel before and after the pass, in the notation of [`crate::print`].

pub mod mapping;
pub mod optimise;
pub mod workarounds;
