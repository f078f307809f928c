//! Prefix scans. Each tile is scanned by itself, and then combined with its [carry](crate::chain).

use crate::refusal::with_largest_group;
use crate::tile::{Tile, append, each_in_run, fold_in_order, fold_run, put, scan_in_group, stage};
use crate::tiling::Tiling;
use crate::{chain, lengths};
use cl_runtime::prelude::*;
use cl_runtime::{KernelClosure, Result};

const EMITTED_AT_ONCE: usize = 8;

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

pub(crate) fn scan<T: DeviceType>(
    queue: &Queue,
    input: &Slice<T>,
    output: &mut Slice<T>,
    first: Option<T>,
    op: impl KernelClosure<Native: Fn(T, T) -> T>,
) -> Result<()> {
    let shift = Specialized(usize::from(first.is_some()));
    let load = closure!(|index: usize| operand(input, shift, first, index));
    let emit = closure!(|index: usize, total: T| Some((index, total, ())));
    let outputs = OutputsArgs { first: output, second: &mut queue.scratch::<()>(0)?, total: &mut queue.scratch(0)? };
    scan_with(queue, input.len(), load, op, emit, outputs)
}

/// An exclusive scan is an inclusive one of `first` and then the input, shifted by one.
#[device]
fn operand<T: Copy>(input: &[T], Specialized(shift): Specialized<usize>, first: Option<T>, index: usize) -> T {
    let element = input[index.saturating_sub(shift)];
    if index < shift { first.unwrap_or(element) } else { element }
}

/// Where a scan's results go. Each may be empty, and then gets nothing.
#[derive(KernelParam)]
pub(crate) struct Outputs<'a, T, A, B> {
    pub first: &'a mut [A],
    pub second: &'a mut [B],
    /// Of all the elements.
    pub total: &'a mut [T],
}

/// Scans the `len` elements that `load` gives. From each index and its inclusive total, `emit` may make a place in the
/// outputs, and a value for each.
pub(crate) fn scan_with<T: DeviceType, A: DeviceType, B: DeviceType>(
    queue: &Queue,
    len: usize,
    load: impl KernelClosure<Native: Fn(usize) -> T>,
    op: impl KernelClosure<Native: Fn(T, T) -> T>,
    emit: impl KernelClosure<Native: Fn(usize, T) -> Option<(usize, A, B)>>,
    outputs: OutputsArgs<'_, T, A, B>,
) -> Result<()> {
    with_largest_group(queue, |largest_group| {
        let tiling = Tiling::for_scan::<T>(queue, largest_group);
        let (tiles, run, staging) = (tiling.tiles(len), tiling.run(), tiling.staging());
        let is_chained = chain::suits::<T>(queue, tiling, tiles);
        let mut carries = queue.scratch(if is_chained { 0 } else { tiles.saturating_sub(1) })?;
        if !carries.is_empty() {
            let mut totals = queue.scratch(carries.len())?;
            queue.parallel_for(tiling.range(totals.len()), total_tiles(run, len, load, op, &mut totals, staging))?;
            scan(queue, &totals, &mut carries, None, op)?;
        }
        let (mut words, parts) = (chain::words::<T>(queue, tiles, is_chained)?, tiling.sub_groups());
        let outputs =
            OutputsArgs { first: &mut *outputs.first, second: &mut *outputs.second, total: &mut *outputs.total };
        let launch = if is_chained {
            scan_tiles::<T, A, B, true, _, _, _>(
                run, len, load, op, emit, &mut words, &carries, outputs, staging, parts,
            )
        } else {
            scan_tiles::<T, A, B, false, _, _, _>(
                run, len, load, op, emit, &mut words, &carries, outputs, staging, parts,
            )
        };
        queue.parallel_for(tiling.range(tiles), launch).map(drop)
    })
}

