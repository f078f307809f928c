//! Keeps the replicas of a buffer coherent, and derives the order of commands from their accesses.
//!
//! A command calls [`View::prepare`], is enqueued or run, and calls [`View::commit`]. The lock is not held in between.
//! It need not be: the command borrows the range, so anything else that happens to it meanwhile is a read beside a read.

use super::replica::Replica;
use super::segments::{Segment, Segments};
use super::{Element, Home, HostArray, shared};
use crate::schedule::{Dependencies, Task};
use crate::site::{Place, Site};
use crate::sync::lock;
use crate::{Error, Result};
use std::ops::Range;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, MutexGuard};

/// What a command does with a range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    /// It may read the range, and may write any part of it.
    Modify,
    /// It writes all of it, so the old values and their mark do not matter.
    Overwrite,
}

struct Storage {
    len: usize,
    state: Mutex<State>,
    /// That of the queue that made the buffer.
    home: Arc<Home>,
    origin: Origin,
}

/// Where the memory of the first replica is from.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Own,
    /// It goes back to the spares of the home.
    Spares,
    /// It is the host's replica too. One that was a `Vec` may be less well aligned than OpenCL's buffers are.
    Shared {
        is_well_aligned: bool,
    },
}

struct State {
    /// Never empty, and never shrinks.
    replicas: Vec<Arc<Replica>>,
    segments: Segments,
}

/// A range of a buffer.
pub(crate) struct View {
    storage: Arc<Storage>,
    pub(crate) range: Range<usize>,
}

/// The replica that a command works on.
pub(crate) struct Prepared {
    pub(crate) replica: Arc<Replica>,
    index: usize,
}

/// A part of a view, and a replica that holds it.
pub(super) type Source = (Range<usize>, Arc<Replica>);

impl View {
    /// The caller must overwrite the view before anything reads it.
    pub(super) fn allocate(home: &Arc<Home>, element: &'static Element, len: usize) -> Result<Self> {
        let place = home.executor.place();
        home.making_room(|| match place.zip(shared::alignment(place, element, len)) {
            Some((site, alignment)) => {
                Self::share(home, site, element, HostArray::aligned(element, len, alignment)?, len)
            }
            None => Ok(Self::adopt(home, Replica::new(element, (element.device_type)(), len, place)?, len)),
        })
    }

    /// The device works in the array itself, which is the host's replica too.
    pub(super) fn share(
        home: &Arc<Home>,
        site: &Arc<Site>,
        element: &'static Element,
        array: HostArray,
        len: usize,
    ) -> Result<Self> {
        let origin = Origin::Shared { is_well_aligned: array.at(0).addr().is_multiple_of(shared::CPU_ALIGNMENT) };
        let [on_device, on_host] = shared::replicas(site, element, array, len)?;
        let view = Self::whole(home, on_device, Segment::new(0..len, 0, None), len, origin);
        lock(&view.storage.state).replicas.push(Arc::new(on_host));
        Ok(view)
    }

    pub(super) fn adopt(home: &Arc<Home>, replica: Replica, len: usize) -> Self {
        Self::whole(home, replica, Segment::new(0..len.max(1), 0, None), len, Origin::Own)
    }

    /// The block's earlier `users` count as readers: writes wait for them, and their faults are not inherited.
    pub(super) fn borrow_block(home: &Arc<Home>, replica: Replica, len: usize, users: Vec<Arc<Task>>) -> Self {
        let mut segment = Segment::new(0..len, 0, None);
        users.iter().for_each(|task| segment.add_reader(task));
        Self::whole(home, replica, segment, len, Origin::Spares)
    }

    fn whole(home: &Arc<Home>, replica: Replica, segment: Segment, len: usize, origin: Origin) -> Self {
        let state = Mutex::new(State { replicas: vec![Arc::new(replica)], segments: Segments::new(segment) });
        Self { storage: Arc::new(Storage { len, state, home: Arc::clone(home), origin }), range: 0..len }
    }

