//! A pass of the radix sort for GPUs. No group waits for another: it takes three kernels.
//!
//! The first counts the digits in *bands* of neighbouring tiles, and the second turns the bands' counts into places. In the third,
//! a group orders its tile in local memory, so that elements with the same digit leave it side by side.
//!
//! In each, work-item `d` of a group keeps the books for digit `d`. Indices that come from memory are bounded and sums
//! wrap, because a check would stop the loops from being unrolled. A place is out of bounds only after a key has panicked.

use super::radix::{Moves, Pass, RADIX};
use super::{GROUP, SortKey};
use crate::tile::put;
use cl_runtime::prelude::*;
use cl_runtime::{KernelClosure, Result};
use std::sync::atomic::Ordering::Relaxed;

const _: () = assert!(GROUP == RADIX);

const LANES: usize = 32;
const SUB_GROUPS: usize = GROUP / LANES;

/// Enough to keep memory busy, and few enough to run all at once.
const BANDS_PER_UNIT: usize = 4;

/// The most bands that a work-item places.
const BAND_SHARE: usize = 4;

/// The most elements that a work-item moves.
const MAX_SHARE: usize = 24;

/// An upper bound on the local memory that `move_tiles` takes beside the tile.
const BOOK_BYTES: usize = 7680;

/// How many elements a work-item could move, as far as they fit: the first suits short inputs, and one of the rest long.
pub(super) fn shares<T: DeviceType, V: DeviceType>(device: &Device) -> Vec<usize> {
    let Some(room) = (device.local_memory() as usize).checked_sub(BOOK_BYTES) else { return Vec::new() };
    if !is_staged::<T, V>() {
        return vec![4];
    }
    let most = room / (GROUP * (T::size_on_device() + V::size_on_device()).max(1));
    let mut shares = [8, 16, MAX_SHARE].map(|share| share.min(most)).to_vec();
    shares.dedup();
    shares.retain(|share| *share > 0);
    shares
}

/// Larger elements fill a memory transaction by themselves, so they go straight to their places.
#[device]
fn is_staged<T, V>() -> bool {
    size_of::<T>() + size_of::<V>() <= 32
}

pub(super) fn run<T: DeviceType, V: DeviceType, K: SortKey, F: KernelClosure<Native: Fn(T) -> K>>(
    pass: &mut Pass<T, V, F>,
    share: usize,
) -> Result<Event> {
    let (queue, key, tile) = (pass.queue, pass.key, GROUP * share);
    let tiles = pass.elements().len().div_ceil(tile);
    let band = tiles.div_ceil((BANDS_PER_UNIT * queue.device().compute_units()).clamp(1, GROUP * BAND_SHARE));
    let (bands, share) = (tiles.div_ceil(band), Specialized(share));
    let (mut in_band, mut counts) = (queue.scratch(bands * band * RADIX)?, queue.scratch(bands * RADIX)?);
    let mut band_places = queue.scratch(bands * RADIX)?;
    let groups = |count| NdRange::new(count * GROUP, GROUP);

    let (shift, elements) = (pass.shift, pass.elements());
    queue.parallel_for(groups(bands), count_bands(key, shift, share, band, elements, &mut in_band, &mut counts))?;
    queue.parallel_for(groups(RADIX), place_bands(&counts, &mut band_places))?;
    let places = PlacesArgs { band, of_bands: &band_places, in_band: &in_band };
    let staged = if is_staged::<T, V>() { tile } else { 0 };
    queue.parallel_for(groups(tiles), move_tiles(key, shift, share, places, pass.moves(), staged, staged))
}

/// Visits a work-item's `share` of the tile at the start of `rest`: each index `k`, and element `first + k * step`.
#[device]
fn visit<T: Copy>(rest: &[T], share: usize, (first, step): (usize, usize), mut visitor: impl FnMut(usize, T)) {
    if let Some(whole) = rest.get(..share * GROUP) {
        #[unroll]
        for k in 0..share {
            visitor(k, whole[first + k * step]);
        }
    } else {
        #[unroll]
        for k in 0..share {
            if let Some(element) = rest.get(first + k * step) {
                visitor(k, *element);
            }
        }
    }
}

#[device]
fn from<T>(elements: &[T], start: usize) -> &[T] {
    elements.get(start..).unwrap_or(&elements[..0])
}

/// `in_band` gets, for each tile and digit, the count in the band's earlier tiles. `counts` gets, for each digit and
/// band, the count of all lower digits and that of this one.
#[kernel]
#[allow(clippy::too_many_arguments)]
fn count_bands<T: DeviceType, K: SortKey>(
    it: NdItem,
    key: impl Fn(T) -> K,
    shift: u32,
    Specialized(share): Specialized<usize>,
    band: usize,
    elements: &[T],
    in_band: &mut [u32],
    counts: &mut [[u32; 2]],
    counters: Local<[Atomic<u32>; RADIX]>,
) {
    let (me, mut count) = (it.local_id(0), 0);
    counters[me].store(0, Relaxed);
    for index in 0..band {
        let tile = it.group_id(0) * band + index;
        in_band[tile * RADIX + me] = count;
        it.barrier();
        visit(from(elements, tile * share * GROUP), share, (me, GROUP), |_, element| {
            counters[usize::from(key(element).digit(shift))].fetch_add(1, Relaxed);
        });
        it.barrier();
        count = counters[me].load(Relaxed);
    }
    let lower = it.group_exclusive_scan(count, 0, u32::wrapping_add);
    counts[me * it.group_count(0) + it.group_id(0)] = [lower, count];
}

