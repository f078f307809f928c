//! Tries a driver on a small kernel before it gets its first program with a [`Rewrite`].
//!
//! A driver that crashes on a probe takes the process with it, as it would on the user's kernel.

use super::Queue;
use crate::launch::{Rewrite, Trust};
use crate::sync::Memo;
use crate::{Device, Error, Item, Local, NdItem, NdRange, Result, device, kernel, warning};
use cl_codegen::SUB_GROUP_SIZE;
use std::sync::LazyLock;

/// Raise it when a probe changes, so that remembered verdicts are not taken for its own.
const PROBES_VERSION: u32 = 1;

const PASSED: &[u8] = b"passed";
const FAILED: &[u8] = b"failed";

/// Not a power of two, so that the driver's vector loops have a remainder.
const GROUP: usize = 48;
const ROUNDS: usize = 5;

/// The results of the probe for items repeat after this many, so the host need not compute them all.
const PERIOD: usize = 3;

impl Queue {
    /// Whether the driver runs programs with this rewrite correctly. A verdict is kept in memory and in the disk cache.
    pub(super) fn driver_handles(&self, rewrite: Rewrite) -> bool {
        static VERDICTS: LazyLock<Memo<(Device, Rewrite), bool>> = LazyLock::new(Memo::default);
        let device = self.device();
        let verdict = VERDICTS.get_or_make((device.clone(), rewrite), || {
            let has_passed = self.recall_or_probe(rewrite)?;
            if !has_passed {
                warn(device, rewrite);
            }
            Ok::<_, Error>(has_passed)
        });
        verdict.unwrap_or_else(|error| {
            log::warn!("one kernel gets plainer code, because the self-check could not run on {device}: {error}");
            false
        })
    }

    fn recall_or_probe(&self, rewrite: Rewrite) -> Result<bool> {
        let site = self.executor().opencl_site()?;
        let version = env!("CARGO_PKG_VERSION");
        let key = format!("self-check {version} {PROBES_VERSION} of {rewrite:?} under {:?}", self.device().profile());
        if let Some(verdict) = site.recall(&key) {
            return Ok(verdict == PASSED);
        }
        // A queue of its own neither waits for the user's launches nor adds to what their `finish` reports.
        let queue = Self::builder().context(self.context()).device(self.device()).build()?;
        let has_passed = match probe(&queue, rewrite, &|_| true) {
            // The probes are correct, so a panic or a refusal of their C is the driver's doing.
            Err(Error::Fault(_) | Error::Internal { .. }) => false,
            outcome => outcome?,
        };
        site.remember(&key, if has_passed { PASSED } else { FAILED });
        Ok(has_passed)
    }
}

fn warn(device: &Device, rewrite: Rewrite) {
    let kind = match rewrite {
        Rewrite::MergedItems | Rewrite::VectorCode => "take `Item`",
        Rewrite::SerialisedGroups => "take `NdItem` or a `Reducer`",
        Rewrite::NativeSubGroups => "use the operations of groups or sub-groups",
    };
    warning::print(format_args!(
        "the driver of {device} gets a test kernel wrong, so kernels that {kind} will use plainer code, which may be slower"
    ));
}

/// Whether the device computes what the host does.
fn probe(queue: &Queue, rewrite: Rewrite, trust: Trust) -> Result<bool> {
    match rewrite {
        Rewrite::MergedItems => probe_items(queue, &|rewrite| rewrite != Rewrite::VectorCode && trust(rewrite)),
        Rewrite::VectorCode => probe_vectors(queue, trust),
        Rewrite::SerialisedGroups => probe_groups(queue, trust),
        Rewrite::NativeSubGroups => probe_sub_groups(queue, trust),
    }
}

/// A loop that neighbouring items can go through together, and one in which they take different branches. No check may
/// stay in it, or its items would not be merged.
#[device]
fn mix(i: usize, rounds: usize, keys: &[u32]) -> [u32; 2] {
    let mut window = 0u32;
    for round in 0..rounds {
        window = window.rotate_left(1) ^ keys[i + round].wrapping_mul(keys[round]);
    }
    let mut position = 0usize;
    let mut hash = 0u32;
    for round in 0..=rounds {
        if i.is_multiple_of(PERIOD) {
            position = position.wrapping_add(round) % 50;
        } else {
            hash = hash.rotate_left(3) ^ keys[rounds + round];
        }
    }
    [hash ^ window, position as u32]
}

