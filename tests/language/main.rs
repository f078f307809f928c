//! Device code means what it means on the host. These tests run on the device that `CL_RUNTIME_DEVICE` names.

#[macro_use]
mod support;
#[macro_use]
mod cases;

mod async_copies;
mod closures;
mod compile_time;
mod complex;
mod control;
mod derivatives;
mod divergences;
mod drivers;
mod faults;
mod floats;
mod fragments;
mod functions;
mod generics;
mod groups;
mod halves;
mod integers;
mod iterators;
mod lanes;
mod layouts;
mod mailboxes;
mod math;
mod opaque_results;
mod options;
mod ordered;
mod paths;
mod patterns;
mod printing;
mod profiles;
mod proofs;
mod references;
mod slices;
mod snapshots;
mod strided;
mod sub_groups;
mod termination;
mod vectors;
mod views;
mod wide;
