//! The passes of the merge sort without local memory, for CPUs and for large elements.

use super::merge_sort::{Runs, portion, require_agreement};
use cl_runtime::prelude::*;
use cl_runtime::{KernelClosure, Result};
use std::cmp::Ordering;

/// The length of the runs that are sorted by insertion.
pub(super) const RUN: usize = 8;

pub(super) fn sort<T: DeviceType, F: KernelClosure<Native: Fn(T, T) -> Ordering>>(
    queue: &Queue,
    compare: F,
    chunk: usize,
    source: &Slice<T>,
    target: &mut Slice<T>,
) -> Result<Event> {
    let chunk = chunk.next_multiple_of(RUN);
    queue.parallel_for(source.len().div_ceil(chunk), sort_runs(compare, chunk, source, target))
}

pub(super) fn merge<T: DeviceType, F: KernelClosure<Native: Fn(T, T) -> Ordering>>(
    queue: &Queue,
    compare: F,
    chunk: usize,
    width: usize,
    source: &Slice<T>,
    target: &mut Slice<T>,
) -> Result<Event> {
    queue.parallel_for(source.len().div_ceil(chunk), merge_chunks(compare, chunk, width, source, target))
}

#[kernel]
fn sort_runs<T: DeviceType>(
    it: Item,
    compare: impl Fn(T, T) -> Ordering,
    chunk: usize,
    source: &[T],
    target: &mut [T],
) {
    let own = portion(it.global_id(0), chunk, source.len());
    for (run, sorted) in source[own.start..own.end].chunks(RUN).zip(target[own].chunks_mut(RUN)) {
        insert_all(run, sorted, &compare);
    }
}

#[kernel]
fn merge_chunks<T: DeviceType>(
    it: Item,
    compare: impl Fn(T, T) -> Ordering,
    chunk: usize,
    width: usize,
    source: &[T],
    target: &mut [T],
) {
    let mut own = portion(it.global_id(0), chunk, source.len());
    while own.start < own.end {
        let (runs, done) = Runs::around(source, width, own.start);
        let end = own.end.min(own.start + runs.total() - done);
        merge_part(runs, done, &mut target[own.start..end], &compare);
        own.start = end;
    }
}

/// Fills `target` with the merge from `done` on.
#[device]
pub(super) fn merge_part<T: Copy>(
    runs: Runs<'_, T>,
    done: usize,
    target: &mut [T],
    compare: impl Fn(T, T) -> Ordering,
) {
    let end = done + target.len();
    let (first, last) = (runs.taken_from_left(done, &compare), runs.taken_from_left(end, &compare));
    require_agreement(first <= last && last - first <= target.len());
    let (left, right) = (&runs.left[first..last], &runs.right[done - first..end - last]);
    let (mut i, mut j) = (0, 0);
    while i < left.len() && j < right.len() {
        let is_right = compare(right[j], left[i]).is_lt();
        target[i + j] = if is_right { right[j] } else { left[i] };
        (i, j) = (i + usize::from(!is_right), j + usize::from(is_right));
    }
    target[i + j..].copy_from_slice(if i < left.len() { &left[i..] } else { &right[j..] });
}

/// Sorts a few elements into `target`, which is as long.
#[device]
fn insert_all<T: Copy>(source: &[T], target: &mut [T], compare: impl Fn(T, T) -> Ordering) {
    for (mut at, element) in source.iter().enumerate() {
        while at > 0 && compare(*element, target[at - 1]).is_lt() {
            target[at] = target[at - 1];
            at -= 1;
        }
        target[at] = *element;
    }
}
