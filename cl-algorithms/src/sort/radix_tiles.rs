//! A pass of the radix sort for GPUs. No group waits for another: it takes three kernels.
//!
//! The first counts the digits in *bands* of neighbouring tiles, and the second turns the bands' counts into places. In the third,
//! a group orders its tile in local memory, so that elements with the same digit leave it side by side.
//!
//! In each, work-item `d` of a group keeps the books for digit `d`. Indices that come from memory are bounded and sums
//! wrap, because a check would stop the loops from being unrolled. A place is out of bounds only after a key has panicked.

use super::radix::{Moves, Pass, RADIX};
use super::{GROUP, SortKey};
use crate::tile::{put, scan_in_group};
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
const MAX_SHARE: usize = 48;
/// The same for elements that are not staged.
const LARGE_SHARE: usize = 4;

/// An upper bound on the local memory that `move_tiles` takes beside the tile.
const BOOK_BYTES: usize = 15 << 10;
/// With more, a compute unit would have room for only one group.
const MOST_LOCAL_BYTES: u64 = 112 << 10;

/// How many elements a work-item could move, as far as they fit: the first suits short inputs, and one of the rest long.
pub(super) fn shares<T: DeviceType, V: DeviceType>(device: &Device) -> Vec<usize> {
    let Some(room) = (device.local_memory().min(MOST_LOCAL_BYTES) as usize).checked_sub(BOOK_BYTES) else {
        return Vec::new();
    };
    if !is_staged::<T, V>() {
        return vec![LARGE_SHARE];
    }
    let most = room / (GROUP * (T::size_on_device() + V::size_on_device()).max(1));
    let mut shares = [8, 16, 24, 32, MAX_SHARE].map(|share| share.min(most)).to_vec();
    shares.dedup();
    shares.retain(|share| *share > 0);
    shares
}

/// Larger elements fill a memory transaction by themselves, so they go straight to their places.
#[device]
const fn is_staged<T, V>() -> bool {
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
    let moves = pass.moves();
    // The condition is a constant, so that rustc compiles only the kernel that runs.
    let launch = if const { is_staged::<T, V>() } {
        move_tiles::<T, V, K, MAX_SHARE, _>(key, shift, share, places, moves, tile, tile)
    } else {
        move_tiles::<T, V, K, LARGE_SHARE, _>(key, shift, share, places, moves, 0, 0)
    };
    queue.parallel_for(groups(tiles), launch)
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

/// Each sub-group takes a run of the tile, 32 neighbours at a time, and has a row of `counters` and of `slots` to itself.
///
/// It counts its digits first. Each element's slot in the ordered tile is then known as soon as it is ranked.
#[kernel]
#[allow(clippy::too_many_arguments)]
#[allow(clippy::needless_range_loop, reason = "the index is also the element's place in the share")]
fn move_tiles<T: DeviceType, V: DeviceType, K: SortKey, const HELD: usize>(
    it: NdItem,
    key: impl Fn(T) -> K,
    shift: u32,
    Specialized(share): Specialized<usize>,
    places: Places<'_>,
    moves: Moves<'_, T, V>,
    mut staged_elements: Local<[T]>,
    mut staged_values: Local<[V]>,
    counters: Local<[Atomic<u32>; SUB_GROUPS * RADIX]>,
    mut slots: Local<[u16; SUB_GROUPS * RADIX]>,
    mut offsets: Local<[usize; RADIX]>,
    mut totals: Local<[Option<u32>; SUB_GROUPS]>,
) {
    let (me, lane, tile, size) = (it.local_id(0), it.lane(), it.group_id(0), share * GROUP);
    let (row, own, last) = (me / LANES * RADIX, me / LANES * LANES * share + lane, moves.elements.len() - 1);
    let band_place = places.of_bands[tile / places.band * RADIX + me];
    let place = band_place.wrapping_add(places.in_band[tile * RADIX + me] as usize);

    // The last element fills the last tile. Its copies rank behind all others with its digit, and are not written out.
    let mut held = [moves.elements[last]; HELD];
    visit(from(moves.elements, tile * size), share, (own, LANES), |k, element| held[k] = element);
    #[unroll]
    for k in 0..RADIX / LANES {
        counters[row + k * LANES + lane].store(0, Relaxed);
    }
    it.sub_group_barrier();
    #[unroll]
    for k in 0..share {
        counters[row + usize::from(key(held[k]).digit(shift))].fetch_add(1, Relaxed);
    }
    it.barrier();

    // Each count becomes the slot where those elements start.
    let counts: [u32; SUB_GROUPS] = std::array::from_fn(|index| counters[index * RADIX + me].load(Relaxed));
    let count = counts.into_iter().fold(0, u32::wrapping_add);
    let mut start = scan_in_group(it, Some(count), u32::wrapping_add, &mut totals).0.unwrap_or(0);
    offsets[me] = place.wrapping_sub(start as usize);
    for (index, count) in counts.into_iter().enumerate() {
        slots[index * RADIX + me] = start as u16;
        start = start.wrapping_add(count);
    }
    it.barrier();

    let mut own_slots = [0; HELD];
    #[unroll]
    for k in 0..share {
        let digit = key(held[k]).digit(shift);
        let equals = it.sub_group_match(digit);
        let up_to_me = equals & (u32::MAX >> (LANES - 1 - lane));
        let after = u32::from(slots[row + usize::from(digit)]) + up_to_me.count_ones();
        it.sub_group_barrier();
        if up_to_me == equals {
            slots[row + usize::from(digit)] = after as u16;
        }
        it.sub_group_barrier();
        let slot = after.wrapping_sub(1).min(size as u32 - 1) as usize;
        let index = tile * size + own + k * LANES;
        if is_staged::<T, V>() {
            (staged_elements[slot], own_slots[k]) = (held[k], slot as u16);
        } else if index <= last {
            let place = offsets[usize::from(digit)].wrapping_add(slot);
            put(moves.new_elements, place, held[k]);
            if size_of::<V>() > 0 {
                put(moves.new_values, place, moves.values[index]);
            }
        }
    }
    if !is_staged::<T, V>() {
        return;
    }
    if size_of::<V>() > 0 {
        visit(from(moves.values, tile * size), share, (own, LANES), |k, value| {
            staged_values[usize::from(own_slots[k]).min(size - 1)] = value;
        });
    }
    it.barrier();

    let mut write = |slot: usize| {
        let element = staged_elements[slot];
        let place = offsets[usize::from(key(element).digit(shift))].wrapping_add(slot);
        put(moves.new_elements, place, element);
        put(moves.new_values, place, staged_values[slot]);
    };
    let copies = (tile * size + size).saturating_sub(moves.elements.len());
    if copies == 0 {
        #[unroll]
        for k in 0..share {
            write(me + k * GROUP);
        }
    } else {
        let end = usize::from(slots[(SUB_GROUPS - 1) * RADIX + usize::from(key(moves.elements[last]).digit(shift))]);
        (me..size).step_by(GROUP).filter(|slot| !(end.wrapping_sub(copies)..end).contains(slot)).for_each(write);
    }
}
