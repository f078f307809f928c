//! The passes of the merge sort for GPUs: a group reads and writes its tile in order, and merges in local memory.
//!
//! Within a tile, indices are bounded and sums wrap, because a check would stop the loops from being unrolled.

use super::GROUP;
use super::merge_sort::{Runs, portion, require_agreement};
use cl_runtime::prelude::*;
use cl_runtime::{KernelClosure, Result};
use std::cmp::Ordering;

/// The most elements that a work-item merges.
const MAX_SHARE: usize = 33;
/// The same for a short input, which needs more tiles to fill a device.
const SHORT_SHARE: usize = 17;
const LONG_INPUT: usize = 1 << 23;

/// A larger tile leaves room for too few groups.
const MAX_TILE_BYTES: u64 = 34 << 10;

/// How many elements a work-item merges, if enough fit. Odd numbers spread the items over the banks of local memory.
pub(super) fn share<T: DeviceType>(device: &Device, len: usize) -> Option<usize> {
    let room = (device.local_memory() * 3 / 4).min(MAX_TILE_BYTES) as usize / GROUP;
    (3..=if len < LONG_INPUT { SHORT_SHARE } else { MAX_SHARE })
        .rev()
        .step_by(2)
        .find(|share| T::size_on_device() <= room / share)
}

pub(super) fn sort<T: DeviceType, F: KernelClosure<Native: Fn(T, T) -> Ordering>>(
    queue: &Queue,
    compare: F,
    share: usize,
    source: &Slice<T>,
    target: &mut Slice<T>,
) -> Result<Event> {
    let range = NdRange::covering(source.len().div_ceil(share), GROUP);
    queue.parallel_for(range, sort_tiles(compare, Specialized(share), source, target, share * GROUP))
}

pub(super) fn merge<T: DeviceType, F: KernelClosure<Native: Fn(T, T) -> Ordering>>(
    queue: &Queue,
    compare: F,
    share: usize,
    width: usize,
    source: &Slice<T>,
    target: &mut Slice<T>,
) -> Result<Event> {
    let (size, range) = (share * GROUP, NdRange::covering(source.len().div_ceil(share), GROUP));
    let mut cuts = queue.scratch(2 * source.len().div_ceil(size))?;
    queue.parallel_for(cuts.len(), find_cuts(compare, size, width, source, &mut cuts))?;
    queue.parallel_for(range, merge_tiles(compare, Specialized(share), &cuts, source, target, size))
}

#[kernel]
fn sort_tiles<T: DeviceType>(
    it: NdItem,
    compare: impl Fn(T, T) -> Ordering,
    Specialized(share): Specialized<usize>,
    source: &[T],
    target: &mut [T],
    mut tile: Local<[T]>,
    mut stops: Local<[u32; GROUP]>,
) {
    let (me, start) = (it.local_id(0), it.group_id(0) * share * GROUP);
    let len = (source.len() - start).min(share * GROUP);
    #[unroll]
    for k in 0..share {
        tile[me + k * GROUP] = source[(start + me + k * GROUP).min(source.len() - 1)];
    }
    it.barrier();
    sort_run(&mut tile[me * share..][..share], len.saturating_sub(me * share), &compare);
    let mut parts_agree = true;
    for round in 0..GROUP.ilog2() {
        let width = share << round;
        let first = ((me >> round) & !1) * width;
        let bounds = (first.min(len) as u32, (first + width).min(len) as u32, (first + 2 * width).min(len) as u32);
        parts_agree &= merge_in_place(it, &mut tile, &mut stops, share, bounds, &compare);
    }
    it.barrier();
    store(me, share, &tile[..], &mut target[start..]);
    require_agreement(parts_agree);
}

/// Sorts the first `len` of a few elements in registers. It exchanges only neighbours, and so is stable.
#[device]
#[allow(clippy::manual_memcpy, reason = "only unrolled copies keep the array in registers")]
fn sort_run<T: Copy>(run: &mut [T], len: usize, compare: impl Fn(T, T) -> Ordering) {
    let mut held = [run[0]; MAX_SHARE];
    #[unroll]
    for k in 1..run.len() {
        held[k] = run[k];
    }
    #[unroll(1)]
    for _ in 0..run.len().div_ceil(2) {
        #[unroll]
        for parity in 0..2 {
            #[unroll]
            for pair in 0..(run.len() - 1) / 2 {
                let k = 2 * pair + parity;
                if compare(held[k + 1], held[k]).is_lt() & (k + 1 < len) {
                    (held[k], held[k + 1]) = (held[k + 1], held[k]);
                }
            }
        }
    }
    #[unroll]
    for k in 0..run.len() {
        run[k] = held[k];
    }
}

