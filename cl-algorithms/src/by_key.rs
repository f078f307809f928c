//! The total of each run of equal keys. Where groups may [wait for each other](crate::chain), one kernel does it all.

use crate::refusal::with_largest_group;
use crate::scan::{OutputsArgs, scan_with};
use crate::segments::continued;
use crate::tile::{Tile, append, each_in_run, join, put, scan_in_group, start_staging};
use crate::tiling::Tiling;
use crate::{chain, lengths};
use cl_runtime::prelude::*;
use cl_runtime::{KernelClosure, Result};

/// Combines the values of each run of equal keys with `op`, which must be associative and need not commute.
///
/// One key of each run goes to the front of `unique_keys`, and its total to `totals`. Which key it is, where equal ones
/// can be told apart, is unspecified. All four slices are equally long. The result is the number of runs, in a buffer of
/// one element.
///
/// ```
/// use cl_runtime::prelude::*;
///
/// let queue = Queue::new()?;
/// let (keys, values) = (queue.buffer(&['a', 'a', 'b', 'a'])?, queue.buffer(&[1, 2, 3, 4])?);
/// let (mut names, mut sums, add) = (queue.scratch(4)?, queue.scratch(4)?, closure!(|a: i32, b: i32| a + b));
/// let runs = cl_algorithms::reduce_by_key(&queue, &keys, &values, &mut names, &mut sums, add)?.get(0)?;
/// assert_eq!((names.slice(..runs)?.to_vec()?, sums.slice(..runs)?.to_vec()?), (vec!['a', 'b', 'a'], vec![3, 3, 4]));
/// # Ok::<(), cl_runtime::Error>(())
/// ```
pub fn reduce_by_key<K: DevicePartialOrd, T: DeviceType>(
    queue: &Queue,
    keys: &Slice<K>,
    values: &Slice<T>,
    unique_keys: &mut Slice<K>,
    totals: &mut Slice<T>,
    op: impl KernelClosure<Native: Fn(T, T) -> T>,
) -> Result<Buffer<usize>> {
    for other in [("values", values.len()), ("unique_keys", unique_keys.len()), ("totals", totals.len())] {
        lengths::same("reduce_by_key", ("keys", keys.len()), other)?;
    }
    if keys.is_empty() {
        return queue.zeroed(1);
    }
    with_largest_group(queue, |largest_group| {
        let tiling = Tiling::for_pairs::<K, T>(queue, largest_group);
        let (tiles, staging) = (tiling.tiles(keys.len()), tiling.staging());
        if u32::try_from(keys.len()).is_err() || !chain::suits::<(u32, T)>(queue, tiling, tiles) {
            return reduce_by_scanning(queue, keys, values, unique_keys, totals, op);
        }
        let (mut words, mut runs) = (chain::words::<(u32, T)>(queue, tiles, true)?, queue.scratch(1)?);
        let results = ResultsArgs { keys: &mut *unique_keys, totals: &mut *totals, runs: &mut runs };
        let (run, sub_groups) = (tiling.run(), tiling.sub_groups());
        let launch = reduce_runs(run, keys, values, op, &mut words, results, staging, staging, staging, sub_groups);
        queue.parallel_for(tiling.range(tiles), launch)?;
        Ok(runs)
    })
}

/// The scan counts the runs that have started, beside the total of the last.
fn reduce_by_scanning<K: DevicePartialOrd, T: DeviceType>(
    queue: &Queue,
    keys: &Slice<K>,
    values: &Slice<T>,
    unique_keys: &mut Slice<K>,
    totals: &mut Slice<T>,
    op: impl KernelClosure<Native: Fn(T, T) -> T>,
) -> Result<Buffer<usize>> {
    let load = closure!(|index: usize| (usize::from(starts_run(keys, index)), values[index]));
    let combine = closure!(|a: (usize, T), b: (usize, T)| (a.0.wrapping_add(b.0), continued(a.1, b.1, b.0 != 0, op)));
    let emit = closure!(|index: usize, total: (usize, T)| {
        let (key, next) = (keys[index], keys[(index + 1).min(keys.len() - 1)]);
        ((index + 1 == keys.len()) | (key != next)).then_some((total.0.wrapping_sub(1), key, total.1))
    });
    let (mut last, mut runs) = (queue.scratch(1)?, queue.scratch(1)?);
    scan_with(
        queue,
        keys.len(),
        load,
        combine,
        emit,
        OutputsArgs { first: unique_keys, second: totals, total: &mut last },
    )?;
    crate::map(queue, &last, &mut runs, closure!(|total: (usize, T)| total.0))?;
    Ok(runs)
}

