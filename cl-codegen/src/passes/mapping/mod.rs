//! Passes that map the source's *items* onto OpenCL's *work-items*.
//!
//! An item is one point of the launch's range, as the user sees it. A work-item is what the driver runs. It may stand
//! for one item, for several, or for none, when it only fills up the last group.

pub mod converge;
mod full_groups;
pub mod groups;
mod interleave;
pub mod items;
mod lanes;
mod lockstep;
pub mod simd;
pub mod wide_groups;

#[cfg(test)]
mod tests;
