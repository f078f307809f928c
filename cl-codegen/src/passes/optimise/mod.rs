//! Passes that make a kernel faster or plainer. Leaving one out changes no result.

pub mod attempts;
pub mod batch_loads;
pub mod call_atomics;
pub mod counters;
pub mod dead_code;
pub mod flatten_loops;
pub mod float_bounds;
pub mod hoist_fields;
pub mod merge_branches;
pub mod narrow;
pub mod offsets;
pub mod peel;
pub mod reciprocals;
pub mod scalarise;
pub mod select_elements;
pub mod simplify;
pub mod sink_stores;
pub mod specialise;
pub mod structure;
pub mod unroll;
pub mod vectorise;
pub mod versions;
pub mod wide;

#[cfg(test)]
mod tests;
