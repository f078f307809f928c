//! An in-order OpenCL queue and the commands in flight on it.

use super::completion::{Batches, Marker};
use super::records::{FaultSource, Record, Ring};
use super::task::{Queued, Task};
use super::wakers::Wakers;
use super::zeroed::ZeroedBlock;
use super::{Completion, Dependencies};
use crate::driver::{self, CommandQueue, WaitList};
use crate::profiler::{self, Activity, Recorded, Track, Work};
use crate::site::{Site, exit};
use crate::sync::lock;
use crate::{Error, Result};
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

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

struct State {
    /// Oldest first. A task leaves only once it has settled.
    entries: VecDeque<Entry>,
    /// The sequence number of the first entry.
    first: u64,
    /// The sequence number of the first task that has not ended.
    collected: u64,
    ring: Ring,
    batches: Batches,
    /// The first failure since the last `finish`.
    unreported: Option<Error>,
}

struct Entry {
    task: Arc<Task>,
    record: Option<Record>,
    /// What a profiler is to be told.
    work: Option<Work>,
}

/// What a command is enqueued with.
pub(crate) struct Slot<'a> {
    pub(crate) after: &'a WaitList<'a>,
    /// A zeroed record to pass to the kernel.
    pub(crate) record: Option<&'a Record>,
    /// If there is one, the command needs no event, and `after` is empty.
    pub(crate) marker: Option<Marker>,
}

impl Stream {
    pub(crate) fn new(site: Arc<Site>, queue: CommandQueue, profiling: bool) -> Arc<Self> {
        let queue = Arc::new(queue);
        exit::watch(&site, &queue);
        let batches = Batches::new(site.device.profile().workarounds.share_events && !profiling);
        let state = State {
            entries: VecDeque::new(),
            first: 0,
            collected: 0,
            ring: Ring::default(),
            batches,
            unreported: None,
        };
        let stream = Arc::new(Self {
            queue,
            site,
            profiling,
            zeroed_blocks: Mutex::default(),
            wakers: Mutex::default(),
            state: Mutex::new(state),
        });
        profiler::watch(Arc::<Self>::downgrade(&stream));
        stream
    }

    /// Enqueues a fill or a copy after its dependencies.
    pub(crate) fn submit_transfer(
        self: &Arc<Self>,
        dependencies: Dependencies,
        name: &str,
        bytes: usize,
        enqueue: impl FnOnce(&WaitList) -> Result<driver::Event>,
    ) -> Result<Arc<Task>> {
        let work = || Work::new(Activity::Transfer, bytes, || name.into());
        self.submit(dependencies, None, false, work, |slot| enqueue(slot.after).map(Completion::Own))
    }

    /// Enqueues a command after its dependencies. Its slot has a record if there are `faults`, and may have a marker if
    /// it `is_brief`.
    pub(crate) fn submit(
        self: &Arc<Self>,
        dependencies: Dependencies,
        faults: Option<FaultSource>,
        is_brief: bool,
        work: impl FnOnce() -> Option<Work>,
        enqueue: impl FnOnce(Slot) -> Result<Completion>,
    ) -> Result<Arc<Task>> {
        let Dependencies { after, causes } = dependencies;
        let mut wait_list = WaitList::default();
        for task in &after {
            match task.in_flight() {
                Some(other) if Arc::ptr_eq(&other.stream, self) => {}
                Some(other)
                    if Arc::ptr_eq(&other.stream.site, &self.site)
                        && let Ok(event) = other.event() =>
                {
                    other.stream.queue.flush()?;
                    wait_list.push(event);
                }
                // Events do not cross contexts.
                _ => _ = task.wait(),
            }
        }

        let mut state = self.make_room();
        let _not_exiting = exit::hold_off(&self.site)?;
        let record = faults.map(|source| state.ring.peek(&self.site, source)).transpose()?;
        // A launch that waits for another queue may take as long as that does.
        let marker = state.batches.admit(&self.queue, is_brief && wait_list.is_empty());
        let work = work();
        let completion = enqueue(Slot { after: &wait_list, record: record.as_ref(), marker })?;
        if record.is_some() {
            state.ring.advance();
        }
        let sequence = state.first + state.entries.len() as u64;
        let task = Task::new(Queued { completion, stream: Arc::clone(self), sequence }, causes);
        state.entries.push_back(Entry { task: Arc::clone(&task), record, work });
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

    pub(super) fn close_batch(&self) {
        lock(&self.state).batches.end_run(&self.queue);
    }

    /// Other code may enqueue anything behind a launch, and a marker would then wait for that too.
    #[cfg(feature = "ocl-0_19")]
    pub(crate) fn expect_foreign_commands(&self) {
        lock(&self.state).batches.forbid(&self.queue);
    }

    /// Waits for `last`, and ends it and every task before it.
    pub(super) fn collect(&self, last: &Queued) {
        match last.event() {
            Ok(event) => self.queue.wait(event),
            Err(_) => self.queue.finish(),
        }
        let State { entries, first, collected, ring, unreported, .. } = &mut *lock(&self.state);
        if last.sequence < *collected {
            return;
        }
        let ended = (*collected - *first) as usize..=(last.sequence - *first) as usize;
        let records: Vec<_> = entries.range(ended.clone()).filter_map(|entry| entry.record.as_ref()).collect();
        let mut faults = ring.read(&self.site, &records).into_iter();
        let all_ran = self.have_run(entries.range(ended.clone()).filter_map(|entry| entry.task.queued()));
        for Entry { task, record, work } in entries.range_mut(ended) {
            let fault = record.take().and_then(|_| faults.next()).unwrap_or(Ok(()));
            let ran = task.queued().filter(|_| !all_ran).map_or(Ok(()), |it| self.outcome(it));
            let outcome = ran.and(fault);
            if let Err(error) = &outcome {
                unreported.get_or_insert_with(|| error.clone());
            }
            if let Some((work, queued)) = work.take().zip(task.queued()) {
                self.tell_profiler(&work, queued);
            }
            task.end(outcome);
        }
        *collected = last.sequence + 1;
    }

    fn tell_profiler(&self, work: &Work, ended: &Queued) {
        let times = self.profiling.then(|| ended.completion.event()?.times()).and_then(Result::ok);
        let times = times
            .map(|[queued, started, ended]| [started, ended].map(|at| Duration::from_nanos(at.saturating_sub(queued))));
        work.record(self.site.device.name(), Track::Queue(std::ptr::from_ref(self).addr()), times);
    }

    /// One call for all costs less than asking about each, which is then needed only to place a failure.
    fn have_run<'a>(&self, ended: impl Iterator<Item = &'a Queued>) -> bool {
        let events: Result<Vec<_>> = ended.map(|queued| queued.completion.event()).collect();
        let Ok(mut events) = events else { return false };
        events.dedup();
        let mut list = WaitList::default();
        events.iter().for_each(|event| list.push(event));
        list.have_succeeded() && events.last().is_some_and(|last| self.queue.outcome(last, WORK).is_ok())
    }

    /// Its batch, if it has one, must be closed.
    fn outcome(&self, ended: &Queued) -> Result<()> {
        self.queue.outcome(ended.completion.event()?, WORK)
    }
}

impl Recorded for Stream {
    fn wait_for_commands(&self) {
        self.retire(usize::MAX);
    }
}
