//! Passes that map the source's *items* onto OpenCL's *work-items*.
//!
//! An item is one point of the launch's range, as the user sees it. A work-item is what the driver runs. It may stand
//! for one item, for several, or for none, when it only fills up the last group.

mod columns;
pub mod converge;
mod copies;
mod full_groups;
pub mod group_shape;
pub mod groups;
mod interleave;
pub mod items;
mod lanes;
mod lockstep;
pub mod simd;
mod usual_path;

#[cfg(test)]
mod tests;