#[device]
fn starts_run<K: Copy + PartialOrd>(keys: &[K], index: usize) -> bool {
    (index == 0) | (keys[index.saturating_sub(1)] != keys[index])
}

#[derive(KernelParam)]
struct Results<'a, K, T> {
    keys: &'a mut [K],
    totals: &'a mut [T],
    /// It has one element.
    runs: &'a mut [usize],
}

/// A *head* is an element whose key differs from the one before it. Each head writes out the run that ends before it,
/// and the last tile the last run. A tile's total is its number of heads, and the total since the last of them.
#[kernel]
#[allow(clippy::too_many_arguments)]
fn reduce_runs<K: DevicePartialOrd, T: DeviceType>(
    it: NdItem,
    Specialized(run): Specialized<usize>,
    keys: &[K],
    values: &[T],
    op: impl Fn(T, T) -> T,
    words: &[Atomic<u64>],
    results: Results<'_, K, T>,
    mut staged_keys: Local<[K]>,
    mut staged: Local<[T]>,
    mut places: Local<[u16]>,
    mut totals: Local<[Option<(u32, T)>]>,
    mut parts: Local<[Option<(u32, T)>; chain::LEVELS]>,
) {
    let number = chain::take_tile(it, words);
    let tile = Tile::numbered(it, number, run, keys.len());
    let last_place = tile.items * run - 1;
    start_staging(tile, keys, &mut staged_keys);
    start_staging(tile, values, &mut staged);
    let key_before_tile = keys[tile.start.saturating_sub(1)];
    it.barrier();

    let mut key = if tile.item > 0 { staged_keys[tile.blocked(0).saturating_sub(1)] } else { key_before_tile };
    let (mut heads, mut own) = (0u32, None);
    each_in_run(tile, |step, place| {
        // The first key has none before it, and may differ from itself.
        let is_head = staged_keys[place] != key && (step > 0 || tile.start + tile.item > 0);
        heads |= u32::from(is_head) << step;
        own = Some(append(own, staged[place], |a, b| continued(a, b, is_head, &op)));
        key = staged_keys[place];
    });
    let combine = |a: (u32, T), b: (u32, T)| (a.0.wrapping_add(b.0), continued(a.1, b.1, b.0 != 0, &op));
    let (before, total) = scan_in_group(it, own.map(|own| (heads.count_ones(), own)), &combine, &mut totals);
    // A tile is never empty.
    let total = total.unwrap_or((0, staged[tile.blocked(0)]));

    let (mut rank, mut running) = (before.map_or(0, |before| before.0 as usize), before.map(|before| before.1));
    each_in_run(tile, |step, place| {
        let is_head = (heads >> step) & 1 == 1;
        if is_head {
            places[rank.min(last_place)] = place as u16;
        }
        rank = rank.wrapping_add(usize::from(is_head));
        let next = append(running, staged[place], |a, b| continued(a, b, is_head, &op));
        (staged[place], running) = (next, Some(next));
    });
    let carry = chain::carry(it, words, number, total, &combine, &mut parts);

    let first = carry.map_or(0, |carry| carry.0 as usize);
    for slot in (tile.item..(total.0 as usize).min(tile.count)).step_by(tile.items) {
        // The first run may have begun in an earlier tile, and even have ended there.
        let end = usize::from(places[slot]).min(last_place).checked_sub(1);
        let carried = carry.filter(|_| slot == 0).map(|carry| carry.1);
        put(results.keys, first + slot, end.map_or(key_before_tile, |end| staged_keys[end]));
        if let Some(total) = join(carried, end.map(|end| staged[end]), &op) {
            put(results.totals, first + slot, total);
        }
    }
    if tile.item == 0 && number + 1 == it.group_count(0) {
        let (slot, total) = append(carry, total, &combine);
        put(results.keys, slot as usize, keys[keys.len() - 1]);
        put(results.totals, slot as usize, total);
        put(results.runs, 0, slot as usize + 1);
    }
}
