//! Prefix scans: the total of each tile, a scan of those, and then a scan of each tile that starts from it.
//!
//! That reads the input twice. In return no group waits for another, and floats are grouped the same way each time.

use crate::lengths;
use crate::refusal::with_largest_group;
use crate::tile::{Tile, append, fold_in_order, fold_run, join, stage};
use crate::tiling::Tiling;
use cl_runtime::prelude::*;
use cl_runtime::{KernelClosure, Result};

/// Sets `output[i]` to the elements of `input[..=i]` combined with `op`, which must be associative and need not commute.
///
/// ```
/// use cl_runtime::prelude::*;
///
/// let queue = Queue::new()?;
/// let (input, mut output) = (queue.buffer(&[3, 1, 4, 1])?, queue.scratch(4)?);
/// let add = closure!(|a: u32, b: u32| a + b);
/// cl_algorithms::inclusive_scan(&queue, &input, &mut output, add)?;
/// assert_eq!(output.to_vec()?, [3, 4, 8, 9]);
/// cl_algorithms::exclusive_scan(&queue, &input, &mut output, 0, add)?;
/// assert_eq!(output.to_vec()?, [0, 3, 4, 8]);
/// # Ok::<(), cl_runtime::Error>(())
/// ```
pub fn inclusive_scan<T: DeviceType>(
    queue: &Queue,
    input: &Slice<T>,
    output: &mut Slice<T>,
    op: impl KernelClosure<Native: Fn(T, T) -> T>,
) -> Result<()> {
    lengths::same("inclusive_scan", ("input", input.len()), ("output", output.len()))?;
    scan(queue, input, output, None, op)
}

/// Like [`inclusive_scan`], but `output[i]` combines `first` and `input[..i]`.
pub fn exclusive_scan<T: DeviceType>(
    queue: &Queue,
    input: &Slice<T>,
    output: &mut Slice<T>,
    first: T,
    op: impl KernelClosure<Native: Fn(T, T) -> T>,
) -> Result<()> {
    lengths::same("exclusive_scan", ("input", input.len()), ("output", output.len()))?;
    scan(queue, input, output, Some(first), op)
}

fn scan<T: DeviceType>(
    queue: &Queue,
    input: &Slice<T>,
    output: &mut Slice<T>,
    first: Option<T>,
    op: impl KernelClosure<Native: Fn(T, T) -> T>,
) -> Result<()> {
    with_largest_group(queue, |largest_group| {
        let tiling = Tiling::staged::<T>(queue, largest_group);
        let (tiles, run, staging) = (tiling.tiles(input.len()), tiling.run(), tiling.staging());
        let shift = Specialized(usize::from(first.is_some()));
        let mut carries = queue.scratch(tiles.saturating_sub(1))?;
        if tiles > 1 {
            let mut totals = queue.scratch(tiles - 1)?;
            queue.parallel_for(
                tiling.range(tiles - 1),
                total_tiles(run, input, shift, first, op, &mut totals, staging),
            )?;
            scan(queue, &totals, &mut carries, None, op)?;
        }
        queue
            .parallel_for(tiling.range(tiles), scan_tiles(run, input, shift, first, op, &carries, output, staging))
            .map(drop)
    })
}

/// An exclusive scan is an inclusive one of `first` and then the input, shifted by one.
#[device]
fn operand<T: Copy>(input: &[T], shift: usize, first: Option<T>, index: usize) -> T {
    let element = input[index.saturating_sub(shift)];
    if index < shift { first.unwrap_or(element) } else { element }
}

#[kernel]
fn total_tiles<T: DeviceType>(
    it: NdItem,
    Specialized(run): Specialized<usize>,
    input: &[T],
    Specialized(shift): Specialized<usize>,
    first: Option<T>,
    op: impl Fn(T, T) -> T,
    totals: &mut [T],
    mut staged: Local<[T]>,
) {
    let total =
        fold_in_order(it, Tile::new(it, run, input.len()), |i| operand(input, shift, first, i), &op, &mut staged);
    if it.local_id(0) == 0 {
        totals[it.group_id(0)] = total;
    }
}

#[kernel]
fn scan_tiles<T: DeviceType>(
    it: NdItem,
    Specialized(run): Specialized<usize>,
    input: &[T],
    Specialized(shift): Specialized<usize>,
    first: Option<T>,
    op: impl Fn(T, T) -> T,
    carries: &[T],
    output: &mut [T],
    mut staged: Local<[T]>,
) {
    let tile = Tile::new(it, run, input.len());
    // The carry is added last, so that floats are not rounded to its precision again and again.
    let carry = carries.get(it.group_id(0).wrapping_sub(1)).copied();
    if tile.items == 1 {
        let mut total = operand(input, shift, first, tile.start);
        output[tile.start] = append(carry, total, &op);
        for place in 1..tile.count {
            total = op(total, operand(input, shift, first, tile.start + place));
            output[tile.start + place] = append(carry, total, &op);
        }
        return;
    }

    stage(it, tile, |i| operand(input, shift, first, i), &mut staged);
    let own = fold_run(tile, &op, &staged);
    let mut before = it.group_exclusive_scan(own, None, |a, b| join(a, b, &op));
    #[unroll]
    for step in 0..run {
        if tile.blocked(step) < tile.count {
            let total = append(before, staged[tile.blocked(step)], &op);
            staged[tile.blocked(step)] = total;
            before = Some(total);
        }
    }
    it.barrier();
    if let Some(carry) = carry.filter(|_| tile.is_whole()) {
        #[unroll]
        for step in 0..run {
            output[tile.index(tile.strided(step))] = op(carry, staged[tile.strided(step)]);
        }
    } else {
        for place in (tile.item..tile.count).step_by(tile.items) {
            output[tile.index(place)] = append(carry, staged[place], &op);
        }
    }
}
