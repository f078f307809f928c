//! Valid code expands without a warning from rustc or clippy. `cl-test-features` builds it in edition 2024 too.

pub mod strict;

#[cfg(test)]
#[path = "../../releases/936e31c/renamed.rs"]
mod release_936e31c;

#[cfg(test)]
mod temporaries;
