//! Stable selections. Each tile counts what it keeps, and writes that from the place that its [carry](crate::chain) says.

use crate::refusal::with_largest_group;
use crate::tile::{Tile, each_in_run, fold_in_any_order, put, scan_in_group, start_staging};
use crate::tiling::Tiling;
use crate::{chain, inclusive_scan, lengths};
use cl_runtime::prelude::*;
use cl_runtime::{KernelClosure, Result};

/// The elements that a CPU compacts between two tests for the end of its output.
const BLOCK: usize = 8;

/// Copies the elements for which `keep` is true, in order, to the front of `output`, and leaves the rest of it as it is.
///
/// `output` is as long as `input`. The result is the number of elements kept, in a buffer of one element.
///
/// ```
/// use cl_runtime::prelude::*;
///
/// let queue = Queue::new()?;
/// let (input, mut output) = (queue.buffer(&[5, -1, 2, -7])?, queue.scratch(4)?);
/// let kept = cl_algorithms::filter(&queue, &input, &mut output, closure!(|x: i32| x > 0))?.get(0)?;
/// assert_eq!(output.slice(..kept)?.to_vec()?, [5, 2]);
/// # Ok::<(), cl_runtime::Error>(())
/// ```
pub fn filter<T: DeviceType>(
    queue: &Queue,
    input: &Slice<T>,
    output: &mut Slice<T>,
    keep: impl KernelClosure<Native: Fn(T) -> bool>,
) -> Result<Buffer<usize>> {
    lengths::same("filter", ("input", input.len()), ("output", output.len()))?;
    select(queue, input, output, closure!(|_before: Option<T>, element: T| passes(element, keep)), false)
}

/// Like [`filter()`], but the other elements follow those that are kept, also in order.
pub fn partition<T: DeviceType>(
    queue: &Queue,
    input: &Slice<T>,
    output: &mut Slice<T>,
    keep: impl KernelClosure<Native: Fn(T) -> bool>,
) -> Result<Buffer<usize>> {
    lengths::same("partition", ("input", input.len()), ("output", output.len()))?;
    select(queue, input, output, closure!(|_before: Option<T>, element: T| passes(element, keep)), true)
}

/// Like [`filter()`], and keeps each element that differs from the one before it. Of sorted input, that leaves each value once.
///
/// ```
/// let queue = cl_runtime::Queue::new()?;
/// let (input, mut output) = (queue.buffer(&[1, 1, 4, 4, 4, 1])?, queue.scratch(6)?);
/// let kept = cl_algorithms::unique(&queue, &input, &mut output)?.get(0)?;
/// assert_eq!(output.slice(..kept)?.to_vec()?, [1, 4, 1]);
/// # Ok::<(), cl_runtime::Error>(())
/// ```
pub fn unique<T: DevicePartialOrd>(queue: &Queue, input: &Slice<T>, output: &mut Slice<T>) -> Result<Buffer<usize>> {
    unique_by(queue, input, output, closure!(|before: T, element: T| before == element))
}

/// Like [`unique`], and drops each element for which `same(before, element)` holds. `before` is its neighbour in `input`.
pub fn unique_by<T: DeviceType>(
    queue: &Queue,
    input: &Slice<T>,
    output: &mut Slice<T>,
    same: impl KernelClosure<Native: Fn(T, T) -> bool>,
) -> Result<Buffer<usize>> {
    lengths::same("unique", ("input", input.len()), ("output", output.len()))?;
    let keep = closure!(|before: Option<T>, element: T| differs(before, element, same));
    select(queue, input, output, keep, false)
}

#[device]
fn passes<T>(element: T, keep: impl Fn(T) -> bool) -> bool {
    keep(element)
}

#[device]
fn differs<T>(before: Option<T>, element: T, same: impl Fn(T, T) -> bool) -> bool {
    before.is_none_or(|before| !same(before, element))
}

