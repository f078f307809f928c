//! Making a queue.

use crate::schedule::{Executor, HostExecutor, Stream};
use crate::{Context, Device, Error, Queue, Result, profiler};
use std::sync::Arc;

/// The device, context and properties of a new [`Queue`].
///
/// ```
/// use cl_runtime::prelude::*;
///
/// let queue = Queue::builder().device(&Device::select(Aspect::Fp64)?).profiling(true).build()?;
/// # Ok::<(), cl_runtime::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct QueueBuilder {
    device: Option<Device>,
    context: Option<Context>,
    profiling: bool,
}

impl QueueBuilder {
    /// Runs on this device. The default is the context's first device or, with no context, [`Device::best`].
    pub fn device(self, device: &Device) -> Self {
        Self { device: Some(device.clone()), ..self }
    }

    /// Belongs to this context. The default is one that all such queues of the device share.
    pub fn context(self, context: &Context) -> Self {
        Self { context: Some(context.clone()), ..self }
    }

    /// Times each launch, for [`Event::profile`](crate::Event::profile). It makes launches a little dearer.
    pub fn profiling(self, profiling: bool) -> Self {
        Self { profiling, ..self }
    }

    /// Makes the queue.
    pub fn build(self) -> Result<Queue> {
        let device = self.device.or_else(|| self.context.as_ref()?.devices().first().cloned());
        let device = device.map_or_else(Device::best, Ok)?;
        let context = self.context.map_or_else(|| Context::shared(&device), Ok)?;
        if !context.devices().contains(&device) {
            return Err(Error::unsupported("a queue's device must be one of its context's devices"));
        }
        profiler::start_if_asked();
        let executor = match context.site(&device) {
            Some(site) => {
                let profiling = self.profiling || profiler::is_on();
                let queue = site.context.queue(site.id, profiling)?;
                Executor::OpenCl(Stream::new(Arc::clone(site), queue, profiling))
            }
            None => Executor::Host(HostExecutor::new(self.profiling)),
        };
        Ok(Queue::on(context, executor))
    }
}