    pub(super) fn narrow(&self, range: Range<usize>) -> Result<Self> {
        let Range { start, end } = range;
        if start > end || end > self.range.len() {
            return Err(Error::OutOfRange { range, len: self.range.len() });
        }
        Ok(Self { storage: Arc::clone(&self.storage), range: self.range.start + start..self.range.start + end })
    }

    pub(super) fn home(&self) -> &Arc<Home> {
        &self.storage.home
    }

    /// Whether the replica has the very bytes of the host's.
    pub(super) fn shares_with_host(&self, replica: &Replica) -> bool {
        matches!(self.storage.origin, Origin::Shared { .. }) && replica.is_at(self.home().executor.place())
    }

    /// Hand-written OpenCL C may take a buffer to be aligned for any vector.
    pub(crate) fn check_fit_for_opencl_c(&self) -> Result<()> {
        if self.storage.origin == (Origin::Shared { is_well_aligned: false }) {
            let reason =
                "a buffer that took over a `Vec` is not aligned for hand-written OpenCL C; copy it with `try_clone`";
            return Err(Error::unsupported(reason));
        }
        Ok(())
    }

    /// An empty buffer tracks one imaginary element, so that it can carry a mark like any other.
    fn tracked(&self) -> Range<usize> {
        if self.storage.len == 0 { 0..1 } else { self.range.clone() }
    }

    fn real(&self, tracked: &Range<usize>) -> Range<usize> {
        tracked.start..tracked.end.min(self.storage.len)
    }

    /// Brings the range to `place`, and adds what the access must wait for to `dependencies`.
    pub(crate) fn prepare(&self, place: Place, access: Access, dependencies: &mut Dependencies) -> Result<Prepared> {
        let State { replicas, segments } = &mut *self.lock_after_host_writers();
        let index = self.replica_at(place, replicas)?;
        for segment in segments.within(&self.tracked()) {
            if access != Access::Overwrite && !segment.current.contains(&index) {
                if let Some(writer) = &segment.writer {
                    writer.wait();
                }
                let range = self.real(&segment.range);
                log::trace!("moving elements {range:?} to {}", place.map_or("the host", |site| site.device.name()));
                // SAFETY: the source is current and its writer has ended. The target is stale, so nothing uses it: the
                // write that made it stale waited for its users, and the lock keeps out other migrations.
                unsafe { nearest(replicas, segment).copy(range.clone(), &replicas[index], range.start) }?;
                segment.current.push(index);
            }
            match &segment.writer {
                Some(writer) if access == Access::Overwrite => dependencies.follow(writer),
                Some(writer) => dependencies.consume(writer),
                None => {}
            }
            if access != Access::Read {
                segment.readers.iter().for_each(|reader| dependencies.follow(reader));
            }
        }
        Ok(Prepared { replica: Arc::clone(&replicas[index]), index })
    }

