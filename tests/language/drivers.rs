//! Kernels that one driver or another gets wrong without its workaround. `cargo xtask drivers` runs them there.

use crate::support::queue;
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
