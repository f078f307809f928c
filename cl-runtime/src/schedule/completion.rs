//! The events that tell when commands have ended.
//!
//! An event is a large part of the cost of a brief launch. So in a run of such launches, a *batch* of them gets one event:
//! that of a marker behind its last launch. A batch is closed before any other command, so whoever waits for one of its
//! launches waits only a moment longer.

use crate::Result;
use crate::driver::{CommandQueue, Event};
use std::sync::{Arc, OnceLock};

/// The first launches of a run keep their own events, because a marker for only a few would cost more than it saves.
const SHORTEST_RUN: usize = 8;
const LARGEST_BATCH: usize = 32;

pub(crate) enum Completion {
    Own(Event),
    Shared(Marker),
}

/// The event of a batch, which is set when the batch is closed.
#[derive(Clone, Default)]
pub(crate) struct Marker(Arc<OnceLock<Result<Event>>>);

impl Completion {
    pub(super) fn is_in_open_batch(&self) -> bool {
        matches!(self, Self::Shared(marker) if marker.0.get().is_none())
    }

    /// Blocks until the batch is closed. It is an `Err` if the driver refused the marker.
    pub(super) fn event(&self) -> Result<&Event> {
        match self {
            Self::Own(event) => Ok(event),
            Self::Shared(marker) => marker.0.wait().as_ref().map_err(Clone::clone),
        }
    }
}

/// Decides which commands of a stream share an event.
pub(super) struct Batches {
    are_allowed: bool,
    /// How many brief launches have come one after another.
    run: usize,
    open: Option<Batch>,
}

#[derive(Default)]
struct Batch {
    marker: Marker,
    len: usize,
}

impl Batches {
    pub(super) fn new(are_allowed: bool) -> Self {
        Self { are_allowed, run: 0, open: None }
    }

    /// Call this just before each command is enqueued. It gives the marker to use in place of an event, if there is one.
    pub(super) fn admit(&mut self, queue: &CommandQueue, is_brief: bool) -> Option<Marker> {
        if !is_brief || !self.are_allowed {
            self.end_run(queue);
            return None;
        }
        if self.run < SHORTEST_RUN {
            self.run += 1;
            return None;
        }
        if self.open.as_ref().is_some_and(|batch| batch.len == LARGEST_BATCH) {
            self.close(queue);
        }
        let batch = self.open.get_or_insert_default();
        batch.len += 1;
        Some(batch.marker.clone())
    }

    pub(super) fn end_run(&mut self, queue: &CommandQueue) {
        self.close(queue);
        self.run = 0;
    }

    /// From now on, each command has its own event.
    #[cfg(feature = "ocl-0_19")]
    pub(super) fn forbid(&mut self, queue: &CommandQueue) {
        self.close(queue);
        self.are_allowed = false;
    }

    fn close(&mut self, queue: &CommandQueue) {
        if let Some(batch) = self.open.take() {
            batch.marker.0.get_or_init(|| queue.marker());
        }
    }
}
