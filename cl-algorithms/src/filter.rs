//! Stable compaction: a count for each tile, a scan of those, and then each tile is written to its place.

use crate::refusal::with_largest_group;
use crate::tile::{Tile, fold_in_any_order, stage};
use crate::tiling::Tiling;
use crate::{exclusive_scan, lengths};
use cl_runtime::prelude::*;
use cl_runtime::{KernelClosure, Result};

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
    if input.is_empty() {
        return queue.zeroed(1);
    }
    with_largest_group(queue, |largest_group| {
        let tiling = Tiling::staged::<T>(queue, largest_group);
        let (tiles, run, staging) = (tiling.tiles(input.len()), tiling.run(), tiling.staging());
        let (mut counts, mut starts, mut kept) = (queue.scratch(tiles)?, queue.scratch(tiles)?, queue.scratch(1)?);
        queue.parallel_for(tiling.range(tiles), count_tiles(run, input, keep, &mut counts))?;
        add_counts(queue, &counts, &mut starts)?;
        let compact = compact_tiles(run, input, keep, &starts, output, &mut kept, staging, staging);
        queue.parallel_for(tiling.range(tiles), compact)?;
        Ok(kept)
    })
}

/// Not generic, so that every `filter` shares its programs.
fn add_counts(queue: &Queue, counts: &Slice<usize>, starts: &mut Slice<usize>) -> Result<()> {
    exclusive_scan(queue, counts, starts, 0, closure!(|a: usize, b: usize| a.wrapping_add(b)))
}

#[kernel]
fn count_tiles<T: DeviceType>(
    it: NdItem,
    Specialized(run): Specialized<usize>,
    input: &[T],
    keep: impl Fn(T) -> bool,
    counts: &mut [usize],
) {
    let tile = Tile::new(it, run, input.len());
    let count = fold_in_any_order(it, tile, 0, |i| u32::from(keep(input[i])), u32::wrapping_add);
    if it.local_id(0) == 0 {
        counts[it.group_id(0)] = count as usize;
    }
}

#[kernel]
fn compact_tiles<T: DeviceType>(
    it: NdItem,
    Specialized(run): Specialized<usize>,
    input: &[T],
    keep: impl Fn(T) -> bool,
    starts: &[usize],
    output: &mut [T],
    kept: &mut usize,
    mut staged: Local<[T]>,
    mut places: Local<[u16]>,
) {
    let (tile, start) = (Tile::new(it, run, input.len()), starts[it.group_id(0)]);
    let mut count = 0;
    if tile.items == 1 {
        count = compact_alone(&input[tile.start..][..tile.count], &keep, &mut output[start..]);
    } else {
        stage(it, tile, |i| input[i], &mut staged);
        let mut chosen = 0u32;
        #[unroll]
        for step in 0..run {
            chosen |= u32::from(keep(staged[tile.blocked(step)]) & (tile.blocked(step) < tile.count)) << step;
        }
        let end = it.group_inclusive_scan(chosen.count_ones(), u32::wrapping_add);
        #[unroll]
        for step in 0..run {
            if (chosen >> step) & 1 == 1 {
                let rank = end.wrapping_sub((chosen >> step).count_ones()) as usize;
                places[rank.min(tile.items * run - 1)] = tile.blocked(step) as u16;
            }
        }
        count += it.group_broadcast(end, tile.items - 1) as usize;
        for rank in (tile.item..count).step_by(tile.items) {
            output[start + rank] = staged[usize::from(places[rank])];
        }
    }
    if it.local_id(0) == 0 && it.group_id(0) + 1 == starts.len() {
        *kept = start + count;
    }
}

/// Writes every element up to the last that is kept, and advances only past those that are: a branch on `keep` would
/// often be mispredicted.
#[device]
fn compact_alone<T: Copy>(input: &[T], keep: impl Fn(T) -> bool, output: &mut [T]) -> usize {
    let end = input.iter().rposition(|element| keep(*element)).map_or(0, |last| last + 1);
    let mut count = 0;
    for element in &input[..end] {
        output[count] = *element;
        count += usize::from(keep(*element));
    }
    count
}
