//! What every benchmark shares.

use crate::chart::Bar;
use crate::clblast::ClBlast;
use crate::limits::Limits;
use crate::openblas::OpenBlas;
use crate::opencl::RawDevice;
use crate::peer_process::Library;
use crate::{cub, pytorch};
use anyhow::Result;
use cl_runtime::prelude::*;
use std::cell::RefCell;

pub struct Bench {
    pub queue: Queue,
    /// The queue's device, reached without the runtime.
    pub raw: RawDevice,
    pub pytorch: Library,
    pub cub: Library,
    pub clblast: ClBlast,
    pub openblas: OpenBlas,
    pub limits: Limits,
    /// The rows so far, for the chart.
    pub bars: RefCell<Vec<Bar>>,
}

impl Bench {
    pub fn new() -> Result<Self> {
        let queue = Queue::new()?;
        let raw = RawDevice::new(queue.device())?;
        let (pytorch, cub) = (Library::new("PyTorch", &raw, pytorch::start), Library::new("CUB", &raw, cub::start));
        let (clblast, openblas, bars) = Default::default();
        Ok(Self { limits: Limits::measure(&raw)?, pytorch, cub, clblast, openblas, queue, raw, bars })
    }
}
