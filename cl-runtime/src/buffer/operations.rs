//! Reads, writes, fills and copies. [`Slice`](super::Slice) adds the types and the borrows.

use super::replica::{Memory, Replica};
use super::storage::{Access, Prepared, View};
use crate::Result;
use crate::driver::{self, Mem, WaitList};
use crate::fallible::try_filled;
use crate::quirks::MAX_FILL_END;
use crate::schedule::{Dependencies, Stream, Task};
use std::ops::Range;
use std::sync::Arc;

/// The patterns that `clEnqueueFillBuffer` takes.
const PATTERN_SIZES: [usize; 8] = [1, 2, 4, 8, 16, 32, 64, 128];

impl View {
    /// # Safety
    ///
    /// `to` is aligned room for the range's elements, and the range is borrowed.
    pub(super) unsafe fn read(&self, to: *mut u8) -> Result<()> {
        let mut dependencies = Dependencies::default();
        let sources = self.sources(&mut dependencies);
        dependencies.wait()?;
        sources.into_iter().try_for_each(|(range, replica)| {
            // SAFETY: the replica is current, its writers have ended, and the part lies within the caller's room.
            unsafe { replica.load(range.clone(), to.add((range.start - self.range.start) * replica.element.size())) }
        })
    }

    /// # Safety
    ///
    /// `from` holds a value for each element of the range, and the range is borrowed uniquely.
    pub(super) unsafe fn write(&self, from: *const u8) -> Result<()> {
        // SAFETY: every earlier user of the range has ended, and the caller vouches for the rest.
        self.overwrite_now(Ok(()), |replica| unsafe { replica.store(self.range.clone(), from) })
    }

    /// # Safety
    ///
    /// `value` points to an element, and the range is borrowed uniquely.
    pub(super) unsafe fn fill(&self, value: *const u8) -> Result<()> {
        let mut dependencies = Dependencies::default();
        let prepared = self.prepare(self.home().executor.place(), Access::Overwrite, &mut dependencies)?;
        let replica = &*prepared.replica;
        let (Some(stream), Some(mem), false) = (self.home().executor.stream(), replica.mem(), self.range.is_empty())
        else {
            // SAFETY: every earlier user of the range has ended, and the caller vouches for the rest.
            return self.overwrite_now(Ok(()), |replica| unsafe { fill_on_host(replica, self.range.clone(), value) });
        };
        let mut encoded = try_filled(replica.ty.size(), 0)?;
        // SAFETY: `value` points to an element.
        unsafe { (replica.element.encode)(value, &replica.ty, &mut encoded) };
        let bytes = replica.bytes(&self.range);
        let task = stream.submit_transfer(dependencies, "fill", bytes.len(), |after| {
            enqueue_fill(stream, mem, bytes, &encoded, after)
        });
        self.commit_overwrite(&prepared, task)
    }

    /// # Safety
    ///
    /// The views have one element type and length, this one is borrowed uniquely, and `source` is borrowed.
    pub(super) unsafe fn copy_from(&self, source: &Self) -> Result<()> {
        let place = self.home().executor.place();
        if let Some(stream) =
            self.home().executor.stream().filter(|_| !self.range.is_empty() && source.is_current_at(place))
        {
            let mut dependencies = Dependencies::default();
            let from = source.prepare(place, Access::Read, &mut dependencies)?;
            let to = self.prepare(place, Access::Overwrite, &mut dependencies)?;
            if let (Some(from_mem), Some(to_mem)) = (from.replica.mem(), to.replica.mem()) {
                let (bytes, at) = (from.replica.bytes(&source.range), to.replica.bytes(&self.range).start);
                let task = stream
                    .submit_transfer(dependencies, "copy", bytes.len(), |after| {
                        stream.queue.copy(from_mem, bytes, to_mem, at, after)
                    })
                    .inspect(|task| source.commit(&from, Access::Read, task));
                return self.commit_overwrite(&to, task);
            }
        }
        // Straight across, since moving the source here would allocate all of its buffer for what may be one row.
        let mut dependencies = Dependencies::default();
        let sources = source.sources(&mut dependencies);
        self.overwrite_now(dependencies.wait(), |to| {
            sources.into_iter().try_for_each(|(range, from)| {
                let start = range.start - source.range.start + self.range.start;
                // SAFETY: the source is current, the users of both ranges have ended, and the borrows keep them apart.
                unsafe { from.copy(range, to, start) }
            })
        })
    }

