//! Warnings of drivers' faults that have no workaround.

use crate::support::*;
use cl_codegen::{DeviceProfile, PrivateMemory, SubGroupDialect};
use cl_runtime::prelude::*;

fn queue_with(change: impl FnOnce(&mut DeviceProfile)) -> Queue {
    Queue::builder().device(&opencl_device().with_profile(change)).build().unwrap()
}

fn warnings_of(scenario: &Scenario) -> Vec<String> {
    let (_, errors) = scenario.run(|command| command.env("CL_RUNTIME_DEVICE", "cpu"));
    errors.lines().filter(|line| line.starts_with("warning:")).map(String::from).collect()
}

#[kernel]
fn halve<T: DeviceFloat>(it: Item, values: &mut [T]) {
    values[it.global_id(0)] /= T::one() + T::one();
}

#[test]
fn a_driver_with_inexact_doubles_gets_one_warning() {
    let scenario = Scenario::new(|| {
        let sound = queue_with(|profile| profile.workarounds.warn_of_f64 = false);
        sound.parallel_for(1, halve(&mut sound.buffer(&[1.0f64]).unwrap())).unwrap();

        let inexact = queue_with(|profile| profile.workarounds.warn_of_f64 = true);
        inexact.parallel_for(1, halve(&mut inexact.buffer(&[1.0f32]).unwrap())).unwrap();
        eprintln!("warning: none so far");
        let mut doubles = inexact.buffer(&[1.0f64]).unwrap();
        // The second launch goes out of bounds, so it needs a program of its own.
        for items in [1, 2] {
            inexact.parallel_for(items, halve(&mut doubles)).unwrap();
        }
    });
    let warnings = warnings_of(&scenario);
    let [first, second] = &warnings[..] else { panic!("{warnings:?}") };
    assert_eq!(first, "warning: none so far");
    assert!(second.contains("`halve` may give wrong results") && second.contains("`f64`"), "{second}");
}

/// Follows five links, with a check for each.
#[device]
fn follow(next: &[usize], start: usize) -> usize {
    next[next[next[next[next[start]]]]]
}

#[device]
fn follow_twenty(next: &[usize], start: usize) -> usize {
    follow(next, follow(next, follow(next, follow(next, start))))
}

#[kernel]
fn follow_far<const IS_FURTHER: bool>(it: Item, next: &[usize], out: &mut [usize]) {
    let end = follow_twenty(next, follow_twenty(next, follow_twenty(next, it.global_id(0))));
    out[it.global_id(0)] = if IS_FURTHER { follow(next, follow(next, follow(next, end))) } else { end };
}

#[test]
fn a_driver_that_cannot_nest_branches_deeply_gets_a_warning() {
    let scenario = Scenario::new(|| {
        let queue = queue_with(|profile| profile.workarounds.warn_of_deep_branches = true);
        let (next, mut out) = (queue.buffer(&[1, 0]).unwrap(), queue.zeroed(1).unwrap());
        queue.parallel_for(1, follow_far::<false>(&next, &mut out)).unwrap();
        eprintln!("warning: none so far");
        queue.parallel_for(1, follow_far::<true>(&next, &mut out)).unwrap();
        assert_eq!(out.get(0).unwrap(), 1);
    });
    let warnings = warnings_of(&scenario);
    let [first, second] = &warnings[..] else { panic!("{warnings:?}") };
    assert_eq!(first, "warning: none so far");
    assert!(second.contains("`follow_far` may give wrong results") && second.contains("checks"), "{second}");
}

#[kernel]
fn swap_pairs(it: NdItem, words: &mut [u32]) {
    let i = it.global_id(0);
    words[i] = it.sub_group_shuffle(words[i], it.lane() ^ 1);
}

/// No driver for a CPU has AMD's built-in functions.
#[test]
fn sub_groups_that_fail_the_self_check_are_emulated_with_a_warning() {
    let scenario = Scenario::new(|| {
        let queue = queue_with(|profile| {
            profile.capabilities.sub_groups = Some(SubGroupDialect::Amd);
            profile.workarounds.serialise_groups = false;
        });
        let mut words = queue.buffer(&Vec::from_iter(0..64)).unwrap();
        queue.parallel_for(NdRange::new(64, 64), swap_pairs(&mut words)).unwrap();
        assert_eq!(words.to_vec().unwrap(), Vec::from_iter((0..64).map(|i| i ^ 1)));
    });
    let warnings = warnings_of(&scenario);
    assert!(matches!(&warnings[..], [only] if only.contains("sub-groups will use plainer code")), "{warnings:?}");
}

/// Each item keeps some variables across the barrier.
#[kernel]
fn sum_sixteen_words(it: NdItem, words: &mut [u32]) {
    let first = 16 * it.global_id(0);
    let (mut a, mut b) = (0u64, 0u64);
    for offset in 0..16 {
        (a, b) = (b, a + u64::from(words[first + offset]));
    }
    it.barrier();
    words[first] = (a + b) as u32;
}

#[test]
fn barriers_that_cannot_be_kept_from_the_driver_get_a_warning() {
    let scenario = Scenario::new(|| {
        let queue = queue_with(|profile| {
            profile.workarounds.serialise_groups = true;
            profile.workarounds.probe_rewrites = false;
            profile.capabilities.private_memory = PrivateMemory::PerGroup(4 << 10);
        });
        let mut words = queue.filled(16 * 256, 1).unwrap();
        queue.parallel_for(NdRange::new(8, 8), sum_sixteen_words(&mut words)).unwrap();
        eprintln!("warning: none so far");
        queue.parallel_for(NdRange::new(256, 256), sum_sixteen_words(&mut words)).unwrap();
        assert_eq!(words.get(16 * 255).unwrap(), 16);
    });
    let warnings = warnings_of(&scenario);
    let [first, second] = &warnings[..] else { panic!("{warnings:?}") };
    assert_eq!(first, "warning: none so far");
    assert!(second.contains("`sum_sixteen_words` may give wrong results") && second.contains("barriers"), "{second}");
}
