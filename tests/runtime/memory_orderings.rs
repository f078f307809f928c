//! Atomics that acquire and release, and fences. No kernel here waits for another item, so none can hang a GPU.

use crate::support::*;
use cl_runtime::prelude::*;
use std::sync::atomic::Ordering::{self, AcqRel, Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::fence;

/// The item that arrives last adds up what all the others have stored.
#[kernel]
fn last_one_sums(it: Item, salt: u32, arrived: &Atomic<u32>, parts: &mut [u32], sum: &mut u32) {
    let i = it.global_id(0);
    parts[i] = salt + i as u32;
    if arrived.fetch_add(1, AcqRel) as usize + 1 == parts.len() {
        *sum = parts.iter().fold(0, |sum, part| sum.wrapping_add(*part));
    }
}

/// An item that sees its partner's flag must also see the message. It counts 1 if it does, and 2 if it does not.
#[kernel]
fn pass_messages(it: Item, message: u32, flags: &[Atomic<u32>], messages: &mut [u32], seen: &mut [u32]) {
    let (i, partner) = (it.global_id(0), it.global_size(0) - 1 - it.global_id(0));
    let early = messages[i];
    messages[i] = message + early;
    fence(Release);
    flags[i].store(1, Relaxed);
    if flags[partner].load(Acquire) == 1 {
        seen[i] = if messages[partner] == message { 1 } else { 2 };
    }
}

/// Of two partners, at least one sees the other's flag.
#[kernel]
fn raise_flags(it: Item, flags: &[Atomic<u32>], seen: &mut [u32]) {
    let (i, partner) = (it.global_id(0), it.global_size(0) - 1 - it.global_id(0));
    flags[i].store(1, SeqCst);
    seen[i] = flags[partner].load(SeqCst);
}

#[test]
fn orderings_hold_among_all_items_or_are_refused() {
    let queue = queue();
    let zeros = |len| queue.zeroed::<u32>(len).unwrap();
    if !queue.device().has(Aspect::AtomicOrderings) {
        let launch = queue.parallel_for(2, raise_flags(&mut zeros(2), &mut zeros(2)));
        refused(launch, &["`raise_flags`", "an ordering other than `Relaxed`"]);
        return;
    }
    for (salt, len) in (1..).zip([2, 70, 1000, 1 << 17, 1 << 17]) {
        let mut sum = zeros(1);
        queue.parallel_for(len, last_one_sums(salt, &mut zeros(1), &mut zeros(len), &mut sum)).unwrap();
        assert_eq!(sum.get(0).unwrap(), (salt..).take(len).fold(0, u32::wrapping_add));

        let mut seen = zeros(len);
        queue.parallel_for(len, pass_messages(salt, &mut zeros(len), &mut zeros(len), &mut seen)).unwrap();
        assert!(!seen.to_vec().unwrap().contains(&2));

        queue.parallel_for(len, raise_flags(&mut zeros(len), &mut seen)).unwrap();
        let seen = seen.to_vec().unwrap();
        assert!(seen.iter().zip(seen.iter().rev()).all(|(a, b)| a + b > 0));
    }
}

#[test]
fn a_device_without_fences_refuses_only_kernels_that_need_them() {
    let device = opencl_device().with_profile(|profile| profile.capabilities.fences = None);
    let queue = Queue::builder().device(&device).build().unwrap();
    let mut counts = queue.zeroed::<u32>(1).unwrap();
    queue.parallel_for(3, lambda!(|_| _ = counts[0].fetch_update(Relaxed, Relaxed, |old| Some(old + 2)))).unwrap();
    let releasing = queue.parallel_for(3, lambda!(|_| _ = counts[0].fetch_add(1, Release)));
    refused(releasing, &["an ordering other than `Relaxed`", "this device lacks", "memory_orderings.rs"]);
    assert_eq!(counts.get(0).unwrap(), 6);
}

#[kernel]
fn misuse<const CASE: u32>(_: Item, cell: &Atomic<u32>) {
    match CASE {
        0 => _ = cell.load(Release),
        1 => cell.store(1, Ordering::Acquire),
        2 => _ = cell.compare_exchange(0, 1, Relaxed, AcqRel),
        _ => fence(std::convert::identity(Relaxed)),
    }
}

#[test]
fn orderings_that_std_refuses_are_faults_with_its_words() {
    let queue = queue();
    let cell = || queue.zeroed(1).unwrap();
    let launches = [
        (queue.parallel_for(1, misuse::<0>(&mut cell())), "a release load"),
        (queue.parallel_for(1, misuse::<1>(&mut cell())), "an acquire store"),
        (queue.parallel_for(1, misuse::<2>(&mut cell())), "an acquire-release failure ordering"),
        (queue.parallel_for(1, misuse::<3>(&mut cell())), "a relaxed fence"),
    ];
    for (launch, what) in launches {
        refused(launch.unwrap().wait(), &[&format!("there is no such thing as {what}")]);
    }
}
