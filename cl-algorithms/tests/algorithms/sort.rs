use crate::support::{queues, refused};
use cl_algorithms::{SortKey, sort, sort_by, sort_by_key, sort_pairs};
use cl_runtime::prelude::*;
use std::cmp::Ordering;

/// The longest comes first, since its programs also serve the others.
const LENGTHS: [usize; 7] = [20_011, 8192, 4097, 257, 2, 1, 0];

fn random<T>(len: usize, from_bits: impl Fn(u64) -> T) -> Vec<T> {
    (0..len).map(|_| from_bits(fastrand::u64(..))).collect()
}

#[track_caller]
fn check<T: SortKey>(queue: &Queue, mut values: Vec<T>, compare: fn(&T, &T) -> Ordering) {
    let mut buffer = queue.buffer(&values).unwrap();
    sort(queue, &mut buffer).unwrap();
    values.sort_by(compare);
    let wrong = buffer.to_vec().unwrap().iter().zip(&values).position(|(a, b)| compare(a, b).is_ne());
    assert_eq!(wrong, None, "of {} on {queue:?}", values.len());
}

#[test]
fn floats_sort_in_total_order() {
    let special = [0.0, -0.0, f32::NAN, -f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::from_bits(1), f32::MIN];
    let any = |bits: u64| special.get((bits >> 59) as usize).copied().unwrap_or(f32::from_bits(bits as u32));
    for queue in queues() {
        for len in LENGTHS {
            check(&queue, random(len, any), f32::total_cmp);
        }
        check(&queue, vec![1.5; 9001], f32::total_cmp);
        check(&queue, (0..9001).rev().map(|i| i as f32).collect(), f32::total_cmp);
    }
}

#[test]
fn every_type_of_key_sorts_as_in_std() {
    let queue = Queue::host();
    macro_rules! integers {
        ($($ty:ty),*) => { $(check(&queue, random(1009, |bits| bits as $ty), Ord::cmp);)* };
    }
    integers!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);
    check(&queue, random(1009, f64::from_bits), f64::total_cmp);
    check(&queue, random(1009, |bits| bits & 1 == 1), Ord::cmp);
    check(&queue, random(1009, |_| fastrand::char(..)), Ord::cmp);
}

/// Not `Plain`, and too large to go through a GPU's local memory.
#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
struct Particle {
    cell: i8,
    charge: Option<f32>,
    history: [u32; 67],
}

fn particles(len: usize) -> Vec<Particle> {
    random(len, |bits| Particle {
        cell: bits as i8,
        charge: (bits & 256 == 0).then_some((bits >> 60) as f32),
        history: std::array::from_fn(|at| (bits >> 32) as u32 ^ at as u32),
    })
}

#[test]
fn structs_sort_stably_in_a_part_of_a_buffer() {
    for (queue, len) in queues().iter().flat_map(|queue| LENGTHS.map(|len| (queue, len))) {
        let (mut expected, mask) = (particles(len + 5), -4i8);
        let mut buffer = queue.buffer(&expected).unwrap();

        let key = closure!(|p: Particle| p.cell & mask);
        sort_by_key(queue, &mut buffer.slice_mut(3..len + 3).unwrap(), key).unwrap();
        expected[3..len + 3].sort_by_key(|p| key.to_host()(*p));
        assert!(buffer.to_vec().unwrap() == expected, "{len} by key on {queue:?}");

        let compare = closure!(|a: Particle, b: Particle| b.charge.partial_cmp(&a.charge).unwrap());
        sort_by(queue, &mut buffer.slice_mut(1..len + 1).unwrap(), compare).unwrap();
        expected[1..len + 1].sort_by(|a, b| compare.to_host()(*a, *b));
        assert!(buffer.to_vec().unwrap() == expected, "{len} by comparison on {queue:?}");
    }
}

#[test]
fn values_follow_their_keys() {
    for queue in queues() {
        for len in LENGTHS {
            let keys = random(len, |bits| bits as i64 >> 56 << 33);
            let mut order: Vec<u32> = (0..len as u32).collect();
            let (mut device_keys, mut values) = (queue.buffer(&keys).unwrap(), queue.buffer(&order).unwrap());
            sort_pairs(&queue, &mut device_keys, &mut values).unwrap();
            order.sort_by_key(|index| keys[*index as usize]);
            assert!(device_keys.to_vec().unwrap().into_iter().eq(order.iter().map(|index| keys[*index as usize])));
            assert!(values.to_vec().unwrap() == order, "{len} on {queue:?}");
        }
        let unequal = sort_pairs(&queue, &mut queue.zeroed::<i64>(3).unwrap(), &mut queue.zeroed::<u32>(4).unwrap());
        refused(unequal, &["sort_pairs", "`keys` has 3", "`values` has 4"]);
    }
}

#[test]
fn a_panic_in_a_closure_is_the_buffers_fault() {
    for queue in queues() {
        let values: Vec<u32> = (0..9001).map(|i| i * 7919 % 9001).collect();
        let mut buffer = queue.buffer(&values).unwrap();
        sort_by_key(&queue, &mut buffer, closure!(|x: u32| (50_000 / x) as u16)).unwrap();
        refused(buffer.to_vec(), &["divide by zero", "sort.rs"]);

        let mut buffer = queue.buffer(&values).unwrap();
        sort_by(&queue, &mut buffer, closure!(|a: u32, b: u32| (50_000 / a).cmp(&(50_000 / b)))).unwrap();
        refused(buffer.to_vec(), &["divide by zero", "sort.rs"]);

        // The scratch memory of those sorts carries no mark into the next.
        check(&queue, random(9001, |bits| bits as f32), f32::total_cmp);
    }
}

const HUGE: usize = (1 << 32) + 4099;

/// Sorts bytes of which all but one in 2^21 are 7, so that one digit's count passes 2^32.
fn check_huge(sort: impl Fn(&Queue, &mut Slice<u8>) -> cl_runtime::Result<()>) {
    let queue = Queue::new().unwrap();
    let mut values = queue.scratch::<u8>(HUGE).unwrap();
    let byte = closure!(|i: usize| if i.is_multiple_of(1 << 21) { (i >> 21) as u8 } else { 7 });
    queue.parallel_for(HUGE, fill(byte, &mut values)).unwrap();
    sort(&queue, &mut values).unwrap();

    let mut rare: Vec<u8> = (0..HUGE).step_by(1 << 21).map(byte.to_host()).collect();
    rare.sort();
    let (low, high) = rare.split_at(rare.partition_point(|value| *value < 7));
    assert_eq!(values.slice(..low.len()).unwrap().to_vec().unwrap(), low);
    assert_eq!(values.slice(HUGE - high.len()..).unwrap().to_vec().unwrap(), high);
    let middle = values.slice(low.len()..HUGE - high.len()).unwrap();
    queue.parallel_for(middle.len(), all_sevens(&middle)).unwrap().wait().unwrap();
}

#[kernel]
fn fill(it: Item, byte: impl Fn(usize) -> u8, values: &mut [u8]) {
    values[it.global_id(0)] = byte(it.global_id(0));
}

#[kernel]
fn all_sevens(it: Item, values: &[u8]) {
    assert_eq!(values[it.global_id(0)], 7);
}

#[test]
#[ignore = "needs 11 GiB"]
fn a_huge_radix_sort_counts_past_32_bits() {
    check_huge(sort);
}

#[test]
#[ignore = "needs 9 GiB"]
fn a_huge_merge_sort_counts_past_32_bits() {
    check_huge(|queue, values| sort_by(queue, values, closure!(|a: u8, b: u8| a.cmp(&b))));
}