/// For the start and for the end of each tile, finds the index that its merge has reached in either run.
#[kernel]
fn find_cuts<T: DeviceType>(
    it: Item,
    compare: impl Fn(T, T) -> Ordering,
    size: usize,
    width: usize,
    source: &[T],
    cuts: &mut [(usize, usize)],
) {
    let (index, tile) = (it.global_id(0), portion(it.global_id(0) / 2, size, source.len()));
    let (runs, before) = Runs::around(source, width, tile.start);
    let (first, done) = (tile.start - before, before + index % 2 * (tile.end - tile.start));
    let taken = runs.taken_from_left(done, compare);
    cuts[index] = (first + taken, first + runs.left.len() + done - taken);
}

#[kernel]
#[allow(clippy::too_many_arguments)]
fn merge_tiles<T: DeviceType>(
    it: NdItem,
    compare: impl Fn(T, T) -> Ordering,
    Specialized(share): Specialized<usize>,
    cuts: &[(usize, usize)],
    source: &[T],
    target: &mut [T],
    mut tile: Local<[T]>,
    mut stops: Local<[u32; GROUP]>,
) {
    let (me, index, last) = (it.local_id(0), it.group_id(0), source.len() - 1);
    let len = (source.len() - index * share * GROUP).min(share * GROUP);
    let ((left, right), (left_end, right_end)) = (cuts[2 * index], cuts[2 * index + 1]);
    let middle = left_end.wrapping_sub(left).min(len);
    #[unroll]
    for k in 0..share {
        let slot = me + k * GROUP;
        let base = if slot < middle { left } else { right.wrapping_sub(middle) };
        tile[slot] = source[base.wrapping_add(slot).min(last)];
    }
    let parts_agree = merge_in_place(it, &mut tile, &mut stops, share, (0, middle as u32, len as u32), compare);
    it.barrier();
    store(me, share, &tile[..], &mut target[index * share * GROUP..]);
    require_agreement(parts_agree && left <= left_end && right <= right_end);
}

/// Makes this work-item's share of the merge of the tile's runs `first..middle` and `middle..end`.
///
/// Returns whether it started where the item before it stopped.
#[device]
fn merge_in_place<T: Copy>(
    it: NdItem,
    tile: &mut Local<[T]>,
    stops: &mut Local<[u32]>,
    share: usize,
    (first, middle, end): (u32, u32, u32),
    compare: impl Fn(T, T) -> Ordering,
) -> bool {
    it.barrier();
    let me = it.local_id(0);
    let at = |index: u32| tile[index.min((share * GROUP - 1) as u32) as usize];
    // From here on, the indices in the two runs add up to this.
    let sum = ((me * share) as u32).min(end).wrapping_add(middle);
    let (mut low, mut high) = (sum.saturating_sub(end).max(first), sum.wrapping_sub(middle).min(middle));
    while low < high {
        let probe = low.wrapping_add(high) / 2;
        let is_past = compare(at(sum.wrapping_sub(probe).wrapping_sub(1)), at(probe)).is_lt();
        (low, high) = if is_past { (low, probe) } else { (probe + 1, high) };
    }

    let (mut i, mut j) = (low, sum.wrapping_sub(low));
    let (mut left, mut right) = (at(i), at(j));
    let mut merged = [left; MAX_SHARE];
    #[unroll]
    for slot in &mut merged[..share] {
        let is_right = (i >= middle) | ((j < end) & compare(right, left).is_lt());
        *slot = if is_right { right } else { left };
        (i, j) = (i.wrapping_add(u32::from(!is_right)), j.wrapping_add(u32::from(is_right)));
        let next = at(if is_right { j } else { i });
        (left, right) = if is_right { (left, next) } else { (next, right) };
    }
    stops[me] = i;
    it.barrier();
    #[unroll]
    for k in 0..share {
        tile[me * share + k] = merged[k];
    }
    low == if me * share > first as usize && me * share < end as usize { stops[me.saturating_sub(1)] } else { low }
}

/// Work-item `me`'s share of copying the tile to the start of `rest`, as far as that goes.
#[device]
fn store<T: Copy>(me: usize, share: usize, tile: &[T], rest: &mut [T]) {
    #[unroll]
    for k in 0..share {
        if let Some(slot) = rest.get_mut(me + k * GROUP) {
            *slot = tile[me + k * GROUP];
        }
    }
}
