//! The state of each part of a buffer.
//!
//! It is kept by range because the halves of a split buffer can be in use on different devices and threads at once.

use crate::schedule::Task;
use smallvec::SmallVec;
use std::ops::Range;
use std::sync::Arc;

/// Fewer segments than this are not worth merging.
const TIDY_FLOOR: usize = 16;

#[derive(Clone)]
pub(super) struct Segment {
    pub(super) range: Range<usize>,
    /// The replicas that hold these elements, or will once `writer` has ended. Never empty.
    pub(super) current: SmallVec<[usize; 2]>,
    /// The last task to write them. Its failure, or one that it inherits, is their mark.
    pub(super) writer: Option<Arc<Task>>,
    /// The last task on each stream to read them since, and any such on the host.
    pub(super) readers: SmallVec<[Arc<Task>; 2]>,
}

impl Segment {
    pub(super) fn new(range: Range<usize>, replica: usize, writer: Option<Arc<Task>>) -> Self {
        Self { range, current: smallvec::smallvec![replica], writer, readers: SmallVec::new() }
    }

    pub(super) fn add_reader(&mut self, task: &Arc<Task>) {
        if !task.is_pending() {
            return;
        }
        // Two threads that share a stream can get here in either order, so only an older reader gives way.
        self.readers.retain(|reader| match (reader.in_flight(), task.queued()) {
            (Some(old), Some(new)) => !Arc::ptr_eq(&old.stream, &new.stream) || old.sequence > new.sequence,
            _ => reader.is_pending(),
        });
        self.readers.push(Arc::clone(task));
    }

    fn forget_the_past(&mut self) {
        self.writer.take_if(|writer| writer.is_clean());
        self.readers.retain(|reader| reader.is_pending());
    }

    fn has_the_state_of(&self, other: &Self) -> bool {
        self.current == other.current
            && self.writer.as_ref().map(Arc::as_ptr) == other.writer.as_ref().map(Arc::as_ptr)
            && self.readers.iter().map(Arc::as_ptr).eq(other.readers.iter().map(Arc::as_ptr))
    }
}

/// Segments in order, with no gaps.
pub(super) struct Segments {
    list: Vec<Segment>,
    /// Twice what the last tidying left, so that its cost is spread over the splits.
    tidy_at: usize,
}

impl Segments {
    pub(super) fn new(whole: Segment) -> Self {
        Self { list: vec![whole], tidy_at: TIDY_FLOOR }
    }

    pub(super) fn all(&self) -> &[Segment] {
        &self.list
    }

    /// The segments that make up exactly `range`.
    pub(super) fn within(&mut self, range: &Range<usize>) -> &mut [Segment] {
        let indices = self.isolate(range);
        &mut self.list[indices]
    }

    pub(super) fn replace(&mut self, segment: Segment) {
        let indices = self.isolate(&segment.range);
        if !indices.is_empty() {
            self.list[indices.start] = segment;
            self.list.drain(indices.start + 1..indices.end);
        }
    }

    fn isolate(&mut self, range: &Range<usize>) -> Range<usize> {
        if range.is_empty() {
            return 0..0;
        }
        if self.list.len() >= self.tidy_at {
            self.tidy();
        }
        self.split(range.start)..self.split(range.end)
    }

    /// Makes a segment start at `at`, and returns its index.
    fn split(&mut self, at: usize) -> usize {
        let index = self.list.partition_point(|segment| segment.range.end <= at);
        let Some(head) = self.list.get_mut(index).filter(|segment| segment.range.start < at) else { return index };
        let tail = Segment { range: at..head.range.end, ..head.clone() };
        head.range.end = at;
        self.list.insert(index + 1, tail);
        index + 1
    }

    fn tidy(&mut self) {
        self.list.iter_mut().for_each(Segment::forget_the_past);
        self.list.dedup_by(|next, kept| {
            let same = next.has_the_state_of(kept);
            if same {
                kept.range.end = next.range.end;
            }
            same
        });
        self.tidy_at = TIDY_FLOOR.max(2 * self.list.len());
    }
}
