//! Sums of numbers, which may be added in any order.

use crate::lengths;
use crate::reduce::by_levels;
use crate::refusal::with_largest_group;
use crate::run_sum::sum_of_run;
use crate::tile::{Tile, fold_in_any_order};
use crate::tiling::Tiling;
use cl_runtime::Result;
use cl_runtime::prelude::*;

/// The sum of the elements, in a buffer of one element.
///
/// Floats are added as a tree, which gives the same bits each time on one device. For `f32` the error is within about
/// 1e-6 of the sum of the elements' magnitudes, at any length.
///
/// ```
/// use cl_runtime::prelude::*;
///
/// #[kernel]
/// fn normalise(it: Item, total: &f32, values: &mut [f32]) {
///     values[it.global_id(0)] /= *total;
/// }
///
/// let queue = Queue::new()?;
/// let mut values = queue.buffer(&[1.0, 3.0])?;
/// let total = cl_algorithms::sum(&queue, &values)?; // does not wait
/// queue.parallel_for(2, normalise(&total, &mut values))?;
/// assert_eq!(values.to_vec()?, [0.25, 0.75]);
/// # Ok::<(), cl_runtime::Error>(())
/// ```
pub fn sum<T: DeviceNum>(queue: &Queue, input: &Slice<T>) -> Result<Buffer<T>> {
    add_up(queue, input.len(), |tiling, totals| sum_each_tile(queue, tiling, input, totals))
}

/// The sum of `a[i] * b[i]`, added as by [`sum`]. Complex numbers are not conjugated; [`zip_reduce`](crate::zip_reduce)
/// can do that.
pub fn dot<T: DeviceNum>(queue: &Queue, a: &Slice<T>, b: &Slice<T>) -> Result<Buffer<T>> {
    lengths::same("dot", ("a", a.len()), ("b", b.len()))?;
    add_up(queue, a.len(), |tiling, totals| {
        let range = tiling.range(totals.len());
        let run = tiling.run();
        let launch = if tiling.group == 1 { dot_runs(run, a, b, totals) } else { dot_tiles(run, a, b, totals) };
        queue.parallel_for(range, launch)
    })
}

fn add_up<T: DeviceNum>(
    queue: &Queue,
    len: usize,
    add_tiles: impl Fn(Tiling, &mut Slice<T>) -> Result<Event>,
) -> Result<Buffer<T>> {
    with_largest_group(queue, |largest_group| {
        let tiling = Tiling::strided::<T>(queue, largest_group);
        let add_totals = |below: &Slice<T>, totals: &mut Slice<T>| sum_each_tile(queue, tiling, below, totals);
        by_levels(queue, tiling, len, T::zero(), &add_tiles, add_totals)
    })
}

fn sum_each_tile<T: DeviceNum>(
    queue: &Queue,
    tiling: Tiling,
    input: &Slice<T>,
    totals: &mut Slice<T>,
) -> Result<Event> {
    let range = tiling.range(totals.len());
    let run = tiling.run();
    let launch = if tiling.group == 1 { sum_runs(run, input, totals) } else { sum_tiles(run, input, totals) };
    queue.parallel_for(range, launch)
}

#[kernel]
fn sum_tiles<T: DeviceNum>(it: NdItem, Specialized(run): Specialized<usize>, input: &[T], totals: &mut [T]) {
    let total = fold_in_any_order(it, Tile::new(it, run, input.len()), T::zero(), |i| input[i], |a, b| a + b);
    if it.local_id(0) == 0 {
        totals[it.group_id(0)] = total;
    }
}

#[kernel]
fn dot_tiles<T: DeviceNum>(it: NdItem, Specialized(run): Specialized<usize>, a: &[T], b: &[T], totals: &mut [T]) {
    let total = fold_in_any_order(it, Tile::new(it, run, a.len()), T::zero(), |i| a[i] * b[i], |a, b| a + b);
    if it.local_id(0) == 0 {
        totals[it.group_id(0)] = total;
    }
}

#[kernel]
fn sum_runs<T: DeviceNum>(it: NdItem, Specialized(run): Specialized<usize>, input: &[T], totals: &mut [T]) {
    totals[it.group_id(0)] = sum_of_run(Tile::new(it, run, input.len()), |part, i| input[part][i]);
}

#[kernel]
fn dot_runs<T: DeviceNum>(it: NdItem, Specialized(run): Specialized<usize>, a: &[T], b: &[T], totals: &mut [T]) {
    totals[it.group_id(0)] = sum_of_run(Tile::new(it, run, a.len()), |part, i| a[part.start..part.end][i] * b[part][i]);
}
