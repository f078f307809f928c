//! What carries out the commands of a queue.

use super::Stream;
use crate::site::{Place, Site};
use crate::sync::lock;
use crate::{Device, Error, Result};
use std::sync::{Arc, Mutex};

/// Dropping it waits for its commands.
pub(crate) enum Executor {
    OpenCl(Arc<Stream>),
    Host(HostExecutor),
}

/// It runs a launch during the call, so it has no commands to keep.
pub(crate) struct HostExecutor {
    pub(crate) device: Device,
    pub(crate) profiling: bool,
    /// The first failure since the last `finish`.
    unreported: Mutex<Option<Error>>,
}

impl HostExecutor {
    pub(crate) fn new(profiling: bool) -> Self {
        Self { device: Device::host(), profiling, unreported: Mutex::default() }
    }

    /// Keeps the failure of a launch for `finish`.
    pub(crate) fn report(&self, error: &Error) {
        lock(&self.unreported).get_or_insert_with(|| error.clone());
    }
}

impl Executor {
    pub(crate) fn device(&self) -> &Device {
        match self {
            Self::OpenCl(stream) => &stream.site.device,
            Self::Host(host) => &host.device,
        }
    }

    pub(crate) fn is_profiling(&self) -> bool {
        match self {
            Self::OpenCl(stream) => stream.profiling,
            Self::Host(host) => host.profiling,
        }
    }

    /// Waits for every command, and returns the first failure that no earlier call has.
    pub(crate) fn finish(&self) -> Result<()> {
        match self {
            Self::OpenCl(stream) => stream.finish(),
            Self::Host(host) => lock(&host.unreported).take().map_or(Ok(()), Err),
        }
    }

    pub(crate) fn stream(&self) -> Option<&Arc<Stream>> {
        match self {
            Self::OpenCl(stream) => Some(stream),
            Self::Host(_) => None,
        }
    }

    pub(crate) fn place(&self) -> Place<'_> {
        self.stream().map(|stream| &stream.site)
    }

    pub(crate) fn opencl_site(&self) -> Result<&Arc<Site>> {
        self.place().ok_or(Error::unsupported("this needs an OpenCL device, and not the host executor"))
    }
}

impl Drop for Executor {
    /// A stream and its tasks in flight own each other, so they must be parted.
    fn drop(&mut self) {
        let _ = self.finish();
    }
}
