//! Kernels that one driver or another gets wrong without its workaround. `cargo xtask drivers` runs them there.

use crate::support::queue;
use cl_codegen::DeviceProfile;
use cl_runtime::prelude::*;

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

#[kernel]
fn stir_in_groups(it: NdItem, last: u32, slots: &mut [u32], out: &mut [u32]) {
    let i = it.global_id(0);
    out[i] = stir(i as u32, last, &mut slots[i]);
}

/// PoCL 7.1, `hide_uniform_loops`.
#[test]
fn a_group_that_one_work_item_runs_keeps_its_loops() {
    let queue = queue();
    for group in [1, 48, 64] {
        let len = 2 * group;
        let (mut slots, mut out) = (queue.zeroed(len).unwrap(), queue.zeroed(len).unwrap());
        queue.parallel_for(NdRange::new(len, group), stir_in_groups(9, &mut slots, &mut out)).unwrap();
        assert_eq!(out.to_vec().unwrap(), Vec::from_iter((0..len as u32).map(|seed| stir(seed, 9, &mut 0))));
    }
}

#[kernel]
fn count_in_array<const LEN: usize>(it: NdItem, step: usize, out: &mut [u32]) {
    let mut counts = [0u32; LEN];
    for index in (it.global_id(0)..LEN).step_by(step) {
        counts[index] += 1;
    }
    out[it.global_id(0)] = counts.iter().sum();
}

/// Intel's CPU runtime, `keep_large_arrays_scalar` and `call_on_own_stack`.
#[test]
fn a_private_array_may_be_larger_than_the_stack_of_the_thread_that_waits() {
    let test = || {
        let queue = queue();
        let mut out = queue.zeroed(64).unwrap();
        queue.parallel_for(NdRange::new(64, 1), count_in_array::<120_000>(1000, &mut out)).unwrap();
        assert_eq!(out.to_vec().unwrap(), [120; 64]);
    };
    std::thread::Builder::new().stack_size(400 << 10).spawn(test).unwrap().join().unwrap();
}

#[kernel]
fn every_third(it: Item, rounds: usize, keys: &[u32], out: &mut [u32]) {
    let i = it.global_id(0);
    let mut position = 0;
    let mut hash = 0u32;
    for round in 0..=rounds {
        if i.is_multiple_of(3) {
            position = (position + round) % 50;
        } else {
            hash = hash.rotate_left(3) ^ keys[rounds + round];
        }
    }
    out[2 * i] = hash;
    out[2 * i + 1] = position as u32;
}

/// Intel's CPU runtime miscompiles the merged items that a GPU gets, and the self-check has to notice.
#[test]
fn neighbours_that_take_different_branches_keep_their_own_values() {
    let as_gpu = queue().device().with_profile(|profile| profile.tuning = DeviceProfile::default().tuning);
    let queue = Queue::builder().device(&as_gpu).build().unwrap();
    let items = (1 << 20) + 2;
    let keys = queue.zeroed(16).unwrap();
    let mut out = queue.zeroed(2 * items).unwrap();
    queue.parallel_for(items, every_third(5, &keys, &mut out)).unwrap();
    assert!(out.to_vec().unwrap().chunks(6).all(|three_items| three_items == [0, 15, 0, 0, 0, 0]));
}

#[kernel]
fn sum_by_halving(it: NdItem, x: &[u32], mut tile: Local<[u32]>, sums: &mut [u32]) {
    let lane = it.local_id(0);
    tile[lane] = x[it.global_id(0)];
    it.barrier();
    let mut half = it.local_size(0) / 2;
    while half > 0 {
        if lane < half {
            tile[lane] += tile[lane + half];
        }
        it.barrier();
        half /= 2;
    }
    if lane == 0 {
        sums[it.group_id(0)] = tile[0];
    }
}

/// PoCL 7.1 then gets serialised groups wrong, as a driver that we have never met might.
#[test]
fn the_self_check_stands_in_for_a_missing_workaround() {
    let unknown = queue().device().with_profile(|profile| profile.workarounds.hide_uniform_loops = false);
    let queue = Queue::builder().device(&unknown).build().unwrap();
    let x = queue.buffer(&Vec::from_iter(0..16)).unwrap();
    let mut sums = queue.zeroed(2).unwrap();
    queue.parallel_for(NdRange::new(16, 8), sum_by_halving(&x, 8, &mut sums)).unwrap();
    assert_eq!(sums.to_vec().unwrap(), [28, 92]);
}
