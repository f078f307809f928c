//! The merge sort: one pass sorts short runs, and each further one merges neighbouring runs.
//!
//! Work is divided by its output. A binary search finds how many of a merge's first elements come from either run, so
//! that any part of the merge can be made without the rest.

use super::{Shape, first_sides, merge_chunks, merge_tiles, suits_tiles};
use crate::refusal;
use cl_runtime::prelude::*;
use cl_runtime::{KernelClosure, Result};
use std::cmp::Ordering;
use std::ops::Range;

/// Without a `shape`, it chooses one for the device.
pub(super) fn sort<T: DeviceType, F: KernelClosure<Native: Fn(T, T) -> Ordering>>(
    queue: &Queue,
    values: &mut Slice<T>,
    compare: F,
    shape: Option<Shape>,
) -> Result<()> {
    let (device, len) = (queue.device(), values.len());
    if len < 2 || size_of::<T>() == 0 {
        return Ok(());
    }
    let shape = shape.unwrap_or_else(|| match suits_tiles(queue) {
        true => merge_tiles::share::<T>(device, len).map_or(Shape::Chunks(merge_chunks::RUN), Shape::Tiles),
        false => Shape::long_chunks(device, len),
    });
    match sort_in_shape(queue, values, compare, shape) {
        // Each pass so far has kept equal values in their order, so starting again is still stable.
        Err(error) if refusal::is_about_groups(&error) => {
            sort_in_shape(queue, values, compare, Shape::Chunks(merge_chunks::RUN))
        }
        outcome => outcome,
    }
}

fn sort_in_shape<T: DeviceType, F: KernelClosure<Native: Fn(T, T) -> Ordering>>(
    queue: &Queue,
    values: &mut Slice<T>,
    compare: F,
    shape: Shape,
) -> Result<()> {
    let len = values.len();
    let mut spare = queue.scratch(len)?;
    let mut width = shape.first_width();
    let merges = len.div_ceil(width).next_power_of_two().ilog2();
    let [mut source, mut target] = first_sides(values, &mut spare, 1 + merges)?;
    match shape {
        Shape::Tiles(share) => merge_tiles::sort(queue, compare, share, source, target)?,
        Shape::Chunks(chunk) => merge_chunks::sort(queue, compare, chunk, source, target)?,
    };
    for _ in 0..merges {
        std::mem::swap(&mut source, &mut target);
        match shape {
            Shape::Tiles(share) => merge_tiles::merge(queue, compare, share, width, source, target)?,
            Shape::Chunks(chunk) => merge_chunks::merge(queue, compare, chunk, width, source, target)?,
        };
        width *= 2;
    }
    Ok(())
}

impl Shape {
    /// The length of the runs that the first pass leaves.
    fn first_width(self) -> usize {
        match self {
            Self::Tiles(share) => share * super::GROUP,
            Self::Chunks(_) => merge_chunks::RUN,
        }
    }
}

/// Two neighbouring sorted runs. Of equal elements, those on the left come first.
#[device]
#[derive(Clone, Copy)]
pub(super) struct Runs<'a, T> {
    pub left: &'a [T],
    pub right: &'a [T],
}

#[device]
impl<'a, T: Copy> Runs<'a, T> {
    /// The runs, of at most `width` each, whose merge includes index `at`; and how far into the merge that is.
    pub fn around(source: &'a [T], width: usize, at: usize) -> (Self, usize) {
        let done = at % (2 * width);
        let rest = &source[at - done..];
        let (left, right) = rest[..rest.len().min(2 * width)].split_at(rest.len().min(width));
        (Self { left, right }, done)
    }

    pub fn total(self) -> usize {
        self.left.len() + self.right.len()
    }

    /// How many of the merge's first `done` elements come from the left.
    pub fn taken_from_left(self, done: usize, compare: impl Fn(T, T) -> Ordering) -> usize {
        let (mut low, mut high) = (done.saturating_sub(self.right.len()), done.min(self.left.len()));
        while low < high {
            let middle = low + (high - low) / 2;
            let is_past = compare(self.right[done - 1 - middle], self.left[middle]).is_lt();
            (low, high) = if is_past { (low, middle) } else { (middle + 1, high) };
        }
        low
    }
}

/// Neighbouring parts of a merge must agree on where one ends and the next starts, or elements would be lost. With a
/// total order they do.
#[device]
#[track_caller]
pub(super) fn require_agreement(parts_agree: bool) {
    assert!(parts_agree, "the comparison is not a total order");
}

/// Part number `index` of `0..len`, when each has `size`. It is empty past the end.
#[device]
pub(super) fn portion(index: usize, size: usize, len: usize) -> Range<usize> {
    (index * size).min(len)..(index * size + size).min(len)
}
