//! Where a driver's own sub-groups stand for ours, and that they give the same. `cargo xtask drivers` runs this on
//! Intel's.

use crate::support::queue;
use cl_codegen::{DeviceProfile, Driver, Hardware};
use cl_runtime::Launch;
use cl_runtime::prelude::*;
use std::sync::atomic::Ordering::Relaxed;

type Answers = (f64, f32, u64, u32, u32, u32);

/// The sums of floats show any change of order.
#[kernel]
fn ask_lanes(it: NdItem, words: &[u32], mut notes: Local<[u32; 128]>, out: &mut [Answers]) {
    let place = it.local_linear_id();
    let i = (it.group_id(0) + 2 * it.group_id(1)) * it.local_linear_size() + place;
    let word = words[i];
    let partner = word as usize % it.sub_group_size();
    notes[place] = word;
    it.sub_group_barrier();
    out[i] = (
        it.sub_group_reduce(f64::from(word) * 0.1, |a, b| a + b),
        it.sub_group_inclusive_scan(word as f32, |a, b| a + b),
        it.sub_group_shuffle(u64::from(word) << 9, partner),
        it.sub_group_ballot(word % 3 == 1),
        it.sub_group_match(word as u8 % 5),
        notes[place - it.lane() + partner],
    );
}

#[test]
fn groups_of_any_shape_give_what_the_host_does() {
    let words: Vec<u32> = (0..256).map(|_| fastrand::u32(..)).collect();
    // Intel's CPU runtime then shuffles in reductions and scans too, as its GPUs do.
    let vectorising = queue().device().with_profile(|profile| profile.workarounds.keep_divergent_loops_scalar = false);
    for [width, height] in [[32, 1], [96, 1], [128, 1], [40, 1], [32, 2], [8, 5]] {
        let answers_on = |queue: Queue| {
            let words = queue.buffer(&words).unwrap();
            let mut out = queue.filled(words.len(), Answers::default()).unwrap();
            let range = NdRange::new([2 * width, height], [width, height]);
            queue.parallel_for(range, ask_lanes(&words, &mut out)).unwrap();
            out.to_vec().unwrap()
        };
        let expected = answers_on(Queue::host());
        for queue in [queue(), Queue::builder().device(&vectorising).build().unwrap()] {
            assert_eq!(answers_on(queue), expected, "in groups of {width} x {height}");
        }
    }
}

#[kernel]
fn move_values(it: NdItem, distance: usize, out: &mut [[usize; 4]]) {
    let own = it.global_id(0);
    out[own] = [
        it.sub_group_shift_left(own, distance),
        it.sub_group_shift_right(own, distance),
        it.sub_group_permute_xor(own, distance),
        it.sub_group_exclusive_scan(own, 1000, |a, b| a + b),
    ];
}

#[test]
fn shifts_and_permutations_stay_within_a_sub_group() {
    for queue in [queue(), Queue::host()] {
        for (group, distance) in [(64, 1), (64, 0), (43, 6), (43, 16), (32, 32), (43, usize::MAX)] {
            let mut out = queue.zeroed(group).unwrap();
            queue.parallel_for(NdRange::new(group, group), move_values(distance, &mut out)).unwrap();
            let expected = (0..group).map(|own| {
                let lanes = own / 32 * 32..group.min(own / 32 * 32 + 32);
                let partners = [own.checked_add(distance), own.checked_sub(distance), Some(own ^ distance)];
                let [left, right, xor] = partners.map(|partner| partner.filter(|at| lanes.contains(at)).unwrap_or(own));
                [left, right, xor, 1000 + (lanes.start..own).sum::<usize>()]
            });
            assert_eq!(out.to_vec().unwrap(), Vec::from_iter(expected), "by {distance} in a group of {group}");
        }
    }
}

#[kernel]
fn swap_pairs(it: NdItem, words: &mut [u32]) {
    let i = it.local_linear_id();
    words[i] = it.sub_group_shuffle(words[i], it.lane() ^ 1);
}

#[kernel]
fn swap_and_branch(it: NdItem, rounds: usize, words: &mut [u32]) {
    let i = it.local_linear_id();
    let other = it.sub_group_shuffle(words[i], it.lane() ^ 1);
    for _ in 0..rounds {
        if words[i] < other {
            words[i] *= 2;
        }
    }
}

fn shuffles_natively(launch: Launch<NdItem>, group: [usize; 2], hardware: Hardware, driver: Driver) -> bool {
    let profile = DeviceProfile::new(hardware, driver);
    launch.source_for(NdRange::new(group, group), &profile).unwrap().contains("shuffle_lanes")
}

#[test]
fn only_nvidia_shuffles_in_a_group_that_is_not_one_row_of_whole_sub_groups() {
    let mut words = Queue::host().zeroed(128).unwrap();
    for (group, is_whole_row) in [([32, 1], true), ([96, 1], true), ([48, 1], false), ([32, 2], false)] {
        let mut is_native = |driver| shuffles_natively(swap_pairs(&mut words), group, Hardware::Gpu, driver);
        assert!(is_native(Driver::Nvidia));
        assert_eq!(is_native(Driver::IntelGpu), is_whole_row);
        assert_eq!(is_native(Driver::Amd), is_whole_row);
        assert!(!is_native(Driver::Other));
    }
}

#[test]
fn a_kernel_that_must_stay_scalar_has_no_lanes_to_shuffle_between() {
    let mut words = Queue::host().zeroed(64).unwrap();
    assert!(shuffles_natively(swap_pairs(&mut words), [64, 1], Hardware::Cpu, Driver::IntelCpu));
    assert!(!shuffles_natively(swap_and_branch(9, &mut words), [64, 1], Hardware::Cpu, Driver::IntelCpu));
    assert!(shuffles_natively(swap_and_branch(9, &mut words), [64, 1], Hardware::Gpu, Driver::IntelGpu));
}

#[kernel]
fn add_under_lock(it: NdItem, lock: &Atomic<u32>, total: &Atomic<u32>) {
    let other = it.sub_group_shuffle(it.global_id(0) as u32, it.lane() ^ 1);
    while lock.compare_exchange(0, 1, Relaxed, Relaxed).is_err() {}
    total.store(total.load(Relaxed) + other, Relaxed);
    lock.store(0, Relaxed);
}

/// It is not run, since on a GPU it need not end.
#[test]
fn lanes_that_wait_for_each_other_are_not_put_into_one_vector() {
    let (mut lock, mut total) = (Queue::host().zeroed(1).unwrap(), Queue::host().zeroed(1).unwrap());
    let intel = DeviceProfile::new(Hardware::Cpu, Driver::IntelCpu);
    let source = add_under_lock(&mut lock, &mut total).source_for(NdRange::new(32, 32), &intel).unwrap();
    assert!(!source.contains("shuffle_lanes"), "{source}");
}

#[kernel]
fn shuffle_beside_array(it: NdItem, out: &mut [u32]) {
    let i = it.global_id(0);
    let numbers: [u32; 1100] = std::array::from_fn(|k| (i + k) as u32);
    out[i] = numbers[it.sub_group_shuffle(i, it.lane() ^ 1)];
}

/// With its own sub-groups, Intel's CPU runtime allows this kernel only groups of one.
#[test]
fn a_large_array_does_not_shrink_the_group() {
    let queue = queue();
    let mut out = queue.zeroed(64).unwrap();
    queue.parallel_for(NdRange::new(64, 32), shuffle_beside_array(&mut out)).unwrap();
    assert_eq!(out.to_vec().unwrap(), Vec::from_iter((0..64).map(|i| i + (i ^ 1))));
}