    /// The caller's borrow keeps new writers away while the lock is not held.
    fn lock_after_host_writers(&self) -> MutexGuard<'_, State> {
        loop {
            let mut state = lock(&self.storage.state);
            let mut writers = state.segments.within(&self.tracked()).iter().filter_map(|it| it.writer.as_ref());
            let Some(writer) = writers.find(|writer| writer.is_pending_on_host()).cloned() else { return state };
            drop(state);
            writer.wait();
        }
    }

    /// The index of the replica at `place`, which is made if there is none.
    fn replica_at(&self, place: Place, replicas: &mut Vec<Arc<Replica>>) -> Result<usize> {
        let index = replicas.iter().position(|replica| replica.is_at(place)).unwrap_or(replicas.len());
        if index == replicas.len() {
            let first = &replicas[0];
            replicas.push(Arc::new(Replica::new(first.element, first.ty.clone(), self.storage.len, place)?));
        }
        Ok(index)
    }

    /// Like [`prepare`](Self::prepare) for the host, but it waits for nothing, and so moves nothing.
    pub(super) fn prepare_host_task(&self, access: Access, dependencies: &mut Dependencies) -> Result<Prepared> {
        let State { replicas, segments } = &mut *lock(&self.storage.state);
        let index = self.replica_at(None, replicas)?;
        if access != Access::Read {
            let readers = segments.within(&self.tracked()).iter().flat_map(|segment| &segment.readers);
            readers.for_each(|reader| dependencies.follow(reader));
        }
        Ok(Prepared { replica: Arc::clone(&replicas[index]), index })
    }

    /// Records that `task` makes the access that was prepared.
    pub(crate) fn commit(&self, prepared: &Prepared, access: Access, task: &Arc<Task>) {
        let segments = &mut lock(&self.storage.state).segments;
        match access {
            Access::Read => segments.within(&self.tracked()).iter_mut().for_each(|segment| segment.add_reader(task)),
            _ => segments.replace(Segment::new(self.tracked(), prepared.index, Some(Arc::clone(task)))),
        }
    }

    /// Where the range can be read without moving it, once `dependencies` have ended.
    pub(super) fn sources(&self, dependencies: &mut Dependencies) -> Vec<Source> {
        let State { replicas, segments } = &mut *lock(&self.storage.state);
        let mut sources: Vec<Source> = Vec::new();
        for segment in segments.within(&self.tracked()) {
            segment.writer.iter().for_each(|writer| dependencies.consume(writer));
            let (range, replica) = (self.real(&segment.range), nearest(replicas, segment));
            match sources.last_mut() {
                Some((run, known)) if Arc::ptr_eq(known, replica) => run.end = range.end,
                _ => sources.push((range, Arc::clone(replica))),
            }
        }
        sources
    }

    pub(super) fn is_current_at(&self, place: Place) -> bool {
        let State { replicas, segments } = &mut *lock(&self.storage.state);
        let segments = segments.within(&self.tracked());
        segments.iter().all(|segment| segment.current.iter().any(|&index| replicas[index].is_at(place)))
    }

    /// Waits for the range's writers, and removes and returns its mark. The caller must borrow the range uniquely.
    pub(super) fn take_mark(&self) -> Result<()> {
        let mut dependencies = Dependencies::default();
        self.sources(&mut dependencies);
        let mark = dependencies.wait();
        lock(&self.storage.state).segments.within(&self.tracked()).iter_mut().for_each(|it| it.writer = None);
        mark
    }
}

/// A current replica, on the host if there is one.
fn nearest<'a>(replicas: &'a [Arc<Replica>], segment: &Segment) -> &'a Arc<Replica> {
    let on_host = segment.current.iter().find(|&&index| replicas[index].is_at(None));
    &replicas[*on_host.unwrap_or(&segment.current[0])]
}

impl Drop for Storage {
    /// The driver frees a buffer only when its commands have ended, so a loop that makes, uses and drops buffers could
    /// run ahead of the device and exhaust it. After an eighth of the device's memory, a drop waits.
    fn drop(&mut self) {
        let State { replicas, segments } = &mut *lock(&self.state);
        let tasks = || segments.all().iter().flat_map(|segment| segment.writer.iter().chain(&segment.readers));
        if self.origin == Origin::Spares
            && let Some(block) = Arc::into_inner(replicas.swap_remove(0))
        {
            self.home.spares.keep(block, tasks().filter(|task| task.in_flight().is_some()).cloned().collect());
        }
        if tasks().all(|task| task.in_flight().is_none()) {
            return;
        }
        for replica in replicas {
            let Some(site) = replica.place() else { continue };
            let bytes = replica.reservation.bytes as u64;
            if site.lingering_bytes.fetch_add(bytes, Ordering::Relaxed) + bytes > site.device.global_memory() / 8 {
                tasks().for_each(|task| _ = task.wait());
                site.lingering_bytes.store(0, Ordering::Relaxed);
            }
        }
    }
}
