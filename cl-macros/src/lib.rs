//! The procedural macros of `cl-runtime`.
