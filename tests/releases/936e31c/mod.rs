//! Programs written for the release 936e31c, from its manual. `renamed.rs` is built by `cl-test-renamed`.

#[macro_use]
mod support;

mod algorithms;
#[cfg(feature = "ecosystem")]
mod arrays;
mod cooperation;
mod distributed;
mod environment;
mod interop;
mod language;
mod leaked_names;
mod marking;
mod methods;
#[cfg(feature = "mpi")]
mod mpi;
mod own_names;
mod parameters;
mod runtime;
#[cfg(feature = "ecosystem")]
mod vectors;