/// What is compiled into the program.
#[derive(Clone, Copy, DeviceType)]
struct Shape {
    run: usize,
    /// The other elements follow.
    partitions: bool,
}

/// `keep` gets each element after the one before it.
fn select<T: DeviceType>(
    queue: &Queue,
    input: &Slice<T>,
    output: &mut Slice<T>,
    keep: impl KernelClosure<Native: Fn(Option<T>, T) -> bool>,
    partitions: bool,
) -> Result<Buffer<usize>> {
    if input.is_empty() {
        return queue.zeroed(1);
    }
    with_largest_group(queue, |largest_group| {
        let tiling = Tiling::for_scan::<T>(queue, largest_group);
        let (tiles, run, staging) = (tiling.tiles(input.len()), tiling.run(), tiling.staging());
        // The other elements have no places until all have been counted.
        let is_chained = !partitions && chain::suits::<usize>(queue, tiling, tiles);
        let mut ends = queue.scratch(if is_chained { 0 } else { tiles })?;
        if !is_chained {
            let mut counts = queue.scratch(tiles)?;
            queue.parallel_for(tiling.range(tiles), count_tiles(run, input, keep, &mut counts))?;
            add_counts(queue, &counts, &mut ends)?;
        }
        let (mut words, mut kept) = (chain::words::<usize>(queue, tiles, is_chained)?, queue.scratch(1)?);
        let (shape, sub_groups) = (Specialized(Shape { run: run.0, partitions }), tiling.sub_groups());
        let compact = if is_chained {
            compact_tiles::<T, true, _>(
                shape, input, keep, &mut words, &ends, output, &mut kept, staging, staging, sub_groups,
            )
        } else {
            compact_tiles::<T, false, _>(
                shape, input, keep, &mut words, &ends, output, &mut kept, staging, staging, sub_groups,
            )
        };
        queue.parallel_for(tiling.range(tiles), compact)?;
        Ok(kept)
    })
}

/// Not generic, so that every selection shares its programs.
fn add_counts(queue: &Queue, counts: &Slice<usize>, ends: &mut Slice<usize>) -> Result<()> {
    inclusive_scan(queue, counts, ends, closure!(|a: usize, b: usize| a.wrapping_add(b)))
}

#[device]
fn is_kept<T: Copy>(input: &[T], index: usize, keep: impl Fn(Option<T>, T) -> bool) -> bool {
    keep((index > 0).then_some(input[index.saturating_sub(1)]), input[index])
}

#[kernel]
fn count_tiles<T: DeviceType>(
    it: NdItem,
    Specialized(run): Specialized<usize>,
    input: &[T],
    keep: impl Fn(Option<T>, T) -> bool,
    counts: &mut [usize],
) {
    let tile = Tile::new(it, run, input.len());
    let vote = |index: usize| u32::from(is_kept(input, index, &keep));
    let count = match tile.items {
        1 => (tile.start..input.len().min(tile.start + run)).map(vote).fold(0, u32::wrapping_add),
        _ => fold_in_any_order(it, tile, 0, vote, u32::wrapping_add),
    };
    if it.local_id(0) == 0 {
        counts[it.group_id(0)] = count as usize;
    }
}

