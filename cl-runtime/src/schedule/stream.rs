//! An in-order OpenCL queue and the commands in flight on it.

use super::Dependencies;
use super::records::{FaultSource, Record, Ring};
use super::task::{Queued, Task};
use super::wakers::Wakers;
use super::zeroed::ZeroedBlock;
use crate::driver::{self, CommandQueue, WaitList};
use crate::site::{Site, exit};
use crate::sync::lock;
use crate::{Error, Result};
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard};

/// A submission beyond this many waits for the older half, which keeps memory flat and the device busy.
pub(super) const MAX_IN_FLIGHT: usize = 1024;

const WORK: &str = "a command on the device";

pub(crate) struct Stream {
    pub(crate) queue: Arc<CommandQueue>,
    pub(crate) site: Arc<Site>,
    pub(crate) profiling: bool,
    pub(super) zeroed_blocks: Mutex<Vec<ZeroedBlock>>,
    pub(super) wakers: Mutex<Wakers>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Oldest first. A task leaves only once it has settled.
    entries: VecDeque<Entry>,
    /// The sequence number of the first entry.
    first: u64,
    /// The sequence number of the first task that has not ended.
    collected: u64,
    ring: Ring,
    /// The first failure since the last `finish`.
    unreported: Option<Error>,
}

struct Entry {
    task: Arc<Task>,
    record: Option<Record>,
}

impl Stream {
    pub(crate) fn new(site: Arc<Site>, queue: CommandQueue, profiling: bool) -> Arc<Self> {
        let queue = Arc::new(queue);
        exit::watch(&site, &queue);
        Arc::new(Self {
            queue,
            site,
            profiling,
            zeroed_blocks: Mutex::default(),
            wakers: Mutex::default(),
            state: Mutex::default(),
        })
    }

    /// Enqueues a command after its dependencies. With `faults`, `enqueue` gets a zeroed record to pass to the kernel.
    pub(crate) fn submit(
        self: &Arc<Self>,
        dependencies: Dependencies,
        faults: Option<FaultSource>,
        enqueue: impl FnOnce(&WaitList, Option<&Record>) -> Result<driver::Event>,
    ) -> Result<Arc<Task>> {
        let Dependencies { after, causes } = dependencies;
        let mut wait_list = WaitList::default();
        for task in &after {
            match task.in_flight() {
                Some(other) if Arc::ptr_eq(&other.stream, self) => {}
                Some(other) if Arc::ptr_eq(&other.stream.site, &self.site) => {
                    other.stream.queue.flush()?;
                    wait_list.push(&other.event);
                }
                // Events do not cross contexts.
                _ => _ = task.wait(),
            }
        }

        let mut state = self.make_room();
        let _not_exiting = exit::hold_off(&self.site)?;
        let record = faults.map(|source| state.ring.peek(&self.site, source)).transpose()?;
        let event = enqueue(&wait_list, record.as_ref())?;
        if record.is_some() {
            state.ring.advance();
        }
        let sequence = state.first + state.entries.len() as u64;
        let task = Task::new(Queued { event, stream: Arc::clone(self), sequence }, causes);
        state.entries.push_back(Entry { task: Arc::clone(&task), record });
        drop(state);

        if !self.site.device.profile().workarounds.skip_flush {
            // The command is enqueued either way, and waiting for it flushes again.
            let _ = self.queue.flush();
        }
        Ok(task)
    }

    fn make_room(&self) -> MutexGuard<'_, State> {
        loop {
            let state = lock(&self.state);
            if state.entries.len() < MAX_IN_FLIGHT {
                return state;
            }
            drop(state);
            self.retire(MAX_IN_FLIGHT / 2);
        }
    }

    /// Waits for the oldest tasks, and forgets them.
    fn retire(&self, count: usize) {
        let tasks: Vec<_> = lock(&self.state).entries.iter().take(count).map(|it| Arc::clone(&it.task)).collect();
        // The newest first, so that all are collected together.
        if let Some(newest) = tasks.last() {
            newest.wait();
        }
        for task in &tasks {
            task.settle();
        }
        let mut state = lock(&self.state);
        while state.entries.pop_front_if(|entry| entry.task.is_settled()).is_some() {
            state.first += 1;
        }
    }

    /// Waits for every task, and returns the first failure that no earlier call has.
    pub(crate) fn finish(&self) -> Result<()> {
        self.retire(usize::MAX);
        lock(&self.state).unreported.take().map_or(Ok(()), Err)
    }

    /// Keeps a failure that no command stands for, for `finish`.
    pub(crate) fn report(&self, error: &Error) {
        lock(&self.state).unreported.get_or_insert_with(|| error.clone());
    }

    /// Waits for `last`, and ends it and every task before it.
    pub(super) fn collect(&self, last: &Queued) {
        self.queue.wait(&last.event);
        let State { entries, first, collected, ring, unreported } = &mut *lock(&self.state);
        if last.sequence < *collected {
            return;
        }
        let ended = (*collected - *first) as usize..=(last.sequence - *first) as usize;
        let records: Vec<_> = entries.range(ended.clone()).filter_map(|entry| entry.record.as_ref()).collect();
        let mut faults = ring.read(&self.site, &records).into_iter();
        // One call for all costs less than asking about each, which is then needed only to place a failure.
        let mut events = WaitList::default();
        entries.range(ended.clone()).filter_map(|entry| entry.task.queued()).for_each(|it| events.push(&it.event));
        let all_ran = events.have_succeeded() && self.queue.outcome(&last.event, WORK).is_ok();
        drop(events);
        for Entry { task, record } in entries.range_mut(ended) {
            let fault = record.take().and_then(|_| faults.next()).unwrap_or(Ok(()));
            let ran = task.queued().filter(|_| !all_ran).map_or(Ok(()), |it| self.queue.outcome(&it.event, WORK));
            let outcome = ran.and(fault);
            if let Err(error) = &outcome {
                unreported.get_or_insert_with(|| error.clone());
            }
            task.end(outcome);
        }
        *collected = last.sequence + 1;
    }
}
