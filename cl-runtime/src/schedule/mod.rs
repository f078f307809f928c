//! The order of commands, and how each one ended.
//!
//! Every command is a [`Task`] on an in-order [`Stream`]. Nothing is read back at a launch: a stream collects the
//! outcomes of its tasks in batches, when somebody asks or when too many are in flight.
//!
//! A thread that holds a buffer's lock may take a stream's, and then a kernel's, but never the other way round. It
//! never holds the locks of two buffers or two streams.

mod completion;
mod dependencies;
mod executor;
mod profile;
mod records;
mod stream;
mod task;
mod wakers;
mod worker;
mod zeroed;

pub(crate) use completion::Completion;
pub(crate) use dependencies::Dependencies;
pub(crate) use executor::{Executor, HostExecutor};
pub use profile::Profile;
pub(crate) use records::{FaultSource, Record};
pub(crate) use stream::{Slot, Stream};
pub(crate) use task::Task;
pub(crate) use worker::Worker;
pub(crate) use zeroed::ZeroedBlock;
