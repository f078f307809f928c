//! A kernel that ends on the host ends on a device. The compiler's own tests show the same without the risk of a hang.

use crate::support::{fault_of, queue};
use cl_runtime::prelude::*;
use std::sync::atomic::Ordering::Relaxed;

#[kernel]
fn skim(it: Item, end: u8, values: &[f32], out: &mut [f32]) {
    let mut at = 0u8;
    let mut sum = 0.0;
    while at < end {
        assert!(at < 200, "{at} is too far");
        sum += values[usize::from(at)];
        at += 32;
    }
    out[it.global_id(0)] = sum;
}

#[test]
fn a_check_that_keeps_a_counter_from_wrapping_ends_its_loop() {
    let queue = queue();
    let values = queue.filled(256, 0.5).unwrap();
    let mut out = queue.zeroed(1).unwrap();
    queue.parallel_for(1, skim(200, &values, &mut out)).unwrap();
    assert_eq!(out.to_vec().unwrap(), [3.5]);
    queue.parallel_for(1, skim(255, &values, &mut out)).unwrap();
    assert_eq!(fault_of(out.to_vec().unwrap_err()).message(), "224 is too far");
}

/// A GPU need not let a work-item go on while its neighbour spins.
fn queue_for_locks() -> Queue {
    Queue::builder().device(&Device::select(DeviceKind::Cpu).unwrap()).build().unwrap()
}

#[device]
fn sum_under_lock(lock: &Atomic<u32>, start: usize, count: usize, values: &[u32]) -> u32 {
    while lock.compare_exchange(0, 1, Relaxed, Relaxed).is_err() {}
    let mut sum = 0u32;
    for k in 0..count {
        sum = sum.wrapping_add(values[start + k]);
    }
    lock.store(0, Relaxed);
    sum
}

#[kernel]
fn locking_items(it: Item, count: usize, lock: &Atomic<u32>, values: &[u32], out: &mut [u32]) {
    out[it.global_id(0)] = sum_under_lock(lock, it.global_id(0), count, values);
}

#[kernel]
fn locking_groups(it: NdItem, count: usize, lock: &Atomic<u32>, values: &[u32], out: &mut [u32]) {
    out[it.global_id(0)] = sum_under_lock(lock, it.global_id(0), count, values);
}

#[test]
fn no_item_waits_for_a_lock_that_another_in_its_work_item_holds() {
    const ITEMS: usize = 2048;
    let queue = queue_for_locks();
    let values = queue.filled(ITEMS + 3, 2).unwrap();
    let mut lock = queue.zeroed(1).unwrap();
    let mut out = queue.zeroed(ITEMS).unwrap();
    queue.parallel_for(ITEMS, locking_items(3, &mut lock, &values, &mut out)).unwrap();
    assert_eq!(out.to_vec().unwrap(), [6; ITEMS]);
    queue.parallel_for(NdRange::new(ITEMS, 16), locking_groups(2, &mut lock, &values, &mut out)).unwrap();
    assert_eq!(out.to_vec().unwrap(), [4; ITEMS]);
}

#[kernel]
fn weigh_then_lock(it: Item, count: usize, lock: &Atomic<u32>, values: &[u32], out: &mut [u32]) {
    let i = it.global_id(0);
    let mut sum = 0u32;
    let mut weight = 1u32;
    for k in 0..count {
        sum = sum.wrapping_add(values[i + k].wrapping_mul(weight));
        weight = weight.wrapping_mul(3);
    }
    while lock.swap(1, Relaxed) != 0 {}
    sum = sum.wrapping_add(weight);
    weight = weight.wrapping_mul(3);
    lock.store(0, Relaxed);
    out[i] = sum.wrapping_add(weight);
}

#[test]
fn a_value_that_all_items_share_may_change_under_a_lock() {
    const ITEMS: usize = 2048;
    let queue = queue_for_locks();
    let values = queue.filled(ITEMS + 2, 1).unwrap();
    let mut lock = queue.zeroed(1).unwrap();
    let mut out = queue.zeroed(ITEMS).unwrap();
    queue.parallel_for(ITEMS, weigh_then_lock(2, &mut lock, &values, &mut out)).unwrap();
    assert_eq!(out.to_vec().unwrap(), [1 + 3 + 9 + 27; ITEMS]);
}

#[kernel]
fn leave_under_lock(it: NdItem, rounds: u32, last: u32, lock: &Atomic<u32>, total: &Atomic<u32>) {
    for round in 0..rounds {
        it.barrier();
        while lock.swap(1, Relaxed) != 0 {}
        if round == last {
            lock.store(0, Relaxed);
            break;
        }
        total.store(total.load(Relaxed) + 1, Relaxed);
        lock.store(0, Relaxed);
    }
    total.fetch_add(100, Relaxed);
}

#[kernel]
fn read_rounds_under_lock(it: NdItem, rounds: &[u32], at: &[u32], lock: &Atomic<u32>, totals: &[Atomic<u32>]) {
    let total = &totals[at[it.global_id(0)] as usize];
    while lock.swap(1, Relaxed) != 0 {}
    let rounds = rounds[0];
    total.store(total.load(Relaxed) + rounds, Relaxed);
    lock.store(0, Relaxed);
    for _ in 0..rounds {
        it.barrier();
    }
    total.fetch_add(100, Relaxed);
}

#[test]
fn what_steers_a_barrier_may_be_decided_under_a_lock() {
    let queue = queue_for_locks();
    let group = NdRange::new(4, 4);
    let mut lock = queue.zeroed(1).unwrap();
    let mut total = queue.zeroed(1).unwrap();
    queue.parallel_for(group, leave_under_lock(3, 2, &mut lock, &mut total)).unwrap();
    assert_eq!(total.get(0).unwrap(), 4 * 102);

    let rounds = queue.buffer(&[3]).unwrap();
    let at = queue.zeroed(4).unwrap();
    let mut total = queue.zeroed(1).unwrap();
    queue.parallel_for(group, read_rounds_under_lock(&rounds, &at, &mut lock, &mut total)).unwrap();
    assert_eq!(total.get(0).unwrap(), 4 * 103);
}
