//! Queues.

mod builder;
mod tune;

pub use builder::QueueBuilder;

use crate::buffer::{Place, Spares};
use crate::schedule::Stream;
use crate::sync::lock;
use crate::{Context, Device, Error, Result};
use std::fmt;
use std::sync::{Arc, Mutex};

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
pub struct Queue(Arc<Inner>);

struct Inner {
    device: Device,
    context: Context,
    profiling: bool,
    executor: Executor,
    spares: Spares,
}

enum Executor {
    OpenCl(Arc<Stream>),
    /// It runs a launch during the call, so all that it keeps is the first failure since the last `finish`.
    Host(Mutex<Option<Error>>),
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
        Self::on_host(Context::host(), false)
    }

    /// Starts to describe a queue with a device, a context or profiling of your choice.
    pub fn builder() -> QueueBuilder {
        QueueBuilder::default()
    }

    fn on_host(context: Context, profiling: bool) -> Self {
        let executor = Executor::Host(Mutex::default());
        Self(Arc::new(Inner { device: Device::host(), context, profiling, executor, spares: Spares::default() }))
    }

    pub(crate) fn on_stream(context: Context, stream: Arc<Stream>) -> Self {
        let (device, profiling) = (stream.site.device.clone(), stream.profiling);
        Self(Arc::new(Inner {
            device,
            context,
            profiling,
            executor: Executor::OpenCl(stream),
            spares: Spares::default(),
        }))
    }

    /// The device that runs this queue's kernels.
    pub fn device(&self) -> &Device {
        &self.0.device
    }

    /// The queue's context.
    pub fn context(&self) -> &Context {
        &self.0.context
    }

    /// Waits for every launch so far. It is an `Err` with the first failure since the last call, if there was one.
    pub fn finish(&self) -> Result<()> {
        match &self.0.executor {
            Executor::OpenCl(stream) => stream.finish(),
            Executor::Host(unreported) => lock(unreported).take().map_or(Ok(()), Err),
        }
    }

    pub(crate) fn stream(&self) -> Option<&Arc<Stream>> {
        match &self.0.executor {
            Executor::OpenCl(stream) => Some(stream),
            Executor::Host(_) => None,
        }
    }

    pub(crate) fn place(&self) -> Place<'_> {
        self.stream().map(|stream| &stream.site)
    }

    pub(crate) fn spares(&self) -> &Spares {
        &self.0.spares
    }

    pub(crate) fn is_profiling(&self) -> bool {
        self.0.profiling
    }

    /// Keeps the failure of a launch on the host executor for `finish`.
    pub(crate) fn report(&self, error: &Error) {
        if let Executor::Host(unreported) = &self.0.executor {
            lock(unreported).get_or_insert_with(|| error.clone());
        }
    }
}

impl Drop for Inner {
    /// A stream and its tasks in flight own each other, so they must be parted.
    fn drop(&mut self) {
        if let Executor::OpenCl(stream) = &self.executor {
            let _ = stream.finish();
        }
    }
}

impl fmt::Debug for Queue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Queue").field("device", self.device()).field("profiling", &self.is_profiling()).finish()
    }
}
