//! Histograms. Elements are tallied in 32 bits, which every device can add atomically, and the tallies then added up.

use crate::refusal::with_largest_group;
use crate::tiling::prefers_groups;
use cl_runtime::prelude::*;
use cl_runtime::{KernelClosure, Result};
use std::sync::atomic::Ordering::Relaxed;

/// No tally of this many elements overflows.
const PIECE: usize = 1 << 31;

/// Loads that a work-item has in flight.
const GPU_RUN: usize = 8;

/// Fewer elements are not worth a row of their own.
const CPU_RUN: usize = 1 << 14;
const CPU_BLOCK: usize = 256;

/// Sets `counts[b]` to the number of elements for which `bin` gives `b`.
///
/// A bin outside `counts` is a fault, so clamp outliers or give them a bin of their own.
///
/// ```
/// use cl_runtime::prelude::*;
///
/// let queue = Queue::new()?;
/// let (heights, mut counts) = (queue.buffer(&[0.1, 0.9, 0.2, 7.0])?, queue.scratch(3)?);
/// cl_algorithms::histogram(&queue, &heights, &mut counts, closure!(|x: f32| ((x * 2.0) as usize).min(2)))?;
/// assert_eq!(counts.to_vec()?, [2, 1, 1]);
/// # Ok::<(), cl_runtime::Error>(())
/// ```
pub fn histogram<T: DeviceType>(
    queue: &Queue,
    input: &Slice<T>,
    counts: &mut Slice<usize>,
    bin: impl KernelClosure<Native: Fn(T) -> usize>,
) -> Result<()> {
    if counts.is_empty() && !input.is_empty() {
        let problem = format_args!("`input` has {} elements, but `counts` has 0 bins", input.len());
        return Err(cl_runtime::Error::shape("histogram", problem));
    }
    counts.fill(0)?;
    for start in (0..input.len()).step_by(PIECE) {
        let piece = input.slice(start..input.len().min(start.saturating_add(PIECE)))?;
        let tallies = tally(queue, &piece, counts.len(), bin)?;
        queue.parallel_for(counts.len(), add_tallies(&tallies, counts))?;
    }
    Ok(())
}

/// One or more rows of `bins` tallies.
fn tally<T: DeviceType>(
    queue: &Queue,
    input: &Slice<T>,
    bins: usize,
    bin: impl KernelClosure<Native: Fn(T) -> usize>,
) -> Result<Buffer<u32>> {
    let device = queue.device();
    let preferences = device.preferences();
    let in_groups = prefers_groups(queue);
    let most_shares = preferences.groups_per_unit * device.compute_units().max(1);
    // Each share of the input must outweigh the clearing and adding of its own tallies.
    let shares = |least: usize| (input.len() / least.max(4 * bins)).clamp(1, most_shares);
    let rows = if in_groups { 1 } else { shares(CPU_RUN) };
    let mut tallies = queue.scratch(rows * bins)?;
    tallies.fill(0)?;
    // Some local memory is left for the group's own needs.
    let local_bytes = (device.local_memory() as usize).saturating_sub(256).min(preferences.working_set_bytes);
    if !in_groups {
        queue.parallel_for(NdRange::new(rows, 1), tally_in_rows(input, bin, &mut tallies))?;
    } else if bins <= local_bytes / size_of::<u32>() {
        with_largest_group(queue, |largest_group| {
            let group = preferences.group_size.min(largest_group);
            let range = NdRange::new(shares(group * GPU_RUN) * group, group);
            queue.parallel_for(range, tally_locally(input, bin, &mut tallies, bins))
        })?;
    } else {
        queue.parallel_for(input.len(), tally_globally(input, bin, &mut tallies))?;
    }
    Ok(tallies)
}

#[device]
fn checked(bin: usize, bins: usize) -> usize {
    assert!(bin < bins, "a histogram of {bins} bins has no bin {bin}");
    bin
}

#[kernel]
fn tally_in_rows<T: DeviceType>(it: NdItem, input: &[T], bin: impl Fn(T) -> usize, tallies: &mut [u32]) {
    let (row, rows) = (it.global_id(0), it.global_size(0));
    let (bins, share) = (tallies.len() / rows, input.len().div_ceil(rows));
    let tallies = &mut tallies[row * bins..][..bins];
    let own = &input[input.len().min(row * share)..input.len().min((row + 1) * share)];
    let mut found = [0; CPU_BLOCK];
    for number in 0..own.len() / CPU_BLOCK {
        // In a loop of their own, the bins can be worked out as vectors.
        let block = &own[number * CPU_BLOCK..][..CPU_BLOCK];
        for (found, element) in found.iter_mut().zip(block) {
            *found = bin(*element);
        }
        #[unroll(8)]
        for bin in &found {
            tallies[checked(*bin, bins)] += 1;
        }
    }
    for element in &own[own.len() / CPU_BLOCK * CPU_BLOCK..] {
        tallies[checked(bin(*element), bins)] += 1;
    }
}

#[kernel]
fn tally_locally<T: DeviceType>(
    it: NdItem,
    input: &[T],
    bin: impl Fn(T) -> usize,
    tallies: &[Atomic<u32>],
    local: Local<[Atomic<u32>]>,
) {
    let (items, bins) = (it.local_size(0), local.len());
    for at in (it.local_id(0)..bins).step_by(items) {
        local[at].store(0, Relaxed);
    }
    it.barrier();
    let first = it.group_id(0) * items * GPU_RUN + it.local_id(0);
    for start in (first..input.len()).step_by(it.global_size(0) * GPU_RUN) {
        let run: [usize; GPU_RUN] = std::array::from_fn(|step| bin(input[(start + step * items).min(input.len() - 1)]));
        // One check for the run, since a loop with exits is not unrolled.
        checked(run.into_iter().fold(0, usize::max), bins);
        for (step, bin) in run.into_iter().enumerate() {
            if start + step * items < input.len() {
                local[bin.min(bins - 1)].fetch_add(1, Relaxed);
            }
        }
    }
    it.barrier();
    for at in (it.local_id(0)..bins).step_by(items) {
        let tally = local[at].load(Relaxed);
        if tally > 0 {
            tallies[at].fetch_add(tally, Relaxed);
        }
    }
}

#[kernel]
fn tally_globally<T: DeviceType>(it: Item, input: &[T], bin: impl Fn(T) -> usize, tallies: &[Atomic<u32>]) {
    tallies[checked(bin(input[it.global_id(0)]), tallies.len())].fetch_add(1, Relaxed);
}

#[kernel]
fn add_tallies(it: Item, tallies: &[u32], counts: &mut [usize]) {
    let bin = it.global_id(0);
    let total: usize = (bin..tallies.len()).step_by(counts.len()).map(|at| tallies[at] as usize).sum();
    counts[bin] += total;
}
