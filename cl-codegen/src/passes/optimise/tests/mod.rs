//! For each pass, where it fires and where it must not.

mod attempts;
mod control_flow;
mod divisions;
mod float_bounds;
mod loops;
mod plans;
mod ranges;
mod simplify;
mod unroll_early;
mod values;
mod versions;
mod wide;