    /// Brings the range to the host, and returns its address there, which is good for as long as the buffer.
    pub(super) fn on_host(&self, access: Access) -> Result<*mut u8> {
        let mut dependencies = Dependencies::default();
        let prepared = self.prepare(None, access, &mut dependencies)?;
        dependencies.wait()?;
        self.commit(&prepared, access, &Task::immediate(Ok(()), Ok(()), None));
        Ok(prepared.replica.host_pointer(self.range.start))
    }

    /// Waits for the range's users, and lets `write` replace it at home. The new values carry the mark `inherited`.
    fn overwrite_now(&self, inherited: Result<()>, write: impl FnOnce(&Replica) -> Result<()>) -> Result<()> {
        let mut dependencies = Dependencies::default();
        let prepared = self.prepare(self.home().executor.place(), Access::Overwrite, &mut dependencies)?;
        dependencies.wait()?;
        let task = write(&prepared.replica).map(|()| Task::immediate(Ok(()), inherited, None));
        self.commit_overwrite(&prepared, task)
    }

    /// A write that failed may have changed part of the range, so its error becomes the range's mark.
    fn commit_overwrite(&self, prepared: &Prepared, task: Result<Arc<Task>>) -> Result<()> {
        let error = match task {
            Ok(task) => {
                self.commit(prepared, Access::Overwrite, &task);
                return Ok(());
            }
            Err(error) => error,
        };
        // The mark replaces the record of the range's users, so they must end first.
        let mut users = Dependencies::default();
        self.prepare(prepared.replica.place(), Access::Overwrite, &mut users)?;
        users.wait()?;
        self.commit(prepared, Access::Overwrite, &Task::immediate(Err(error.clone()), Ok(()), None));
        Err(error)
    }
}

/// # Safety
///
/// `value` points to an element, and nothing else uses the range.
unsafe fn fill_on_host(replica: &Replica, range: Range<usize>, value: *const u8) -> Result<()> {
    let bytes = range.len() * replica.element.size();
    if let (Memory::Host(array), true) = (&replica.memory, bytes > 0) {
        let start = array.at(range.start);
        // SAFETY: the range has room for at least one element.
        unsafe { start.copy_from_nonoverlapping(value, replica.element.size()) };
        for (done, more) in doublings(replica.element.size(), bytes) {
            // SAFETY: `more` is at most `done`, and their sum is at most `bytes`.
            unsafe { start.add(done).copy_from_nonoverlapping(start, more) };
        }
    }
    Ok(())
}

/// The steps that spread the first `done` bytes over `total`: how many are done, and how many to copy behind them.
fn doublings(done: usize, total: usize) -> impl Iterator<Item = (usize, usize)> {
    let steps = std::iter::successors(Some(done), |done| done.checked_mul(2));
    steps.take_while(move |&done| done < total).map(move |done| (done, done.min(total - done)))
}

fn enqueue_fill(
    stream: &Stream,
    mem: &Mem,
    bytes: Range<usize>,
    value: &[u8],
    after: &WaitList,
) -> Result<driver::Event> {
    let repeats = |size: usize| value.chunks(size).all(|part| Some(part) == value.get(..size));
    // The longest pattern, since drivers store one at a time.
    if let Some(size) = PATTERN_SIZES.into_iter().rfind(|&size| bytes.end <= MAX_FILL_END && repeats(size)) {
        return stream.queue.fill(mem, bytes, &value[..size], after);
    }
    let seed = stream.site.context.allocate_copy(value)?;
    let first = stream.queue.copy(&seed, 0..value.len(), mem, bytes.start, after)?;
    doublings(value.len(), bytes.len())
        .try_fold(first, |_, (done, more)| {
            stream.queue.copy(mem, bytes.start..bytes.start + more, mem, bytes.start + done, &WaitList::default())
        })
        // No task stands for the copies that did get in.
        .inspect_err(|_| stream.queue.finish())
}
