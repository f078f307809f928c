//! Launches with a reducer whose values cannot be atomic.
//!
//! Each group leaves its share in a buffer that stands in for the target. A collector then combines those with the
//! target. That is a launch of this kind too, with far fewer items.

use super::opencl::{self, Resolved};
use super::{Arguments, Compiled, Define, Grid, Trust};
use crate::buffer::{Element, Home, View};
use crate::reduce::Combine;
use crate::schedule::{Stream, Task};
use crate::{DeviceType, Event, Result};
use cl_lang::__private::share_collector;
use std::sync::Arc;

const SHARES_PER_ITEM: usize = 64;

/// What it takes to collect the shares of one reducer.
#[derive(Clone, Copy)]
pub(crate) struct Collector {
    element: &'static Element,
    /// Without overflow checks, and with them.
    kernels: [Define; 2],
}

impl Collector {
    /// It is `None` if the groups use atomics.
    pub(super) fn of<T: DeviceType, Op: Combine<T>>() -> Option<Self> {
        if const { Op::ATOMIC_COMMIT.is_some() } {
            return None;
        }
        Some(Self {
            element: Element::of::<T>(),
            kernels: [share_collector::<T, Op, false>, share_collector::<T, Op, true>],
        })
    }
}

/// Submits launches to the stream of `home`, with the collectors that they need.
pub(super) struct Launcher<'a> {
    pub(super) home: &'a Arc<Home>,
    pub(super) stream: &'a Arc<Stream>,
    pub(super) trust: Trust<'a>,
}

impl Launcher<'_> {
    /// The launch inherits the faults of `previous`.
    pub(super) fn launch(
        &self,
        compiled: &Compiled,
        grid: &Grid,
        arguments: &Arguments,
        previous: Option<&Arc<Task>>,
    ) -> Result<Event> {
        let resolved = opencl::resolve(&self.stream.site, compiled, grid, arguments, self.trust)?;
        if resolved.groups() == 1 || arguments.collectors().next().is_none() {
            return resolved.submit(self.stream, arguments, previous);
        }
        self.submit_with_collectors(compiled, &resolved, arguments, previous)
    }

    fn submit_with_collectors(
        &self,
        compiled: &Compiled,
        resolved: &Resolved,
        arguments: &Arguments,
        previous: Option<&Arc<Task>>,
    ) -> Result<Event> {
        let mut buffers = Vec::new();
        for (_, Collector { element, .. }) in arguments.collectors() {
            let ty = (element.device_type)();
            buffers.push(View::from_spares(self.home, &self.stream.site, element, ty, resolved.groups())?);
        }
        let targets = arguments.collectors().map(|(reduction, _)| reduction.input);
        let with_shares = arguments.with_ranges(targets.zip(&buffers));
        let Event(kernel) = resolved.submit(self.stream, &with_shares, previous)?;

        let mut last = Arc::clone(&kernel);
        for ((reduction, collector), shares) in arguments.collectors().zip(&buffers) {
            let define = collector.kernels[usize::from(compiled.checks_overflow)];
            last = self.collect(define, &arguments.for_collector(reduction, shares), &last);
            last.continue_launch(&kernel);
        }
        Ok(Event(last))
    }

    /// The kernel is under way, so the launch can no longer be an `Err`. A failure marks the target instead.
    fn collect(&self, define: Define, arguments: &Arguments, previous: &Arc<Task>) -> Arc<Task> {
        let grid = Grid::new(arguments.supplied[0].len().div_ceil(SHARES_PER_ITEM));
        match Compiled::of(define).and_then(|compiled| self.launch(&compiled, &grid, arguments, Some(previous))) {
            Ok(Event(task)) => task,
            Err(error) => {
                self.stream.report(&error);
                let failed = Task::immediate(Err(error), previous.mark(), None);
                if let Ok((bindings, _)) = arguments.bind(Some(&self.stream.site)) {
                    bindings.commit(&failed);
                }
                failed
            }
        }
    }
}
