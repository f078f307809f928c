//! Merges and searches of sorted arrays.

use crate::support::{queues, random, refused};
use cl_algorithms::{lower_bound, lower_bound_by, merge, merge_by};
use cl_runtime::prelude::*;

const LENGTH_PAIRS: [(usize, usize); 7] = [(0, 0), (0, 1), (1, 0), (1, 1), (31, 2), (257, 3001), (50_021, 20_011)];

fn sorted_floats(len: usize) -> Vec<f32> {
    let rare = [f32::NAN, -f32::NAN, 0.0, -0.0, f32::INFINITY];
    let mut values = random(len, || rare.get(fastrand::usize(..40)).copied().unwrap_or(fastrand::i8(..).into()));
    values.sort_by(f32::total_cmp);
    values
}

#[test]
fn merges_are_stable() {
    for (queue, (a_len, b_len)) in queues().iter().flat_map(|queue| LENGTH_PAIRS.map(|lens| (queue, lens))) {
        let mut sides = [a_len, b_len].map(|len| random(len, || (fastrand::i8(..), fastrand::u32(..))));
        sides.iter_mut().for_each(|side| side.sort_by_key(|pair| pair.0));
        let [a, b] = sides.each_ref().map(|side| queue.buffer(side).unwrap());
        let (mut found, mut expected) = (queue.scratch(a_len + b_len).unwrap(), sides.concat());
        merge_by(queue, &a, &b, &mut found, closure!(|a: (i8, u32), b: (i8, u32)| a.0.cmp(&b.0))).unwrap();
        expected.sort_by_key(|pair| pair.0);
        assert!(found.to_vec().unwrap() == expected, "{a_len} and {b_len} on {queue:?}");
    }
}

#[test]
fn numbers_have_the_order_of_the_sort() {
    for (queue, (a_len, b_len)) in queues().iter().flat_map(|queue| LENGTH_PAIRS.map(|lens| (queue, lens))) {
        let sides = [a_len, b_len].map(sorted_floats);
        let [a, b] = sides.each_ref().map(|side| queue.buffer(side).unwrap());
        let (mut merged, mut places) = (queue.scratch(a_len + b_len).unwrap(), queue.scratch(b_len).unwrap());
        merge(queue, &a, &b, &mut merged).unwrap();
        let mut expected = sides.concat();
        expected.sort_by(f32::total_cmp);
        assert!(merged.to_vec().unwrap().into_iter().map(f32::to_bits).eq(expected.into_iter().map(f32::to_bits)));
        lower_bound(queue, &a, &b, &mut places).unwrap();
        let place = |key| sides[0].partition_point(|element| element.total_cmp(key).is_lt());
        assert!(places.to_vec().unwrap().into_iter().eq(sides[1].iter().map(place)), "{a_len} on {queue:?}");
    }
}

#[test]
fn keys_may_be_signed_or_of_another_type() {
    for queue in queues() {
        let (sorted, mut places) = (queue.buffer(&[-128i8, -1, -1, 5]).unwrap(), queue.scratch(3).unwrap());
        lower_bound(&queue, &sorted, &queue.buffer(&[-1, 0, 127]).unwrap(), &mut places).unwrap();
        assert_eq!(places.to_vec().unwrap(), [1, 3, 4]);
        let compare = closure!(|element: i8, key: f32| f32::from(element).total_cmp(&key));
        lower_bound_by(&queue, &sorted, &queue.buffer(&[-500.0, -1.5, 4.5]).unwrap(), &mut places, compare).unwrap();
        assert_eq!(places.to_vec().unwrap(), [0, 1, 3]);
        refused(merge(&queue, &sorted, &sorted, &mut queue.scratch(7).unwrap()), &["`a` has 4", "`output` has 7"]);
    }
}
