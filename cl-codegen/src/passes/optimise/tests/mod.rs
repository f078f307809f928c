//! For each pass, where it fires and where it must not.

mod control_flow;
mod loops;
mod plans;
mod simplify;
mod values;
mod versions;
mod wide;
