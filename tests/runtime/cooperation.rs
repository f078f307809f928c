//! Atomics, reductions, and the operations of groups and sub-groups.

use crate::support::{queue, refused};
use cl_runtime::prelude::*;
use cl_runtime::reduce::{Max, Sum};
use std::sync::atomic::Ordering::{self, Relaxed};

#[kernel]
fn histogram(it: NdItem, values: &[u8], counts: &[Atomic<u32>], own: Local<[Atomic<u32>; 4]>) {
    let lane = it.local_id(0);
    if lane < 4 {
        own[lane].store(0, Relaxed);
    }
    it.barrier();
    own[values[it.global_id(0)] as usize].fetch_add(1, Relaxed);
    it.barrier();
    if lane < 4 {
        counts[lane].fetch_add(own[lane].load(Relaxed), Relaxed);
    }
}

#[test]
fn local_and_global_atomics_count_every_value() {
    let queue = queue();
    let values: Vec<u8> = (0..192u32).map(|i| (i * i % 7 % 4) as u8).collect();
    let (on_device, mut counts) = (queue.buffer(&values).unwrap(), queue.zeroed(4).unwrap());
    queue.parallel_for(NdRange::new(192, 64), histogram(&on_device, &mut counts)).unwrap();
    let expected = [0, 1, 2, 3].map(|bin| values.iter().filter(|value| **value == bin).count() as u32);
    assert_eq!(counts.to_vec().unwrap(), expected);
}

#[kernel]
fn hammer(it: Item, wide: &[Atomic<i64>], single: &[Atomic<f32>], double: &Atomic<f64>, winners: &Atomic<u32>) {
    let i = it.global_id(0) as i64;
    wide[0].fetch_sub(i << 33, Relaxed);
    wide[1].fetch_min(-i, Relaxed);
    wide[2].fetch_or(1 << (i % 64), Relaxed);
    let _ = wide[3].fetch_update(Relaxed, Relaxed, |old| (old < 7).then_some(old + 1));
    if wide[4].compare_exchange(0, i + 1, Relaxed, Relaxed).is_ok() {
        winners.fetch_add(1, Relaxed);
    }
    single[0].fetch_add(0.5, Relaxed);
    single[1].fetch_max(i as f32, Relaxed);
    single[2].fetch_add(f32::from_bits(1), Relaxed);
    double.fetch_sub(0.25, Relaxed);
}

#[test]
fn atomics_work_on_wide_integers_and_floats() {
    let queue = queue();
    let (mut wide, mut single) = (queue.zeroed(5).unwrap(), queue.zeroed(3).unwrap());
    let (mut double, mut winners) = (queue.zeroed(1).unwrap(), queue.zeroed(1).unwrap());
    queue.parallel_for(100, hammer(&mut wide, &mut single, &mut double, &mut winners)).unwrap();
    assert_eq!(wide.to_vec().unwrap()[..4], [-4950 << 33, -99, -1, 7]);
    assert_eq!(single.to_vec().unwrap(), [50.0, 99.0, f32::from_bits(100)]);
    assert_eq!((double.get(0).unwrap(), winners.get(0).unwrap()), (-25.0, 1));
}

#[test]
fn a_lambda_sees_atomics() {
    let queue = queue();
    let (mut count, mut claimed) = (queue.zeroed::<usize>(1).unwrap(), queue.zeroed::<usize>(100).unwrap());
    let claim = lambda!(|it| {
        let mut at = count[0].load(Relaxed);
        while let Err(now) = count[0].compare_exchange_weak(at, at + 1, Relaxed, Ordering::Relaxed) {
            at = now;
        }
        claimed[at] = it.global_id(0);
    });
    queue.parallel_for(100, claim).unwrap();
    let mut owners = claimed.to_vec().unwrap();
    owners.sort_unstable();
    assert_eq!((count.get(0).unwrap(), owners), (100, (0..100).collect()));
}

#[kernel]
fn row_sums<T: DeviceFloat>(it: Item, values: &[T], mut total: Reducer<T, Sum>) {
    total.combine(values[2 * it.global_id(0)..][..2].iter().sum());
}

#[test]
fn a_generic_float_can_be_reduced_summed_by_reference_and_printed() {
    fn total<T: DeviceFloat>(values: &[T]) -> String {
        let queue = queue();
        let (on_device, mut total) = (queue.buffer(values).unwrap(), queue.zeroed(1).unwrap());
        queue.parallel_for(values.len() / 2, row_sums(&on_device, &mut total)).unwrap();
        format!("{} {:e}", total.get(0).unwrap(), values.iter().sum::<T>())
    }
    assert_eq!(total(&[1.0f32, 2.0, 4.0, 8.5]), "15.5 1.55e1");
}

#[kernel]
fn double_and_measure(it: Item, values: &mut [f32], mut norm: Reducer<f32, Sum>, mut last: Reducer<u32, Max>) {
    let i = it.global_id(0);
    if values[i] < 0.0 {
        return;
    }
    values[i] *= 2.0;
    norm.combine(values[i] * values[i]);
    last.combine(i as u32);
}