#[kernel]
fn total_tiles<T: DeviceType>(
    it: NdItem,
    Specialized(run): Specialized<usize>,
    len: usize,
    load: impl Fn(usize) -> T,
    op: impl Fn(T, T) -> T,
    totals: &mut [T],
    mut staged: Local<[T]>,
) {
    let total = fold_in_order(it, Tile::new(it, run, len), &load, &op, &mut staged);
    if it.local_id(0) == 0 {
        totals[it.group_id(0)] = total;
    }
}

#[device]
fn deliver<A, B>(first: &mut [A], second: &mut [B], emitted: Option<(usize, A, B)>) {
    if let Some((place, a, b)) = emitted {
        put(first, place, a);
        put(second, place, b);
    }
}

/// `CHAINED` is a constant, so that a device without 64-bit atomics never sees them.
#[kernel]
#[allow(clippy::too_many_arguments)]
#[allow(clippy::needless_range_loop, reason = "the index is also the step within the tile")]
fn scan_tiles<T: DeviceType, A: DeviceType, B: DeviceType, const CHAINED: bool>(
    it: NdItem,
    Specialized(run): Specialized<usize>,
    len: usize,
    load: impl Fn(usize) -> T,
    op: impl Fn(T, T) -> T,
    emit: impl Fn(usize, T) -> Option<(usize, A, B)>,
    words: &[Atomic<u64>],
    carries: &[T],
    outputs: Outputs<'_, T, A, B>,
    mut staged: Local<[T]>,
    mut totals: Local<[Option<T>]>,
    mut parts: Local<[Option<T>; chain::LEVELS]>,
) {
    let number = if CHAINED { chain::take_tile(it, words) } else { it.group_id(0) };
    let (tile, is_last) = (Tile::numbered(it, number, run, len), number + 1 == it.group_count(0));
    // The carry is added last, so that floats are not rounded to its precision again and again.
    let mut carry = if CHAINED { None } else { carries.get(number.wrapping_sub(1)).copied() };
    if tile.items == 1 {
        let mut total = load(tile.start);
        deliver(outputs.first, outputs.second, emit(tile.start, append(carry, total, &op)));
        for index in tile.start + 1..len.min(tile.start + run) {
            total = op(total, load(index));
            deliver(outputs.first, outputs.second, emit(index, append(carry, total, &op)));
        }
        if is_last {
            put(outputs.total, 0, append(carry, total, &op));
        }
        return;
    }

    stage(it, tile, &load, &mut staged);
    let own = fold_run(tile, &op, &staged);
    let (mut before, total) = scan_in_group(it, own, &op, &mut totals);
    // A tile is never empty.
    let total = total.unwrap_or(staged[tile.blocked(0)]);
    each_in_run(tile, |_, place| {
        let total = append(before, staged[place], &op);
        (staged[place], before) = (total, Some(total));
    });
    if CHAINED {
        carry = chain::carry(it, words, number, total, &op, &mut parts);
    } else {
        it.barrier();
    }
    if let Some(carry) = carry.filter(|_| tile.is_whole()) {
        // Whatever `emit` loads is under way for a few steps before any of them stores.
        #[unroll]
        for first in (0..run).step_by(EMITTED_AT_ONCE) {
            let mut emitted = [None; EMITTED_AT_ONCE];
            #[unroll]
            for step in 0..EMITTED_AT_ONCE {
                if first + step < run {
                    let place = tile.strided(first + step);
                    emitted[step] = emit(tile.start + place, op(carry, staged[place]));
                }
            }
            #[unroll]
            for emitted in emitted {
                deliver(outputs.first, outputs.second, emitted);
            }
        }
    } else {
        for place in (tile.item..tile.count).step_by(tile.items) {
            deliver(outputs.first, outputs.second, emit(tile.index(place), append(carry, staged[place], &op)));
        }
    }
    if is_last && tile.item == 0 {
        put(outputs.total, 0, append(carry, total, &op));
    }
}
