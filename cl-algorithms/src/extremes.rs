//! The least and the greatest element, with its index.

use crate::reduce::by_levels;
use crate::refusal::with_largest_group;
use crate::tile::{Tile, fold_in_any_order, join};
use crate::tiling::Tiling;
use cl_runtime::prelude::*;
use cl_runtime::{KernelClosure, Result};
use std::cmp::Ordering;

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
    min_with_index_by(queue, input, closure!(|a: T, b: T| less_if(a < b || only_first_is_ordered(a, b))))
}

/// Like [`min_with_index`], for the first greatest element.
pub fn max_with_index<T: DevicePartialOrd>(queue: &Queue, input: &Slice<T>) -> Result<Buffer<Option<(usize, T)>>> {
    min_with_index_by(queue, input, closure!(|a: T, b: T| less_if(a > b || only_first_is_ordered(a, b))))
}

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
        let run = tiling.run();
        let range = |winners: &Slice<_>| tiling.range(winners.len());
        by_levels(
            queue,
            tiling,
            input.len(),
            None,
            |_, winners| queue.parallel_for(range(winners), search_tiles(run, input, compare, greatest, winners)),
            |below, winners| queue.parallel_for(range(winners), play_off(run, below, compare, greatest, winners)),
        )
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

#[kernel]
fn search_tiles<T: DeviceType>(
    it: NdItem,
    Specialized(run): Specialized<usize>,
    input: &[T],
    compare: impl Fn(T, T) -> Ordering,
    Specialized(greatest): Specialized<bool>,
    winners: &mut [Option<(usize, T)>],
) {
    // Past the end the last element repeats, which changes nothing.
    let tile = Tile::new(it, run, input.len());
    let (mut best_step, mut best) = (0, input[tile.index(tile.item)]);
    #[unroll(8)]
    for step in 0..if tile.items == 1 { tile.count } else { run } {
        let element = input[tile.index(tile.strided(step))];
        if beats(element, best, &compare, greatest) {
            (best_step, best) = (step, element);
        }
    }
    let own = (tile.index(tile.strided(best_step)), best);
    let winner = if tile.items == 1 { own } else { it.group_reduce(own, |a, b| better(a, b, &compare, greatest)) };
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
