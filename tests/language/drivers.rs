//! Kernels that one driver or another gets wrong without its workaround. `cargo xtask drivers` runs them there.

use cl_codegen::{DeviceProfile, Driver, Hardware};
use cl_runtime::Launch;
use cl_runtime::prelude::*;
use cl_runtime::reduce::Sum;
use std::sync::atomic::Ordering::Relaxed;

/// Most of these faults lie in a driver's own vectoriser, which leaves our vector code alone.
fn queue() -> Queue {
    let device = crate::support::queue().device().with_profile(|profile| profile.tuning.simd = None);
    Queue::builder().device(&device).build().unwrap()
}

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
        // A GPU needs room for an array in each of its hundred thousand threads.
        let launch = match queue.device().is_gpu() {
            true => count_in_array::<7680>(64, &mut out),
            false => count_in_array::<120_000>(1000, &mut out),
        };
        queue.parallel_for(NdRange::new(64, 1), launch).unwrap();
        assert_eq!(out.to_vec().unwrap(), [120; 64]);
    };
    std::thread::Builder::new().stack_size(400 << 10).spawn(test).unwrap().join().unwrap();
}

#[kernel]
fn every_third(it: Item, rounds: u32, keys: &[u32], out: &mut [u32]) {
    let i = it.global_id(0);
    let mut position = 0u32;
    let mut hash = 0u32;
    for round in 0..=rounds {
        if i.is_multiple_of(3) {
            position = ((position as u64 + round as u64) % 50) as u32;
        } else {
            hash = hash.rotate_left(3) ^ keys[(rounds + round) as usize];
        }
    }
    out[2 * i] = hash;
    out[2 * i + 1] = position;
}

/// Intel's CPU runtime, `keep_divergent_loops_scalar`.
#[test]
fn neighbours_that_take_different_branches_keep_their_own_values() {
    let queue = queue();
    let items = (1 << 20) + 2;
    let keys = queue.zeroed(16).unwrap();
    let mut out = queue.zeroed(2 * items).unwrap();
    queue.parallel_for(items, every_third(5, &keys, &mut out)).unwrap();
    assert!(out.to_vec().unwrap().chunks(6).all(|three_items| three_items == [0, 15, 0, 0, 0, 0]));
}

#[kernel]
fn read_with_a_mask(it: NdItem, is_wanted: bool, mut tile: Local<[u32]>, out: &mut [u32]) {
    let i = it.global_id(1) * it.global_size(0) + it.global_id(0);
    let place = it.local_linear_id();
    tile[place] = place as u32;
    it.barrier();
    let value = if is_wanted { tile[i & 13] } else { 0 };
    it.barrier();
    out[it.global_id(0) + 16 * it.global_id(1)] = value;
}