#[kernel]
fn self_check_items(it: Item, rounds: usize, keys: &[u32], out: &mut [u32]) {
    let i = it.global_id(0);
    let [hash, position] = mix(i, rounds, keys);
    out[2 * i] = hash;
    out[2 * i + 1] = position;
}

fn probe_items(queue: &Queue, trust: Trust) -> Result<bool> {
    let Some(merging) = queue.device().profile().tuning.merging else { return Ok(true) };
    // One more than the least, so that the last work-item has idle lanes.
    let items = merging.min_items as usize + 1;
    let first_keys: [u32; PERIOD] = [3, 50, 700];
    let keys = first_keys.repeat(items.div_ceil(PERIOD) + ROUNDS);
    let keys_on_device = queue.buffer(&keys)?;
    let mut out = queue.filled(2 * items, u32::MAX)?;
    self_check_items(ROUNDS, &keys_on_device, &mut out).run(&queue.home, items, trust)?;
    let first_items: [_; PERIOD] = std::array::from_fn(|i| mix(i, ROUNDS, &keys));
    let expected = first_items.as_flattened();
    Ok(out.to_vec()?.chunks(expected.len()).all(|part| expected.starts_with(part)))
}

/// Items that leave a loop at different times, take different branches in it, and read a table at places of their own.
#[device]
fn wander(start: u32, table: &[u32]) -> u32 {
    let mut state = start;
    for round in 0..start % 7 {
        if state.is_multiple_of(3) {
            state = state.rotate_left(5) ^ table[state as usize % PERIOD];
        } else {
            state = state.wrapping_mul(2_654_435_761).wrapping_add(round) >> 1;
        }
        state = (state ^ state >> 7).wrapping_mul(31) ^ (state as f32).to_bits();
    }
    state
}

#[kernel]
fn self_check_vectors(it: Item, table: &[u32], out: &mut [u32]) {
    let i = it.global_id(0);
    out[i] = wander(i as u32, table);
}

fn probe_vectors(queue: &Queue, trust: Trust) -> Result<bool> {
    let Some(simd) = queue.device().profile().tuning.simd else { return Ok(true) };
    // One more than the least, so that the last vector has idle lanes.
    let items = simd.min_items_with_loops + 1;
    let table: [u32; PERIOD] = [3, 50, 700];
    let mut out = queue.filled(items, u32::MAX)?;
    self_check_vectors(&queue.buffer(&table)?, &mut out).run(&queue.home, items, trust)?;
    Ok(out.to_vec()?.into_iter().eq((0..items).map(|i| wander(i as u32, &table))))
}

/// A loop that is the same for all items, with a store and an early exit.
#[device]
fn stir(seed: u32, last: u32, slot: &mut u32) -> u32 {
    let mut state = 11u32;
    for round in 0..4 {
        *slot = seed.min(state) / 4;
        if round > last {
            break;
        }
        state = state.rotate_left(5) ^ *slot ^ seed;
    }
    state
}

/// Each item gets the running total of its group's stirred values, through a loop with barriers.
#[kernel]
fn self_check_groups(it: NdItem, last: u32, mut totals: Local<[u32]>, slots: &mut [u32], out: &mut [u32]) {
    let i = it.global_id(0);
    let lane = it.local_id(0);
    let mut total = stir(i as u32, last, &mut slots[i]);
    let mut distance = 1;
    while distance < it.local_size(0) {
        totals[lane] = total;
        it.barrier();
        if lane >= distance {
            total = total.wrapping_add(totals[lane - distance]);
        }
        it.barrier();
        distance *= 2;
    }
    out[i] = total;
}

