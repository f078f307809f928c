//! Asynchronous copies to local memory are complete when their barrier says so.

use crate::support::{fault_of, queue};
use cl_runtime::prelude::*;
use std::fmt::Debug;

const ITEMS: usize = 8;
const STEPS: usize = 5;

/// Each step's runs pass through one of three places, and each item takes the run that its neighbour has copied.
#[kernel]
fn pass_on<T: DeviceType, const RUN: usize, const AHEAD: usize>(
    it: NdItem,
    from: &[T],
    to: &mut [T],
    mut tile: Local<[T]>,
) {
    let (own, other) = (it.local_id(0), (it.local_id(0) + 1) % ITEMS);
    for step in 0..STEPS + 2 {
        if step < STEPS {
            tile.copy_async((step % 3 * ITEMS + own) * RUN, &from[(step * ITEMS + own) * RUN..][..RUN]);
        }
        if step >= 2 {
            let run = &tile[((step - 2) % 3 * ITEMS + other) * RUN..][..RUN];
            to[((step - 2) * ITEMS + other) * RUN..][..RUN].copy_from_slice(run);
        }
        it.barrier_except_copies::<AHEAD>();
    }
}

fn passed_on<T: DeviceType, const RUN: usize, const AHEAD: usize>(
    queue: &Queue,
    values: &[T],
    skipped: usize,
) -> Vec<T> {
    let (from, mut to) = (queue.buffer(values).unwrap(), queue.filled(STEPS * ITEMS * RUN, values[0]).unwrap());
    let from = from.slice(skipped..).unwrap();
    queue.parallel_for(NdRange::new(ITEMS, ITEMS), pass_on::<T, RUN, AHEAD>(&from, &mut to, 3 * ITEMS * RUN)).unwrap();
    to.to_vec().unwrap()
}

fn check<T: DeviceType + Debug + PartialEq, const RUN: usize>(make: fn(usize) -> T) {
    let values = Vec::from_iter((0..STEPS * ITEMS * RUN + 1).map(make));
    for (queue, skipped) in [(queue(), 0), (queue(), 1), (Queue::host(), 0)] {
        assert_eq!(passed_on::<T, RUN, 1>(&queue, &values, skipped), values[skipped..][..STEPS * ITEMS * RUN]);
    }
}

#[test]
fn runs_of_any_size_and_alignment_arrive() {
    check::<_, 4>(|i| i as f32);
    check::<_, 6>(|i| i as u16);
    check::<_, 3>(|i| i as u8);
    check::<_, 2>(|i| (i as f64, i % 3 == 0));
}

#[test]
fn the_host_shows_a_copy_that_is_read_too_early() {
    let values = Vec::from_iter(1..=STEPS * ITEMS);
    assert_ne!(passed_on::<_, 1, 2>(&Queue::host(), &values, 0), values);
}

#[kernel]
fn copy_and_leave(it: NdItem, at: usize, from: &[u32], to: &mut [u32], mut tile: Local<[u32; 4]>) {
    if it.local_id(0) == 0 {
        tile.copy_async(at, &from[..4]);
        return;
    }
    it.barrier();
    to[it.local_id(0)] = tile[it.local_id(0)];
}

#[test]
fn a_barrier_waits_for_the_copies_of_an_item_that_has_returned() {
    for queue in [queue(), Queue::host()] {
        let (from, mut to) = (queue.buffer(&[5, 6, 7, 8]).unwrap(), queue.zeroed(4).unwrap());
        queue.parallel_for(NdRange::new(4, 4), copy_and_leave(0, &from, &mut to)).unwrap();
        assert_eq!(to.to_vec().unwrap(), [0, 6, 7, 8]);
        queue.parallel_for(NdRange::new(4, 4), copy_and_leave(1, &from, &mut to)).unwrap();
        assert_eq!(
            fault_of(to.to_vec().unwrap_err()).message(),
            "range end index 4 out of range for slice of length 3"
        );
    }
}

#[kernel]
fn read_after_a_shuffle(it: NdItem, from: &[u32], to: &mut [u32], mut tile: Local<[u32; 4]>) {
    let own = it.local_id(0);
    tile[own] = 0;
    tile.copy_async(own, &from[own..][..1]);
    let first = it.sub_group_shuffle(own as u32, 0) + it.sub_group_reduce(0, |a, b| a + b);
    it.sub_group_barrier();
    to[own] = first + tile[own];
}

#[test]
fn sub_group_operations_complete_no_copy_on_the_host() {
    let queue = Queue::host();
    let (from, mut to) = (queue.buffer(&[5, 6, 7, 8]).unwrap(), queue.filled(4, 1).unwrap());
    queue.parallel_for(NdRange::new(4, 4), read_after_a_shuffle(&from, &mut to)).unwrap();
    assert_eq!(to.to_vec().unwrap(), [0; 4]);
}
