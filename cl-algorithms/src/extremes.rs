//! The least and the greatest element, with its index.

use crate::reduce::until_one_is_left;
use crate::refusal::with_largest_group;
use crate::tile::{Tile, fold_in_any_order, join};
use crate::tiling::Tiling;
use cl_runtime::prelude::*;
use cl_runtime::{KernelClosure, Result};
use std::cmp::Ordering;

const BLOCK: usize = 128;

/// A long input has tiles that are this many times as long, since a group's play-off costs more than a sum's.
const LONG_TILES: usize = 4;
const LONG_INPUT: usize = 1 << 24;

/// The index and value of the first least element, or `None` if there are none, in a buffer of one element.
///
/// As in `f32::min`, a NaN is chosen only if there is nothing else.
///
/// ```
/// use cl_runtime::prelude::*;
///
/// let queue = Queue::new()?;
/// let values = queue.buffer(&[f32::NAN, 3.0, 1.0, 1.0])?;
/// assert_eq!(cl_algorithms::min_with_index(&queue, &values)?.get(0)?, Some((2, 1.0)));
/// # Ok::<(), cl_runtime::Error>(())
/// ```
pub fn min_with_index<T: DevicePartialOrd>(queue: &Queue, input: &Slice<T>) -> Result<Buffer<Option<(usize, T)>>> {
    min_with_index_by(queue, input, closure!(|a: T, b: T| less_if((a < b) | only_first_is_ordered(a, b))))
}

/// Like [`min_with_index`], for the first greatest element.
pub fn max_with_index<T: DevicePartialOrd>(queue: &Queue, input: &Slice<T>) -> Result<Buffer<Option<(usize, T)>>> {
    min_with_index_by(queue, input, closure!(|a: T, b: T| less_if((a > b) | only_first_is_ordered(a, b))))
}

/// Its callers join it with `|`. With `||`, NVIDIA branches at each element, which costs a fifth of the speed.
#[device]
fn only_first_is_ordered<T: PartialOrd>(a: T, b: T) -> bool {
    a.partial_cmp(&a).is_some() & b.partial_cmp(&b).is_none()
}

/// A search asks only whether one element is less than another.
#[device]
fn less_if(condition: bool) -> Ordering {
    if condition { Ordering::Less } else { Ordering::Equal }
}

/// Like [`min_with_index`], for the first element that is least by `compare`, which must be a total order.
pub fn min_with_index_by<T: DeviceType>(
    queue: &Queue,
    input: &Slice<T>,
    compare: impl KernelClosure<Native: Fn(T, T) -> Ordering>,
) -> Result<Buffer<Option<(usize, T)>>> {
    extreme(queue, input, compare, false)
}

/// Like [`min_with_index`], for the first element that is greatest by `compare`, which must be a total order.
pub fn max_with_index_by<T: DeviceType>(
    queue: &Queue,
    input: &Slice<T>,
    compare: impl KernelClosure<Native: Fn(T, T) -> Ordering>,
) -> Result<Buffer<Option<(usize, T)>>> {
    extreme(queue, input, compare, true)
}

fn extreme<T: DeviceType>(
    queue: &Queue,
    input: &Slice<T>,
    compare: impl KernelClosure<Native: Fn(T, T) -> Ordering>,
    greatest: bool,
) -> Result<Buffer<Option<(usize, T)>>> {
    let greatest = Specialized(greatest);
    with_largest_group(queue, |largest_group| {
        let tiling = Tiling::strided::<T>(queue, largest_group);
        let long = tiling.times(if input.len() < LONG_INPUT { 1 } else { LONG_TILES });
        if input.is_empty() {
            return queue.filled(1, None);
        }
        let mut winners = queue.scratch(long.tiles(input.len()))?;
        queue.parallel_for(
            long.range(winners.len()),
            search_tiles(long.run(), input, compare, greatest, &mut winners),
        )?;
        until_one_is_left(queue, tiling, winners, |below, winners| {
            queue.parallel_for(tiling.range(winners.len()), play_off(tiling.run(), below, compare, greatest, winners))
        })
    })
}

