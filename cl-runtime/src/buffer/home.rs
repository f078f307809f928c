//! The part of a queue that its buffers keep.

use super::scratch::Spares;
use crate::Result;
use crate::schedule::{Executor, Worker};
use std::sync::Arc;

/// Where the writes, fills and copies of a buffer go, and where its memory returns to.
pub(crate) struct Home {
    /// It comes first, so that its commands have ended when the spares are freed.
    pub(crate) executor: Executor,
    pub(super) spares: Spares,
    pub(crate) worker: Worker,
}

impl Home {
    pub(crate) fn new(executor: Executor) -> Arc<Self> {
        Arc::new(Self { executor, spares: Spares::default(), worker: Worker::default() })
    }

    /// Allocates, and if that fails, tries again without the spare blocks.
    pub(super) fn making_room<R>(&self, allocate: impl Fn() -> Result<R>) -> Result<R> {
        allocate().or_else(|error| if self.spares.clear() { allocate() } else { Err(error) })
    }
}
