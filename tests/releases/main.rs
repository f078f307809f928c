//! The programs of each release. `SHA256SUMS` freezes their folders; `docs/stability.md` says how to add one.

#[path = "936e31c/mod.rs"]
mod release_936e31c;
mod reserved_names;