#[kernel]
#[allow(clippy::too_many_arguments)]
fn compact_tiles<T: DeviceType, const CHAINED: bool>(
    it: NdItem,
    Specialized(shape): Specialized<Shape>,
    input: &[T],
    keep: impl Fn(Option<T>, T) -> bool,
    words: &[Atomic<u64>],
    ends: &[usize],
    output: &mut [T],
    kept: &mut usize,
    mut staged: Local<[T]>,
    mut places: Local<[u16]>,
    mut totals: Local<[Option<u32>]>,
    mut parts: Local<[Option<usize>; chain::LEVELS]>,
) {
    let number = if CHAINED { chain::take_tile(it, words) } else { it.group_id(0) };
    let tile = Tile::numbered(it, number, shape.run, input.len());
    let mut start = if CHAINED { 0 } else { ends.get(number.wrapping_sub(1)).copied().unwrap_or(0) };
    // Where the tile's other elements go.
    let rest = if shape.partitions { ends[ends.len() - 1].wrapping_add(tile.start).wrapping_sub(start) } else { 0 };
    let before_tile = (tile.start > 0).then_some(input[tile.start.saturating_sub(1)]);
    let count;
    if tile.items == 1 {
        count = ends[number].wrapping_sub(start);
        if shape.partitions {
            partition_alone(tile, input, &keep, output, [start, rest]);
        } else {
            let own = &input[tile.start..tile.len.min(tile.start + shape.run)];
            compact_alone(before_tile, own, &keep, &mut output[start..][..count]);
        }
    } else {
        start_staging(tile, input, &mut staged);
        it.barrier();
        let mut before = if tile.item > 0 { Some(staged[tile.blocked(0).saturating_sub(1)]) } else { before_tile };
        let mut chosen = 0u32;
        each_in_run(tile, |step, place| {
            chosen |= u32::from(keep(before, staged[place])) << step;
            before = Some(staged[place]);
        });
        let (earlier, total) = scan_in_group(it, Some(chosen.count_ones()), u32::wrapping_add, &mut totals);
        let mut rank = earlier.unwrap_or(0) as usize;
        count = (total.unwrap_or(0) as usize).min(tile.count);
        #[unroll]
        for step in 0..shape.run {
            let (place, is_chosen) = (tile.blocked(step), (chosen >> step) & 1 == 1);
            if is_chosen || shape.partitions {
                let slot = if is_chosen { rank } else { (count + place).wrapping_sub(rank) };
                places[slot.min(tile.items * shape.run - 1)] = place as u16;
            }
            rank += usize::from(is_chosen);
        }
        if CHAINED {
            start = chain::carry(it, words, number, count, usize::wrapping_add, &mut parts).unwrap_or(0);
        } else {
            it.barrier();
        }
        for slot in (tile.item..if shape.partitions { tile.count } else { count }).step_by(tile.items) {
            let first = if slot < count { start } else { rest.wrapping_sub(count) };
            put(output, first.wrapping_add(slot), staged[usize::from(places[slot]).min(tile.items * shape.run - 1)]);
        }
    }
    if tile.item == 0 && number + 1 == it.group_count(0) {
        *kept = start.wrapping_add(count);
    }
}

/// Writes every element until `output` is full, and advances only past those that are kept: a branch on `keep` would
/// often be mispredicted.
#[device]
fn compact_alone<T: Copy>(mut before: Option<T>, input: &[T], keep: impl Fn(Option<T>, T) -> bool, output: &mut [T]) {
    let (mut done, mut count) = (0, 0);
    // While there is room for a whole block, its elements need no test for the end.
    while let (Some(block), Some(room)) = (input.get(done..done + BLOCK), output.get_mut(count..count + BLOCK)) {
        let mut kept = 0;
        #[unroll]
        for &element in block {
            room[kept % BLOCK] = element;
            kept += usize::from(keep(before, element));
            before = Some(element);
        }
        (done, count) = (done + BLOCK, count + kept);
    }
    for &element in &input[done..] {
        let Some(slot) = output.get_mut(count) else { break };
        *slot = element;
        count += usize::from(keep(before, element));
        before = Some(element);
    }
}

#[device]
fn partition_alone<T: Copy>(
    tile: Tile,
    input: &[T],
    keep: impl Fn(Option<T>, T) -> bool,
    output: &mut [T],
    [mut next_kept, mut next_other]: [usize; 2],
) {
    for index in (0..tile.count).map(|place| tile.index(place)) {
        let is_kept = is_kept(input, index, &keep);
        output[if is_kept { next_kept } else { next_other }] = input[index];
        (next_kept, next_other) = (next_kept + usize::from(is_kept), next_other + usize::from(!is_kept));
    }
}