#[test]
fn one_kernel_updates_a_vector_and_sums_its_norm() {
    let queue = queue();
    for n in [1, 1009] {
        let start: Vec<f32> = (0..n).map(|i| [1.0, -1.0, 3.0][i % 3]).collect();
        let mut values = queue.buffer(&start).unwrap();
        let (mut norm, mut last) = (queue.buffer(&[0.5]).unwrap(), queue.zeroed(1).unwrap());
        queue.parallel_for(n, double_and_measure(&mut values, &mut norm, &mut last)).unwrap();
        let expected: f32 = start.iter().filter(|value| **value > 0.0).map(|value| 4.0 * value * value).sum();
        assert_eq!((norm.get(0).unwrap(), last.get(0).unwrap()), (expected + 0.5, n as u32 - 1));
    }
}

/// `x -> a * x + b`. Composing such maps is associative, and shows any change of order.
type Map = (u64, u32);

#[device]
fn compose((a, b): Map, (c, d): Map) -> Map {
    (a.wrapping_mul(c), b.wrapping_mul(c as u32).wrapping_add(d))
}

#[kernel]
fn folds(it: NdItem, maps: &[Map], out: &mut [[Map; 5]]) {
    let i = it.global_id(0);
    let own = maps[i];
    out[i] = [
        it.group_reduce(own, compose),
        it.group_inclusive_scan(own, compose),
        it.group_exclusive_scan(own, (3, 1), compose),
        it.sub_group_reduce(own, compose),
        it.sub_group_inclusive_scan(own, compose),
    ];
}

#[test]
fn reductions_and_scans_keep_the_order_of_the_items() {
    let (queue, group) = (queue(), 70);
    let maps: Vec<Map> = (0..2 * group).map(|_| (fastrand::u64(..) | 1, fastrand::u32(..))).collect();
    let (on_device, mut out) = (queue.buffer(&maps).unwrap(), queue.zeroed(maps.len()).unwrap());
    queue.parallel_for(NdRange::new(maps.len(), group), folds(&on_device, &mut out)).unwrap();
    let fold = |first, range: std::ops::Range<usize>| maps[range].iter().copied().fold(first, compose);
    for (i, found) in out.to_vec().unwrap().into_iter().enumerate() {
        let (start, sub_start) = (i - i % group, i - i % group % 32);
        let (end, sub_end) = (start + group, (sub_start + 32).min(start + group));
        let ranges = [
            ((1, 0), start..end),
            ((1, 0), start..i + 1),
            ((3, 1), start..i),
            ((1, 0), sub_start..sub_end),
            ((1, 0), sub_start..i + 1),
        ];
        assert_eq!(found, ranges.map(|(first, range)| fold(first, range)), "item {i}");
    }
}

#[kernel]
fn gossip(it: NdItem, quitter: usize, out: &mut [(usize, f32, u32, bool, bool)]) {
    let me = it.local_linear_id();
    if me == quitter {
        return;
    }
    let neighbour = (it.lane() + 1) % it.sub_group_size();
    out[it.global_id(0) + 8 * it.global_id(1)] = (
        it.group_broadcast(me, 37),
        it.sub_group_shuffle(me as f32, neighbour),
        it.sub_group_ballot(me.is_multiple_of(3)),
        it.group_any(me == 39),
        it.group_all(me < 39),
    );
}

#[test]
fn items_exchange_values_and_votes() {
    let queue = queue();
    let mut out = queue.filled(40, Default::default()).unwrap();
    queue.parallel_for(NdRange::new([8, 5], [8, 5]), gossip(99, &mut out)).unwrap();
    let expected = |me: usize| match me {
        ..32 => (37, ((me + 1) % 32) as f32, 0x4924_9249, true, false),
        _ => (37, (32 + (me + 1) % 8) as f32, 0b1001_0010, true, false),
    };
    assert_eq!(out.to_vec().unwrap(), (0..40).map(expected).collect::<Vec<_>>());
    let launched = queue.parallel_for(NdRange::new([8, 5], [8, 5]), gossip(7, &mut out));
    refused(launched.and_then(|event| event.wait()), &["only some work-items", "cooperation.rs"]);
}

/// Each item finds its equals by a narrow and by a wide value, and reads what the next lane has written.
#[kernel]
fn find_equals(it: NdItem, values: &[i64], out: &mut [[u32; 3]], mut notes: Local<[u32; 70]>) {
    let me = it.local_id(0);
    notes[me] = me as u32;
    it.sub_group_barrier();
    let next = notes[me - it.lane() + (it.lane() + 1) % it.sub_group_size()];
    out[me] = [it.sub_group_match(values[me] as i8), it.sub_group_match(values[me]), next];
}

#[test]
fn lanes_find_their_equals_and_see_each_others_writes() {
    let values: Vec<i64> = (0..70).map(|_| [0, -1, 128, 1 << 8, 1 << 40, i64::MIN][fastrand::usize(..6)]).collect();
    let mut expected = Vec::new();
    for (index, lanes) in values.chunks(32).enumerate() {
        for (lane, own) in lanes.iter().enumerate() {
            let equals =
                |mask: i64| lanes.iter().rfold(0, |bits, other| bits << 1 | u32::from((own ^ other) & mask == 0));
            expected.push([equals(0xFF), equals(-1), (32 * index + (lane + 1) % lanes.len()) as u32]);
        }
    }
    let queue = queue();
    let (on_device, mut out) = (queue.buffer(&values).unwrap(), queue.zeroed(70).unwrap());
    queue.parallel_for(NdRange::new(70, 70), find_equals(&on_device, &mut out)).unwrap();
    assert_eq!(out.to_vec().unwrap(), expected);
}
