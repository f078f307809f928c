//! Warnings of drivers' faults that have no workaround.

use crate::support::*;
use cl_codegen::{DeviceProfile, PrivateMemory};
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
