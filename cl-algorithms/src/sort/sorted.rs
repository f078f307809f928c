//! What can be done with arrays that are sorted already.

use super::SortKey;
use super::merge_chunks::merge_part;
use super::merge_sort::{Runs, portion};
use crate::lengths;
use crate::tiling::prefers_groups;
use cl_runtime::prelude::*;
use cl_runtime::{Error, KernelClosure, Result};
use std::cmp::Ordering;

/// How much of a merge one item makes, where items are many and where they are few.
const SHORT_PART: usize = 16;
const LONG_PART: usize = 1 << 14;

/// Merges two arrays that are in the order of [`sort`](crate::sort()). Of equal elements, those of `a` come first.
///
/// `output` is as long as both together. If they are not sorted, it gets their elements in some order, or a fault.
///
/// ```
/// let queue = cl_runtime::Queue::new()?;
/// let (a, b, mut all) = (queue.buffer(&[1, 4, 9])?, queue.buffer(&[2, 4])?, queue.scratch(5)?);
/// cl_algorithms::merge(&queue, &a, &b, &mut all)?;
/// assert_eq!(all.to_vec()?, [1, 2, 4, 4, 9]);
///
/// let (keys, mut places) = (queue.buffer(&[4, 0, 10])?, queue.scratch(3)?);
/// cl_algorithms::lower_bound(&queue, &all, &keys, &mut places)?;
/// assert_eq!(places.to_vec()?, [2, 0, 5]);
/// # Ok::<(), cl_runtime::Error>(())
/// ```
pub fn merge<T: SortKey>(queue: &Queue, a: &Slice<T>, b: &Slice<T>, output: &mut Slice<T>) -> Result<()> {
    merge_by(queue, a, b, output, closure!(|a: T, b: T| a.__cmp_by_digits(b)))
}

/// Like [`merge`], for arrays that are sorted by `compare`.
pub fn merge_by<T: DeviceType>(
    queue: &Queue,
    a: &Slice<T>,
    b: &Slice<T>,
    output: &mut Slice<T>,
    compare: impl KernelClosure<Native: Fn(T, T) -> Ordering>,
) -> Result<()> {
    let (a_len, b_len, len) = (a.len(), b.len(), output.len());
    if a_len.checked_add(b_len) != Some(len) {
        let problem = format_args!("`a` has {a_len} elements and `b` has {b_len}, but `output` has {len}");
        return Err(Error::shape("merge", problem));
    }
    let part = if prefers_groups(queue) { SHORT_PART } else { LONG_PART };
    queue.parallel_for(len.div_ceil(part), merge_parts(compare, part, a, b, output)).map(drop)
}

#[kernel]
fn merge_parts<T: DeviceType>(
    it: Item,
    compare: impl Fn(T, T) -> Ordering,
    part: usize,
    left: &[T],
    right: &[T],
    output: &mut [T],
) {
    let own = portion(it.global_id(0), part, output.len());
    merge_part(Runs { left, right }, own.start, &mut output[own], compare);
}

/// Sets `places[i]` to the number of elements of `sorted` that come before `keys[i]`, in the order of [`sort`](crate::sort()).
///
/// That is the first place where the key could go. As in that order, -0 comes before 0.
pub fn lower_bound<T: SortKey>(
    queue: &Queue,
    sorted: &Slice<T>,
    keys: &Slice<T>,
    places: &mut Slice<usize>,
) -> Result<()> {
    lower_bound_by(queue, sorted, keys, places, closure!(|element: T, key: T| element.__cmp_by_digits(key)))
}

/// Like [`lower_bound`], and counts the elements for which `compare(element, key)` is `Less`. Those must come first.
pub fn lower_bound_by<T: DeviceType, K: DeviceType>(
    queue: &Queue,
    sorted: &Slice<T>,
    keys: &Slice<K>,
    places: &mut Slice<usize>,
    compare: impl KernelClosure<Native: Fn(T, K) -> Ordering>,
) -> Result<()> {
    lengths::same("lower_bound", ("keys", keys.len()), ("places", places.len()))?;
    queue.parallel_for(keys.len(), search_keys(compare, sorted, keys, places)).map(drop)
}

#[kernel]
fn search_keys<T: DeviceType, K: DeviceType>(
    it: Item,
    compare: impl Fn(T, K) -> Ordering,
    sorted: &[T],
    keys: &[K],
    places: &mut [usize],
) {
    let key = keys[it.global_id(0)];
    places[it.global_id(0)] = sorted.partition_point(|element| compare(*element, key).is_lt());
}
