//! Device code means what it means on the host. These tests run on the device that `CL_RUNTIME_DEVICE` names.

#[macro_use]
mod support;

mod groups;
mod proofs;
mod snapshots;
