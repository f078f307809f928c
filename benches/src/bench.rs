//! What every benchmark shares.

use crate::limits::Limits;
use crate::opencl::RawDevice;
use crate::pytorch::PyTorch;
use anyhow::Result;
use cl_runtime::prelude::*;

pub struct Bench {
    pub queue: Queue,
    /// The queue's device, reached without the runtime.
    pub raw: RawDevice,
    pub pytorch: PyTorch,
    pub limits: Limits,
}

impl Bench {
    pub fn new() -> Result<Self> {
        let queue = Queue::new()?;
        let raw = RawDevice::new(queue.device())?;
        Ok(Self { limits: Limits::measure(&raw)?, pytorch: PyTorch::for_device(&raw), queue, raw })
    }
}
