//! Queues.

mod buffers;
mod builder;
mod host_tasks;
mod launches;
mod rectangles;
mod self_check;
mod tune;

pub use builder::QueueBuilder;

use crate::buffer::Home;
use crate::schedule::{Executor, HostExecutor};
use crate::{Context, Device, Result};
use std::fmt;
use std::sync::Arc;

/// Runs kernels on one device, in the order in which they are launched.
///
/// Launches on different queues are ordered by the buffers that they borrow. A clone is the same queue. Dropping the
/// last clone, and the last buffer made with it, waits for its launches.
///
/// ```
/// use cl_runtime::prelude::*;
///
/// let queue = Queue::new()?;
/// let mut squares = queue.zeroed::<usize>(4)?;
/// queue.parallel_for(4, lambda!(|it| squares[it.global_id(0)] = it.global_id(0).pow(2)))?;
/// assert_eq!(squares.to_vec()?, [0, 1, 4, 9]);
/// # Ok::<(), cl_runtime::Error>(())
/// ```
#[derive(Clone)]
pub struct Queue {
    context: Context,
    pub(crate) home: Arc<Home>,
}

impl Queue {
    /// A queue on [the best device](Device::best), which `CL_RUNTIME_DEVICE` can override.
    pub fn new() -> Result<Self> {
        Self::builder().build()
    }

    /// A queue on the host executor, which runs kernels as native Rust on the calling thread.
    ///
    /// Debuggers and `RUST_BACKTRACE` work there. A launch is over when [`parallel_for`](Self::parallel_for) returns.
    pub fn host() -> Self {
        crate::profiler::start_if_asked();
        Self::on(Context::host(), Executor::Host(HostExecutor::new(false)))
    }

    /// Starts to describe a queue with a device, a context or profiling of your choice.
    pub fn builder() -> QueueBuilder {
        QueueBuilder::default()
    }

    pub(crate) fn on(context: Context, executor: Executor) -> Self {
        Self { context, home: Home::new(executor) }
    }

    /// The device that runs this queue's kernels.
    pub fn device(&self) -> &Device {
        self.executor().device()
    }

    /// The queue's context.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// Waits for every launch and host task so far. It is an `Err` with the first failure since the last call, if there was one.
    pub fn finish(&self) -> Result<()> {
        let on_host = self.home.worker.finish();
        self.executor().finish().and(on_host)
    }

    pub(crate) fn executor(&self) -> &Executor {
        &self.home.executor
    }
}

impl fmt::Debug for Queue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let profiling = self.executor().is_profiling();
        f.debug_struct("Queue").field("device", self.device()).field("profiling", &profiling).finish()
    }
}