/// Group `d` finds the place of each band's first element with digit `d`.
#[kernel]
fn place_bands(it: NdItem, counts: &[[u32; 2]], places: &mut [usize]) {
    let (digit, bands, first) = (it.group_id(0), places.len() / RADIX, it.local_id(0) * BAND_SHARE);
    let (mut own, mut lower, mut total) = ([0; BAND_SHARE], 0usize, 0usize);
    for (k, before) in own.iter_mut().enumerate() {
        *before = total;
        if first + k < bands {
            let counts = counts[digit * bands + (first + k)];
            (lower, total) = (lower.wrapping_add(counts[0] as usize), total.wrapping_add(counts[1] as usize));
        }
    }
    let lower = it.group_reduce(lower, usize::wrapping_add);
    let start = it.group_exclusive_scan(total, lower, usize::wrapping_add);
    for (k, before) in own.into_iter().enumerate() {
        if first + k < bands {
            places[(first + k) * RADIX + digit] = start.wrapping_add(before);
        }
    }
}

/// Where each tile's first element with each digit goes.
#[derive(KernelParam)]
struct Places<'a> {
    /// The number of tiles in a band.
    band: usize,
    of_bands: &'a [usize],
    in_band: &'a [u32],
}

/// Each sub-group takes a run of the tile, 32 neighbours at a time, and has a row of `counters` to itself.
#[kernel]
#[allow(clippy::too_many_arguments)]
fn move_tiles<T: DeviceType, V: DeviceType, K: SortKey>(
    it: NdItem,
    key: impl Fn(T) -> K,
    shift: u32,
    Specialized(share): Specialized<usize>,
    places: Places<'_>,
    moves: Moves<'_, T, V>,
    mut staged_elements: Local<[T]>,
    mut staged_values: Local<[V]>,
    mut counters: Local<[u16; SUB_GROUPS * RADIX]>,
    mut offsets: Local<[usize; RADIX]>,
) {
    let (me, lane, tile, size) = (it.local_id(0), it.lane(), it.group_id(0), share * GROUP);
    let (elements, values) = (from(moves.elements, tile * size), from(moves.values, tile * size));
    let (row, own) = (me / LANES * RADIX, (me / LANES * LANES * share + lane, LANES));
    let band_place = places.of_bands[tile / places.band * RADIX + me];
    let place = band_place.wrapping_add(places.in_band[tile * RADIX + me] as usize);

    // What the last tile lacks has the highest digit, and so ranks behind all that it has.
    let mut ranks = [RADIX as u32 - 1; MAX_SHARE];
    visit(elements, share, own, |k, element| ranks[k] = u32::from(key(element).digit(shift)));
    #[unroll]
    for k in 0..RADIX / LANES {
        counters[row + k * LANES + lane] = 0;
    }
    it.sub_group_barrier();

    // Above each digit goes the element's rank, from 1, among those of its sub-group with that digit.
    #[unroll]
    for ranked in &mut ranks[..share] {
        let digit = *ranked as u8;
        let equals = it.sub_group_match(digit);
        let up_to_me = equals & (u32::MAX >> (LANES - 1 - lane));
        let rank = u32::from(counters[row + usize::from(digit)]) + up_to_me.count_ones();
        it.sub_group_barrier();
        if up_to_me == equals {
            counters[row + usize::from(digit)] = rank as u16;
        }
        it.sub_group_barrier();
        *ranked |= rank << 8;
    }
    it.barrier();

    // Each count becomes the slot in the ordered tile where those elements start.
    let counts: [u16; SUB_GROUPS] = std::array::from_fn(|index| counters[index * RADIX + me]);
    let count = counts.iter().fold(0u32, |sum, count| sum.wrapping_add(u32::from(*count)));
    let mut start = it.group_exclusive_scan(count, 0, u32::wrapping_add);
    offsets[me] = place.wrapping_sub(start as usize);
    for (index, count) in counts.into_iter().enumerate() {
        counters[index * RADIX + me] = start as u16;
        start = start.wrapping_add(u32::from(count));
    }
    it.barrier();

    let mut slots = [0; MAX_SHARE];
    #[unroll]
    for k in 0..share {
        slots[k] = (u32::from(counters[row + usize::from(ranks[k] as u8)]) + (ranks[k] >> 8)).wrapping_sub(1);
    }
    if !is_staged::<T, V>() {
        let place = |k: usize| offsets[usize::from(ranks[k] as u8)].wrapping_add(slots[k] as usize);
        visit(elements, share, own, |k, element| put(moves.new_elements, place(k), element));
        visit(values, share, own, |k, value| put(moves.new_values, place(k), value));
        return;
    }
    let slot = |k: usize| slots[k].min(size as u32 - 1) as usize;
    visit(elements, share, own, |k, element| staged_elements[slot(k)] = element);
    visit(values, share, own, |k, value| staged_values[slot(k)] = value);
    it.barrier();

    visit(&staged_elements[..elements.len().min(size)], share, (me, GROUP), |k, element| {
        let slot = me + k * GROUP;
        let place = offsets[usize::from(key(element).digit(shift))].wrapping_add(slot);
        put(moves.new_elements, place, element);
        put(moves.new_values, place, staged_values[slot]);
    });
}
