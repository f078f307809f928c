//! One OpenCL device in one context: the unit that owns memory and built programs.

mod build;
mod disk_cache;
pub(crate) mod dump;
pub(crate) mod exit;
mod transfer;
pub(crate) mod turns;
mod variants;

pub(crate) use build::Built;
pub(crate) use variants::{Variant, VariantKey};

use crate::driver::{self, DeviceId, Mem};
use crate::{Device, DeviceKind, Error, Result};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

/// Where memory is: on a site, or with `None` on the host.
pub(crate) type Place<'a> = Option<&'a Arc<Site>>;

pub(crate) struct Site {
    pub(crate) device: Device,
    pub(crate) id: &'static DeviceId,
    pub(crate) transfers: transfer::Transfers,
    variants: variants::Variants,
    programs: build::Programs,
    /// Bytes of dropped buffers that commands may still be using.
    pub(crate) lingering_bytes: AtomicU64,
    pub(crate) context: Arc<driver::Context>,
}

impl Site {
    pub(crate) fn new(context: Arc<driver::Context>, device: &Device) -> Result<Arc<Self>> {
        let id = device.id().ok_or(Error::unsupported("the host executor has no OpenCL context"))?;
        Ok(Arc::new(Self {
            device: device.clone(),
            id,
            transfers: transfer::Transfers::new(
                &context,
                id,
                device.is_gpu() && !device.has(crate::Aspect::UnifiedMemory),
            )?,
            variants: variants::Variants::default(),
            programs: build::Programs::default(),
            lingering_bytes: AtomicU64::new(0),
            context,
        }))
    }

    /// Uninitialised memory for a buffer. `bytes` must not be zero.
    pub(crate) fn allocate(&self, bytes: usize) -> Result<Mem> {
        // A CPU's memory is the host's in any case.
        if self.device.profile().workarounds.allocate_at_once && self.device.kind() == DeviceKind::Cpu {
            self.context.allocate_pinned(bytes)
        } else {
            self.context.allocate(bytes)
        }
    }
}
