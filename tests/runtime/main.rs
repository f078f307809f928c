//! The runtime, end to end, on the device that `CL_RUNTIME_DEVICE` names.

mod batches;
mod buffers;
mod calls;
mod cooperation;
mod devices;
mod distributed;
mod events;
mod faults;
mod float_sums;
mod groups;
mod handles;
mod hazards;
mod host_safety;
mod interop;
mod kernels;
mod limits;
mod manual;
mod ordering;
mod process;
mod ranges;
mod raw;
mod reducers;
mod reuse;
mod scale;
mod structures;
mod support;