#[device]
fn beats<T>(a: T, b: T, compare: impl Fn(T, T) -> Ordering, greatest: bool) -> bool {
    matches!(if greatest { compare(b, a) } else { compare(a, b) }, Ordering::Less)
}

/// Ties go to the lower index, which makes the choice commute.
#[device]
fn better<T: Copy>(a: (usize, T), b: (usize, T), compare: impl Fn(T, T) -> Ordering, greatest: bool) -> (usize, T) {
    let (early, late) = if a.0 <= b.0 { (a, b) } else { (b, a) };
    if beats(late.1, early.1, compare, greatest) { late } else { early }
}

/// The best so far seldom changes. So it asks a block at a time whether it does, which a CPU answers with vectors.
#[device]
fn search_alone<T: Copy>(elements: &[T], wins: impl Fn(T, T) -> bool) -> (usize, T) {
    let (mut best_place, mut best) = (0, elements[0]);
    for (number, block) in elements.chunks(BLOCK).enumerate() {
        if block.iter().fold(0, |any, element| any | u32::from(wins(*element, best))) != 0 {
            for (offset, element) in block.iter().enumerate() {
                if wins(*element, best) {
                    (best_place, best) = (number * BLOCK + offset, *element);
                }
            }
        }
    }
    (best_place, best)
}

#[kernel]
fn search_tiles<T: DeviceType>(
    it: NdItem,
    Specialized(run): Specialized<usize>,
    input: &[T],
    compare: impl Fn(T, T) -> Ordering,
    Specialized(greatest): Specialized<bool>,
    winners: &mut [Option<(usize, T)>],
) {
    let tile = Tile::new(it, run, input.len());
    let wins = |a: T, b: T| beats(a, b, &compare, greatest);
    let (place, value) = if tile.items == 1 {
        search_alone(&input[tile.start..input.len().min(tile.start + run)], wins)
    } else {
        // A work-item takes small elements in fours, which one instruction loads.
        let width = if size_of::<T>() <= 4 && run.is_multiple_of(4) { 4 } else { 1 };
        let place = |step: usize| tile.strided(step / width) * width + step % width;
        // Past the end the last element repeats, which changes nothing.
        let (mut best_step, mut best) = (0, input[tile.index(place(0))]);
        let mut consider = |step: usize, element: T| {
            if wins(element, best) {
                (best_step, best) = (step as u32, element);
            }
        };
        if !tile.is_whole() {
            (0..run).for_each(|step| consider(step, input[tile.index(place(step))]));
        } else if width == 4 {
            #[unroll(4)]
            for round in 0..run / 4 {
                let first = tile.start + 4 * tile.strided(round);
                let [a, b, c, d] = [input[first], input[first + 1], input[first + 2], input[first + 3]];
                consider(4 * round, a);
                consider(4 * round + 1, b);
                consider(4 * round + 2, c);
                consider(4 * round + 3, d);
            }
        } else {
            #[unroll(16)]
            for step in 0..run {
                consider(step, input[tile.start + tile.strided(step)]);
            }
        }
        let own = (place(best_step as usize), best);
        it.group_reduce(own, |a, b| better(a, b, &compare, greatest))
    };
    let winner = (tile.index(place.min(tile.items * run)), value);
    if it.local_id(0) == 0 {
        winners[it.group_id(0)] = Some(winner);
    }
}

#[kernel]
fn play_off<T: DeviceType>(
    it: NdItem,
    Specialized(run): Specialized<usize>,
    below: &[Option<(usize, T)>],
    compare: impl Fn(T, T) -> Ordering,
    Specialized(greatest): Specialized<bool>,
    winners: &mut [Option<(usize, T)>],
) {
    let op = |a, b| join(a, b, |a, b| better(a, b, &compare, greatest));
    let winner = fold_in_any_order(it, Tile::new(it, run, below.len()), None, |i| below[i], op);
    if it.local_id(0) == 0 {
        winners[it.group_id(0)] = winner;
    }
}
