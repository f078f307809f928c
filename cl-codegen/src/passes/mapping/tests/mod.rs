//! For each pass, where it fires and where it must not.

mod columns;
mod converge;
mod groups;
mod items;
mod locks;
mod simd;