fn probe_groups(queue: &Queue, trust: Trust) -> Result<bool> {
    let group = GROUP.min(queue.device().max_group_size());
    let items = 2 * group;
    let mut slots = queue.zeroed(items)?;
    let mut out = queue.zeroed(items)?;
    let last = ROUNDS as u32;
    let launch = self_check_groups(last, group, &mut slots, &mut out);
    launch.run(&queue.home, NdRange::new(items, group), trust)?;
    let mut expected = Vec::new();
    for first in [0, group] {
        let mut total = 0u32;
        for i in first..first + group {
            total = total.wrapping_add(stir(i as u32, last, &mut 0));
            expected.push(total);
        }
    }
    Ok(out.to_vec()? == expected)
}

/// The lane that an item reads from. It differs between items, and between sub-groups.
#[device]
fn partner(i: usize) -> usize {
    (5 * i + i / SUB_GROUP_SIZE) % SUB_GROUP_SIZE
}

/// Each item learns its partner's id by a shuffle and through memory, and which of its lanes hold multiples of 3.
#[kernel]
fn self_check_sub_groups(it: NdItem, mut ids: Local<[u32]>, out: &mut [[u32; 3]]) {
    let i = it.global_id(0);
    let place = it.local_id(0);
    ids[place] = i as u32;
    it.sub_group_barrier();
    let through_memory = ids[place - it.lane() + partner(i)];
    out[i] = [it.sub_group_shuffle(i as u32, partner(i)), through_memory, it.sub_group_ballot(i.is_multiple_of(3))];
}

fn probe_sub_groups(queue: &Queue, trust: Trust) -> Result<bool> {
    // A wave of 64 lanes and half of another.
    let group = (3 * SUB_GROUP_SIZE).min(queue.device().max_group_size());
    let items = 2 * group;
    let mut out = queue.zeroed(items)?;
    self_check_sub_groups(group, &mut out).run(&queue.home, NdRange::new(items, group), trust)?;
    let expected = (0..items).map(|i| {
        let first = i - i % SUB_GROUP_SIZE;
        let id = (first + partner(i)) as u32;
        let votes = (0..SUB_GROUP_SIZE).filter(|lane| (first + lane).is_multiple_of(3));
        [id, id, votes.map(|lane| 1 << lane).sum()]
    });
    Ok(out.to_vec()?.into_iter().eq(expected))
}

#[cfg(all(test, feature = "__oracle"))]
mod tests {
    use super::*;
    use cl_codegen::{DeviceProfile, SubGroupDialect};
    use std::cell::Cell;

    /// A probe that did not get its rewrite would pass on any driver.
    #[test]
    fn each_probe_gets_its_rewrite_and_passes() {
        let cases = [
            ("pocl", Rewrite::SerialisedGroups),
            ("pocl", Rewrite::MergedItems),
            ("pocl", Rewrite::VectorCode),
            ("nvidia", Rewrite::MergedItems),
        ];
        for (sample, rewrite) in cases {
            let tuning = DeviceProfile::sample(sample).unwrap().tuning;
            let device = Device::select(|_: &Device| Some(0)).unwrap().with_profile(|profile| profile.tuning = tuning);
            let queue = Queue::builder().device(&device).build().unwrap();
            let asked = Cell::new(None);
            let trust = |rewrite| {
                asked.set(Some(rewrite));
                true
            };
            assert!(probe(&queue, rewrite, &trust).unwrap(), "{rewrite:?} as for {sample}");
            assert_eq!(asked.get(), Some(rewrite), "as for {sample}");
        }
    }

    #[test]
    fn the_probe_for_sub_groups_gets_them_and_passes_without() {
        let device = Device::select(|_: &Device| Some(0)).unwrap().with_profile(|profile| {
            profile.capabilities.sub_groups = Some(SubGroupDialect::Amd);
        });
        let queue = Queue::builder().device(&device).build().unwrap();
        let was_asked = Cell::new(false);
        let trust = |rewrite| {
            was_asked.set(was_asked.get() || rewrite == Rewrite::NativeSubGroups);
            rewrite != Rewrite::NativeSubGroups
        };
        assert!(probe(&queue, Rewrite::NativeSubGroups, &trust).unwrap());
        assert!(was_asked.get());
    }
}