/// Intel's CPU runtime with AVX2, `keep_masked_indices_scalar`.
#[test]
fn an_index_may_be_a_few_bits_of_the_id() {
    let queue = queue();
    let mut out = queue.zeroed(32).unwrap();
    queue.parallel_for(NdRange::new([16, 2], [16, 2]), read_with_a_mask(true, 32, &mut out)).unwrap();
    assert_eq!(out.to_vec().unwrap(), Vec::from_iter((0..32).map(|i| i & 13)));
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

/// `serialise_groups`. Without plans, each size of group must still get a program of its own.
#[test]
fn pocl_on_a_cpu_gets_no_barrier_even_without_plans() {
    let unplanned = queue().device().with_profile(|profile| profile.tuning.plans_launches = false);
    let queue = Queue::builder().device(&unplanned).build().unwrap();
    let x = queue.buffer(&Vec::from_iter(0..16)).unwrap();
    let mut sums = queue.zeroed(4).unwrap();
    for (group, expected) in [(4, [6, 22, 38, 54]), (8, [28, 92, 38, 54]), (4, [6, 22, 38, 54])] {
        queue.parallel_for(NdRange::new(16, group), sum_by_halving(&x, group, &mut sums)).unwrap();
        assert_eq!(sums.to_vec().unwrap(), expected);
    }
    for (hardware, has_barriers) in [(Hardware::Cpu, false), (Hardware::Gpu, true)] {
        let mut profile = DeviceProfile::new(hardware, Driver::Pocl);
        profile.tuning.plans_launches = false;
        let source = sum_by_halving(&x, 8, &mut sums).source_for(NdRange::new(16, 8), &profile).unwrap();
        assert_eq!(source.contains("barrier("), has_barriers, "{source}");
    }
}

#[kernel]
fn stir_and_count(it: Item, last: u32, slots: &mut [u32], mut total: Reducer<u32, Sum>) {
    let i = it.global_id(0);
    total.combine(stir(i as u32, last, &mut slots[i]) % 1000);
}

/// `hide_loops_between_barriers`. A small launch with a reducer keeps its barriers on PoCL too.
#[test]
fn a_uniform_loop_ahead_of_a_barrier_is_hidden_from_pocl() {
    let queue = queue();
    let mut slots = queue.zeroed(1500).unwrap();
    let mut total = queue.zeroed(1).unwrap();
    queue.parallel_for(1500, stir_and_count(9, &mut slots, &mut total)).unwrap();
    assert_eq!(total.get(0).unwrap(), (0..1500).map(|seed| stir(seed, 9, &mut 0) % 1000).sum());
    for (name, profile) in DeviceProfile::samples() {
        let source = stir_and_count(9, &mut slots, &mut total).source_for(1500, &profile).unwrap();
        assert_eq!(source.contains("if (get_local_id(0) < get_local_size(0)) {"), name == "pocl", "{source}");
    }
}

#[kernel]
fn revisit(it: Item, which: &[u32], out: &mut [u32]) {
    let i = it.global_id(0);
    out[2 * i] = 7;
    out[2 * i + 1] = out[2 * i + which[i] as usize % 2].wrapping_add(7);
}

#[kernel]
fn revisit_in_a_loop(it: NdItem, which: &[u32], out: &mut [u32]) {
    let i = it.global_id(0);
    for half in 0..2 {
        out[2 * i + half] = out[2 * i + which[i] as usize % 2].wrapping_add(7);
    }
}

#[kernel]
fn fill_pairs(it: Item, out: &mut [u32]) {
    let i = it.global_id(0);
    out[2 * i] += 7;
    out[2 * i + 1] += 100;
}

/// PoCL 3.1 and 7.1, `fence_revisited_stores`.
#[test]
fn a_load_between_two_stores_sees_the_first() {
    // A smaller launch keeps a guard for excess items, and that hides the fault.
    const ITEMS: usize = 1 << 16;
    let queue = queue();
    let which = queue.buffer(&Vec::from_iter(0..ITEMS as u32)).unwrap();
    let (mut once, mut in_a_loop) = (queue.zeroed(2 * ITEMS).unwrap(), queue.zeroed(2 * ITEMS).unwrap());
    queue.parallel_for(ITEMS, revisit(&which, &mut once)).unwrap();
    queue.parallel_for(NdRange::new(256, 128), revisit_in_a_loop(&which, &mut in_a_loop)).unwrap();
    assert!(once.to_vec().unwrap().chunks(4).all(|two_items| two_items == [7, 14, 7, 7]));
    assert_eq!(in_a_loop.to_vec().unwrap()[..512], [7, 14, 7, 7].repeat(128));
    for (name, profile) in DeviceProfile::samples() {
        let is_fenced = |launch: Launch<Item>| launch.source_for(ITEMS, &profile).unwrap().contains("fence");
        assert_eq!(is_fenced(revisit(&which, &mut once)), name == "pocl");
        assert!(!is_fenced(fill_pairs(&mut once)));
    }
}

#[device]
fn exchange(i: usize, new: &[u32], slots: &mut [u32], log: &mut [u32]) {
    let old = slots[2 * i];
    slots[2 * i] = new[i];
    if new[i].is_multiple_of(3) {
        log[2 * i] = old;
    }
}

#[kernel]
fn exchange_one(it: Item, new: &[u32], slots: &mut [u32], log: &mut [u32]) {
    exchange(it.global_id(0), new, slots, log);
}

#[kernel]
fn exchange_many(it: Item, new: &[u32], slots: &mut [u32], log: &mut [u32]) {
    for k in 0..1024 {
        exchange(it.global_id(0) * 1024 + k, new, slots, log);
    }
}

/// PoCL 3.1, `fence_overwritten_loads`.
#[test]
fn a_branch_after_a_store_still_gets_the_old_value() {
    const SLOTS: usize = 1 << 16;
    let queue = queue();
    let new = queue.buffer(&Vec::from_iter(0..SLOTS as u32)).unwrap();
    for items in [SLOTS, SLOTS / 1024] {
        let (mut slots, mut log) = (queue.filled(2 * SLOTS, 100).unwrap(), queue.zeroed(2 * SLOTS).unwrap());
        let kernel = if items == SLOTS { exchange_one } else { exchange_many };
        queue.parallel_for(items, kernel(&new, &mut slots, &mut log)).unwrap();
        assert!(log.to_vec().unwrap().chunks(6).all(|three_slots| [100, 0, 0, 0, 0, 0].starts_with(three_slots)));
    }

    let (mut slots, mut log) = (queue.zeroed(2 * SLOTS).unwrap(), queue.zeroed(2 * SLOTS).unwrap());
    for (llvm_version, needs_fence) in [(15, true), (17, true), (18, false)] {
        let mut profile = DeviceProfile::new(Hardware::Cpu, Driver::Pocl);
        profile.workarounds.spare_llvm_version(llvm_version);
        let source = exchange_one(&new, &mut slots, &mut log).source_for(SLOTS, &profile).unwrap();
        assert_eq!(source.contains("fence"), needs_fence, "LLVM {llvm_version}");
    }
}

#[kernel]
fn exchange_after_summing(it: Item, new: &[u32], slots: &mut [u32], log: &mut [u32]) {
    let first = it.global_id(0) * 1024;
    for i in first..first + 1024 {
        let mut old = 0u32;
        for _ in 0..40 {
            old = old.wrapping_add(slots[2 * i]);
        }
        slots[2 * i] = new[i];
        if new[i].is_multiple_of(3) {
            log[2 * i] = old;
        }
    }
}

/// PoCL 3.1, `fence_overwritten_loads`. LLVM turns the inner loop into a product, and vectorises the outer one.
#[test]
fn the_old_value_may_come_from_a_loop_that_the_driver_deletes() {
    const SLOTS: usize = 1 << 16;
    let queue = queue();
    let new = queue.buffer(&Vec::from_iter(0..SLOTS as u32)).unwrap();
    let (mut slots, mut log) = (queue.filled(2 * SLOTS, 100).unwrap(), queue.zeroed(2 * SLOTS).unwrap());
    queue.parallel_for(SLOTS / 1024, exchange_after_summing(&new, &mut slots, &mut log)).unwrap();
    assert!(log.to_vec().unwrap().chunks(6).all(|three_slots| [4000, 0, 0, 0, 0, 0].starts_with(three_slots)));
}

/// The old value reaches the branch through a flag, another branch, or an array.
#[device]
fn exchange_indirectly<const WAY: u32>(i: usize, new: u32, slots: &mut [u32], log: &mut [u32]) {
    let old = slots[2 * i];
    let mut flag = 1;
    if old > 50 {
        flag = 2;
    }
    let mut pair = [0; 2];
    pair.copy_from_slice(&slots[2 * i..2 * i + 2]);
    slots[2 * i] = new;
    if new.is_multiple_of(3) {
        match WAY {
            0 => log[2 * i] = flag,
            1 if old > 50 => log[2 * i] = 2,
            1 => log[2 * i] = 1,
            _ => log[2 * i] = pair[0] / 50,
        }
    }
}

#[kernel]
fn exchange_each<const WAY: u32>(it: Item, new: &[u32], slots: &mut [u32], log: &mut [u32]) {
    exchange_indirectly::<WAY>(it.global_id(0), new[it.global_id(0)], slots, log);
}

/// PoCL 3.1, `fence_overwritten_loads`.
#[test]
fn what_follows_from_the_old_value_is_kept_too() {
    const SLOTS: usize = 1 << 16;
    let queue = queue();
    let new = queue.buffer(&Vec::from_iter((0..SLOTS as u32).map(|i| i % 30))).unwrap();
    for way in 0..3 {
        let (mut slots, mut log) = (queue.filled(2 * SLOTS, 100).unwrap(), queue.zeroed(2 * SLOTS).unwrap());
        let kernel = [exchange_each::<0>, exchange_each::<1>, exchange_each::<2>][way];
        queue.parallel_for(SLOTS, kernel(&new, &mut slots, &mut log)).unwrap();
        assert!(
            log.to_vec().unwrap().chunks(6).all(|three_slots| [2, 0, 0, 0, 0, 0].starts_with(three_slots)),
            "{way}"
        );
    }
}

/// The ways in which people ask whether `start + k` is too large.
#[device]
fn has_carry<const SPELLING: u32>(start: usize, k: usize) -> bool {
    match SPELLING {
        0 => start.wrapping_add(k) < start,
        1 => start.wrapping_add(k) < k,
        2 => start > usize::MAX - k,
        3 => k > !start,
        4 => start.checked_add(k).is_none(),
        5 => start.saturating_add(k) == usize::MAX,
        _ => (start as u32).wrapping_add(k as u32) < start as u32,
    }
}

/// A debug build also tests `start + k` for overflow.
#[device]
fn count_carries<const SPELLING: u32>(start: usize, end: usize, x: &[u64]) -> u64 {
    let mut total = 0u64;
    let mut k = 7;
    loop {
        if has_carry::<SPELLING>(start, k) {
            return 0;
        }
        total = total.wrapping_add(x[start + k]);
        k += 4;
        if k >= end {
            break;
        }
    }
    let near_the_top = usize::MAX - start;
    for k in 0..end {
        if has_carry::<SPELLING>(near_the_top, k) {
            total = total.wrapping_add(x[k]);
        }
        if has_carry::<SPELLING>(start, k) {
            break;
        }
        total = total.rotate_left(1) ^ x[start + k];
    }
    total
}

#[kernel]
fn carries<const SPELLING: u32>(it: Item, ends: &[usize], x: &[u64], out: &mut [u64]) {
    let i = it.global_id(0);
    out[i] = count_carries::<SPELLING>(i, ends[i], x);
}

fn are_carries_right<const SPELLING: u32>(queue: &Queue) -> bool {
    let ends = Vec::from_iter((0..24).map(|i| 12 + i % 7));
    let x = Vec::from_iter(1..=64);
    let (given_ends, given_x) = (queue.buffer(&ends).unwrap(), queue.buffer(&x).unwrap());
    let mut out = queue.zeroed(24).unwrap();
    queue.parallel_for(24, carries::<SPELLING>(&given_ends, &given_x, &mut out)).unwrap();
    let expected = Vec::from_iter((0..24).map(|i| count_carries::<SPELLING>(i, ends[i], &x)));
    out.to_vec().unwrap() == expected
}

/// NVIDIA, `find_carries_from_bits`.
#[test]
fn a_sum_with_a_counter_carries_only_when_it_wraps() {
    macro_rules! check {
        ($($spelling:literal)*) => { [$(are_carries_right::<$spelling>(&queue())),*] };
    }
    assert_eq!(check!(0 1 2 3 4 5 6), [true; 7]);
}

#[kernel]
fn sum_windows(it: Item, longest: usize, x: &[u32], out: &mut [u32]) {
    let i = it.global_id(0);
    for len in 0..longest {
        for value in &x[i..i + len] {
            out[i] += value;
        }
    }
}

/// NVIDIA, `find_carries_from_bits`. Without a plan, the check that a range does not run backwards stays.
#[test]
fn a_range_may_end_at_its_start_plus_a_counter() {
    let device = queue().device().with_profile(|profile| profile.tuning.plans_launches = false);
    let queue = Queue::builder().device(&device).build().unwrap();
    let mut out = queue.zeroed(32).unwrap();
    queue.parallel_for(32, sum_windows(8, &queue.filled(40, 1).unwrap(), &mut out)).unwrap();
    assert_eq!(out.to_vec().unwrap(), [28; 32]);
}

#[kernel]
fn count_and_search(it: NdItem, n: usize, steps: &[usize], flags: &[bool], limits: &[i32], out: &mut [usize]) {
    let group = it.group_id(0);
    let mut count = usize::MAX - 2;
    while count != n + usize::from(flags[group + steps[group + 1]]) {
        count = count.wrapping_add(1);
    }
    let place = it.local_id(0);
    let mut power = 1;
    loop {
        let has_room = place <= place.wrapping_add(steps[n + (it.global_id(0) & 15)]);
        if power >= if has_room { limits[n..n + 33][2 % (n + 1)] } else { n as i32 } {
            break;
        }
        power *= 2;
    }
    out[it.global_id(0)] = count;
}

/// PoCL 5.0, `fence_loops_without_condition`.
#[test]
fn a_loop_that_tests_in_its_middle_counts_exactly() {
    let unplanned = queue().device().with_profile(|profile| profile.tuning.plans_launches = false);
    let queue = Queue::builder().device(&unplanned).build().unwrap();
    let steps = queue.filled(100, 8).unwrap();
    let flags = queue.filled(100, true).unwrap();
    let limits = queue.filled(100, 5).unwrap();
    let mut out = queue.zeroed(80).unwrap();
    queue.parallel_for(NdRange::new(80, 40), count_and_search(7, &steps, &flags, &limits, &mut out)).unwrap();
    assert_eq!(out.to_vec().unwrap(), [8; 80]);

    for (version, is_fenced) in [(3, false), (5, true), (7, false)] {
        let mut profile = DeviceProfile::new(Hardware::Cpu, Driver::Pocl);
        profile.workarounds.spare_version(version);
        profile.tuning.plans_launches = false;
        let launch = count_and_search(7, &steps, &flags, &limits, &mut out);
        let source = launch.source_for(NdRange::new(80, 40), &profile).unwrap();
        assert_eq!(source.contains("for (;;) {\n        __atomic_signal_fence"), is_fenced, "PoCL {version}");
    }
}

#[kernel]
fn count_slowly(it: NdItem, rounds: u32, count: &Atomic<u32>) {
    if it.global_id(0) == 0 {
        for _ in 0..rounds {
            count.fetch_add(1, Relaxed);
        }
    }
}

/// PoCL 5.0, `run_kernels_on_one_queue`.
#[test]
fn two_queues_may_launch_one_kernel_over_growing_ranges() {
    let (first, second) = (queue(), queue());
    // Oclgrind is an interpreter.
    let rounds = if first.device().name().contains("Oclgrind") { 10 } else { 20_000 };
    let (mut short, mut long) = (first.zeroed(1).unwrap(), second.zeroed(1).unwrap());
    for step in 1..=100 {
        first.parallel_for(NdRange::new(2 * step, 1), count_slowly(rounds, &mut short)).unwrap();
        second.parallel_for(NdRange::new(2 * step + 1, 1), count_slowly(2 * rounds, &mut long)).unwrap();
    }
    assert_eq!([short.get(0).unwrap(), long.get(0).unwrap()], [100 * rounds, 200 * rounds]);
}

const EXTREMES: [f32; 4] = [f32::NEG_INFINITY, f32::INFINITY, f32::NAN, 1.5];
const WIDE_EXTREMES: [f64; 4] = [f64::INFINITY, 2.5, f64::NEG_INFINITY, f64::NAN];

#[kernel]
fn look_up_extremes(it: Item, out: &mut [(f32, f64)]) {
    let i = it.global_id(0);
    out[i] = (EXTREMES[i], WIDE_EXTREMES[i]);
}

/// NVIDIA's `INFINITY` cannot initialise a table.
#[test]
fn a_table_may_hold_infinities() {
    let queue = queue();
    let mut out = queue.filled(4, (0.0, 0.0)).unwrap();
    queue.parallel_for(4, look_up_extremes(&mut out)).unwrap();
    assert_eq!(format!("{:?}", out.to_vec().unwrap()), "[(-inf, inf), (inf, 2.5), (NaN, -inf), (1.5, NaN)]");
}

#[device]
fn meet_zeros(x: f32) -> [f32; 5] {
    let mut sum = 0.0;
    sum += x;
    [x * 0.0, x / 0.0, x / -0.0, 0.0 - x, sum]
}

#[kernel]
fn meet_zeros_exactly(it: Item, x: &[f32], out: &mut [[f32; 5]]) {
    out[it.global_id(0)] = meet_zeros(x[it.global_id(0)]);
}

#[kernel(fast_math)]
fn meet_zeros_fast(it: Item, x: &[f32], out: &mut [[f32; 5]]) {
    out[it.global_id(0)] = meet_zeros(x[it.global_id(0)]);
}

/// The system's own driver, and the same with the C that Mesa's gets.
fn own_and_as_for_mesa() -> [Queue; 2] {
    let as_for_mesa = queue().device().with_profile(|profile| {
        profile.workarounds.hide_float_zeros = true;
        profile.workarounds.select_bytes_as_unsigned = true;
    });
    [queue(), Queue::builder().device(&as_for_mesa).build().unwrap()]
}

/// Rusticl, `hide_float_zeros`.
#[test]
fn a_constant_zero_keeps_signs_and_infinities() {
    let values = [0.0, -0.0, -7.0, f32::INFINITY, f32::NAN];
    for queue in own_and_as_for_mesa() {
        let mut out = queue.zeroed(5).unwrap();
        queue.parallel_for(5, meet_zeros_exactly(&queue.buffer(&values).unwrap(), &mut out)).unwrap();
        assert_eq!(format!("{:?}", out.to_vec().unwrap()), format!("{:?}", values.map(meet_zeros)));
    }

    let (x, mut out) = (queue().buffer(&values).unwrap(), queue().zeroed(5).unwrap());
    let [mesa, other] = [Driver::Mesa, Driver::Other].map(|driver| DeviceProfile::new(Hardware::Gpu, driver));
    let hides_zeros = |launch: Launch<Item>, profile| launch.source_for(5, profile).unwrap().contains("zero_f32()");
    assert!(hides_zeros(meet_zeros_exactly(&x, &mut out), &mesa));
    assert!(!hides_zeros(meet_zeros_exactly(&x, &mut out), &other));
    assert!(!hides_zeros(meet_zeros_fast(&x, &mut out), &mesa));
}

/// A kernel makes only one choice, since several would hide the pattern from the driver.
#[device]
fn choose_negative_zero<T: DeviceFloat>(choice: usize, x: T) -> T {
    let (zero, negative_zero) = (T::zero(), -T::zero());
    match choice {
        0 if x < zero => negative_zero,
        1 if x > zero => negative_zero,
        2 if x <= zero => negative_zero,
        3 if x >= zero => negative_zero,
        4 => x.clamp(negative_zero, T::one()),
        5 => x.clamp(-T::one(), negative_zero),
        _ => x,
    }
}

#[kernel]
fn choose_each_negative_zero<T: DeviceFloat>(it: Item, choice: Specialized<usize>, x: &[T], out: &mut [T]) {
    out[it.global_id(0)] = choose_negative_zero(choice.0, x[it.global_id(0)]);
}

#[kernel(fast_math)]
fn clamp_to_negative_zero_fast(it: Item, x: &[f32], out: &mut [f32]) {
    out[it.global_id(0)] = x[it.global_id(0)].clamp(-0.0, 2.5);
}

#[kernel]
fn clamp_to_positive_zero(it: Item, x: &[f32], out: &mut [f32]) {
    out[it.global_id(0)] = x[it.global_id(0)].clamp(0.0, 2.5);
}

fn check_choices_of_negative_zero<T: DeviceFloat + std::fmt::Debug>(least_subnormal: T) {
    let positive = [T::zero(), least_subnormal, T::one(), T::nan()];
    let values = [positive, positive.map(|x| -x)].concat();
    let len = values.len();
    let own = crate::support::queue();
    let with_vectors = own.device().with_profile(|profile| profile.tuning = profile.tuning.clone().forcing_vectors(8));
    let queues = [queue(), Queue::builder().device(&with_vectors).build().unwrap()];
    for (queue, choice) in queues.iter().flat_map(|it| (0..6).map(move |n| (it, n))) {
        let (x, mut out) = (queue.buffer(&values).unwrap(), queue.zeroed(len).unwrap());
        queue.parallel_for(len, choose_each_negative_zero::<T>(Specialized(choice), &x, &mut out)).unwrap();
        let expected = Vec::from_iter(values.iter().map(|x| choose_negative_zero(choice, *x)));
        let found = out.to_vec().unwrap();
        assert_eq!(format!("{found:?}"), format!("{expected:?}"), "choice {choice}");
    }
}

/// PoCL on LLVM 15, `compare_with_subnormals`.
#[test]
fn a_choice_of_negative_zero_leaves_positive_zero_alone() {
    check_choices_of_negative_zero(f32::from_bits(1));
    check_choices_of_negative_zero(f64::from_bits(1));

    let (x, mut out) = (queue().zeroed(5).unwrap(), queue().zeroed(5).unwrap());
    let [pocl, other] = [Driver::Pocl, Driver::Other].map(|driver| DeviceProfile::new(Hardware::Cpu, driver));
    let mut newer = pocl.clone();
    newer.workarounds.spare_llvm_version(18);
    let has_subnormal = |launch: Launch<Item>, profile| launch.source_for(5, profile).unwrap().contains("1e-45f");
    assert!(has_subnormal(choose_each_negative_zero::<f32>(Specialized(0), &x, &mut out), &pocl));
    assert!(!has_subnormal(choose_each_negative_zero::<f32>(Specialized(0), &x, &mut out), &newer));
    assert!(!has_subnormal(choose_each_negative_zero::<f32>(Specialized(0), &x, &mut out), &other));
    assert!(!has_subnormal(clamp_to_negative_zero_fast(&x, &mut out), &pocl));
    assert!(!has_subnormal(clamp_to_positive_zero(&x, &mut out), &pocl));
}

#[device]
fn choose_bytes(byte: i8, x: f32) -> [i8; 3] {
    [if x > 1.0 { -5 } else { byte }, x as i8, byte.saturating_div(-1)]
}

#[kernel]
fn choose_each_byte(it: Item, inputs: &[(i8, f32)], out: &mut [[i8; 3]]) {
    let (byte, x) = inputs[it.global_id(0)];
    out[it.global_id(0)] = choose_bytes(byte, x);
}

/// Rusticl on llvmpipe, `select_bytes_as_unsigned`.
#[test]
fn signed_bytes_can_be_chosen_between() {
    let inputs = [(-128, f32::NAN), (-3, -300.0), (100, 300.0), (127, -2.5)];
    for queue in own_and_as_for_mesa() {
        let mut out = queue.zeroed(4).unwrap();
        queue.parallel_for(4, choose_each_byte(&queue.buffer(&inputs).unwrap(), &mut out)).unwrap();
        assert_eq!(out.to_vec().unwrap(), inputs.map(|(byte, x)| choose_bytes(byte, x)));
    }
}

/// NVIDIA, `order_small_integers_as_words`.
#[test]
fn a_small_integer_is_compared_beside_its_minimum() {
    macro_rules! check {
        ($($ty:ident)*) => {$({
            let values: [$ty; 7] = [$ty::MIN, 0, 1, 4, 5, 6, $ty::MAX];
            agree!(
                |a: $ty, b: $ty| -> ([$ty; 4], [bool; 3], i64) {
                    let (low, high, is_less) = (a.min(5), b.max(4), a < b);
                    let chosen = [10, 11, 12, 13, 14, 15].map(|base| base * b as i64)[a.clamp(0, 5) as usize];
                    ([low, high, if is_less { a } else { b }, a.max(b)], [low == 5, high == 4, is_less], chosen)
                },
                crate::support::pairs(&values, &values),
            );
        })*};
    }
    check!(u8 i8 u16 i16);
}

#[test]
fn only_nvidia_orders_small_integers_as_words() {
    #[kernel]
    fn limit(it: Item, values: &mut [u16]) {
        values[it.global_id(0)] = values[it.global_id(0)].min(5);
    }

    let mut values = queue().zeroed(8).unwrap();
    for (name, profile) in DeviceProfile::samples() {
        let source = limit(&mut values).source_for(8, &profile).unwrap();
        assert_eq!(source.contains("min(word("), name == "nvidia", "{source}");
    }
}

/// The nest is too large for a CPU to unroll whole.
#[device]
#[allow(clippy::needless_range_loop)]
fn add_products(x: &[[f32; 8]], sums: &mut [f32]) {
    let mut totals = [[0.0; 8]; 8];
    #[unroll]
    for term in 0..32 {
        #[unroll]
        for row in 0..8 {
            #[unroll]
            for column in 0..8 {
                totals[row][column] += x[term][row] * x[term][column];
            }
        }
    }
    for (place, sum) in sums.iter_mut().enumerate() {
        *sum = totals[place / 8][place % 8];
    }
}

#[kernel]
fn add_products_exactly(_it: NdItem, x: &[[f32; 8]], sums: &mut [f32]) {
    add_products(x, sums);
}

#[kernel(fast_math)]
fn add_products_in_any_order(_it: NdItem, x: &[[f32; 8]], sums: &mut [f32]) {
    add_products(x, sums);
}

#[test]
fn the_rolled_loop_of_a_nest_is_no_vector_where_sums_may_be_reordered() {
    let queue = Queue::new().unwrap();
    let (x, mut sums) = (queue.filled(32, [3.0; 8]).unwrap(), queue.zeroed(64).unwrap());
    let range = NdRange::new(1, 1);
    for (name, profile) in DeviceProfile::samples() {
        let is_kept_scalar = |source: cl_runtime::Result<String>| source.unwrap().contains("vectorize(disable)");
        assert!(!is_kept_scalar(add_products_exactly(&x, &mut sums).source_for(range, &profile)), "{name}");
        let source = add_products_in_any_order(&x, &mut sums).source_for(range, &profile);
        assert_eq!(is_kept_scalar(source), name == "pocl", "{name}");
    }
    queue.parallel_for(range, add_products_in_any_order(&x, &mut sums)).unwrap();
    assert_eq!(sums.to_vec().unwrap(), [32.0 * 9.0; 64]);
}

#[device]
#[allow(clippy::needless_range_loop)]
fn keep_last_counter(rounds: usize, seed: u64) -> u64 {
    let (mut values, mut last) = ([seed; 24], 0);
    for round in 0..rounds.min(24) {
        last = 4 * round as u64;
        values[round] = round as u64;
    }
    values.iter().fold(last, |total, value| total.wrapping_mul(3).wrapping_add(*value))
}

#[device]
fn fill_again_and_again(rounds: usize, seed: u64) -> u64 {
    let mut values = [seed; 100];
    for round in 0..rounds {
        values[..17].fill(round as u64);
    }
    values.iter().fold(0, |total, value| total.wrapping_mul(3).wrapping_add(*value))
}

#[kernel]
fn apply_to_rounds(it: NdItem, rounds: usize, function: impl Fn(usize, u64) -> u64, out: &mut [u64]) {
    out[it.global_id(0)] = function(rounds, it.global_id(0) as u64);
}

/// Intel's CPU runtime, `vectorise_only_hinted_loops`.
#[test]
fn a_loop_leaves_the_value_of_its_last_iteration() {
    let queue = queue();
    let mut out = queue.zeroed(16).unwrap();
    macro_rules! check {
        ($($function:ident),*) => {$(
            for rounds in [0, 1, 6, 21] {
                let function = closure!(|rounds: usize, seed: u64| $function(rounds, seed));
                queue.parallel_for(NdRange::new(16, 1), apply_to_rounds(rounds, function, &mut out)).unwrap();
                let expected = Vec::from_iter((0..16).map(|seed| $function(rounds, seed)));
                assert_eq!(out.to_vec().unwrap(), expected, "{} with {rounds}", stringify!($function));
            }
        )*};
    }
    check!(keep_last_counter, fill_again_and_again);
}

#[kernel]
fn count_down_into(it: NdItem, rounds: i32, out: &mut [i32]) {
    let mut left = rounds;
    #[unroll]
    while left > 0 {
        for place in 0..3 {
            out[4 * it.global_id(0) + place] = left;
        }
        left -= 1;
    }
}

/// Intel's CPU runtime, `ask_for_no_unrolling`.
#[test]
fn an_unrolled_loop_leaves_the_value_of_its_last_iteration() {
    let queue = queue();
    let mut out = queue.zeroed(64).unwrap();
    for rounds in [1, 6, 21] {
        queue.parallel_for(NdRange::new(16, 1), count_down_into(rounds, &mut out)).unwrap();
        assert_eq!(out.to_vec().unwrap(), [1, 1, 1, 0].repeat(16), "{rounds}");
    }
}

#[kernel]
fn scale_by_element(it: Item, x: &[f64], at: usize, out: &mut [f64]) {
    let i = it.global_id(0);
    if x[i] > 0.0 && at < x.len() {
        out[i] = x[i].mul_add(x[at], 1.0);
    }
}

/// Intel's CPU runtime, `keep_shared_arguments_scalar`.
#[test]
fn an_element_that_no_item_reads_may_lie_far_outside_its_slice() {
    let queue = queue();
    let (x, mut out) = (queue.filled(4096, 3.0).unwrap(), queue.zeroed(4096).unwrap());
    for (at, expected) in [(1 << 40, 0.0), (5, 10.0)] {
        queue.parallel_for(4096, scale_by_element(&x, at, &mut out)).unwrap();
        assert_eq!(out.to_vec().unwrap(), [expected; 4096]);
    }
}
