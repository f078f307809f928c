use crate::support::*;
use cl_runtime::Error;
use cl_runtime::prelude::*;

#[kernel]
fn identify(it: NdItem, out: &mut [[usize; 6]]) {
    let i = (it.global_id(2) * it.global_size(1) + it.global_id(1)) * it.global_size(0) + it.global_id(0);
    out[i] = [it.local_id(0), it.local_id(1), it.local_id(2), it.group_id(0), it.group_id(1), it.group_id(2)];
}

#[test]
fn ids_follow_the_groups() {
    let queue = queue();
    let mut out = queue.zeroed(8 * 6 * 4).unwrap();
    queue.parallel_for(NdRange::new([8, 6, 4], [4, 3, 2]), identify(&mut out)).unwrap();
    for (i, ids) in out.to_vec().unwrap().into_iter().enumerate() {
        let [x, y, z] = [i % 8, i / 8 % 6, i / 48];
        assert_eq!(ids, [x % 4, y % 3, z % 2, x / 4, y / 3, z / 2]);
    }
}

#[kernel]
pub fn group_sums(it: NdItem, values: &[u32], sums: &mut [u32], mut tile: Local<[u32; 64]>) {
    let l = it.local_id(0);
    tile[l] = values[it.global_id(0)];
    let mut stride = it.local_size(0) / 2;
    while stride > 0 {
        it.barrier();
        if l < stride {
            let other = tile[l + stride];
            tile[l] += other;
        }
        stride /= 2;
    }
    if l == 0 {
        sums[it.group_id(0)] = tile[0];
    }
}

#[test]
fn a_tree_reduction_works_at_every_group_size() {
    let queue = queue();
    let host: Vec<u32> = (0..256).map(|i| i * i).collect();
    let values = queue.buffer(&host).unwrap();
    for size in [1, 8, 64] {
        let mut sums = queue.zeroed(256 / size).unwrap();
        queue.parallel_for(NdRange::new(256, size), group_sums(&values, &mut sums)).unwrap();
        assert_eq!(sums.to_vec().unwrap(), Vec::from_iter(host.chunks(size).map(|it| it.iter().sum::<u32>())));
    }
}

// An optimiser that takes `&mut` to be unique across a barrier gets these two wrong.

#[kernel]
fn broadcast(it: NdItem, out: &mut [u32], mut tile: Local<[u32; 1]>) {
    if it.local_id(0) == 0 {
        tile[0] = 2;
    }
    it.barrier();
    let before = tile[0];
    it.barrier();
    if it.local_id(0) == 3 {
        tile[0] = 8;
    }
    it.barrier();
    out[it.global_id(0)] = 10 * before + tile[0];
}

#[kernel]
fn exchange(it: NdItem, values: &mut [u32]) {
    let i = it.global_id(0);
    values[i] = i as u32;
    it.barrier();
    let neighbour = values[(i + 1) % 4];
    it.barrier();
    values[i] = neighbour;
    it.barrier();
    let neighbour = values[(i + 1) % 4];
    it.barrier();
    values[i] = neighbour;
}

#[test]
fn a_barrier_publishes_writes() {
    let queue = queue();
    let mut out = queue.zeroed(4).unwrap();
    queue.parallel_for(NdRange::new(4, 4), broadcast(&mut out)).unwrap();
    assert_eq!(out.to_vec().unwrap(), [28; 4]);
    queue.parallel_for(NdRange::new(4, 4), exchange(&mut out)).unwrap();
    assert_eq!(out.to_vec().unwrap(), [2, 3, 0, 1]);
}

#[test]
fn groups_must_divide_the_range() {
    let queue = queue();
    let (values, mut sums) = (queue.filled(12, 1).unwrap(), queue.zeroed(3).unwrap());
    for range in [NdRange::new(10, 4), NdRange::new(8, 0), NdRange::new(0, 0), NdRange::covering(usize::MAX, 4)] {
        let error = refused(queue.parallel_for(range, group_sums(&values, &mut sums)), &["NdRange::covering"]);
        assert!(matches!(error, Error::Indivisible { dimension: 0, .. }));
    }
    queue.parallel_for(NdRange::new(0, 4), group_sums(&values, &mut sums)).unwrap();
    queue.parallel_for(NdRange::covering(10, 4), group_sums(&values, &mut sums)).unwrap();
    assert_eq!(sums.to_vec().unwrap(), [4; 3]);
}

#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
#[repr(u8)]
enum Colour {
    Red = 5,
    Blue = 9,
}

#[kernel]
fn peek(it: NdItem, out: &mut [Colour], tile: Local<[Colour; 8]>) {
    out[it.global_id(0)] = tile[it.local_id(0)];
}

#[test]
fn fresh_local_memory_holds_valid_values() {
    let queue = queue();
    let mut out = queue.filled(8, Colour::Blue).unwrap();
    queue.parallel_for(NdRange::new(8, 8), peek(&mut out)).unwrap();
    for colour in out.to_vec().unwrap() {
        assert!([5, 9].contains(&std::hint::black_box(colour as u8)));
    }
}

#[kernel]
fn part_ways(it: NdItem, out: &mut [u32]) {
    if it.local_id(0) < 2 {
        it.barrier();
    } else {
        out[it.global_id(0)] = 1;
        it.barrier();
    }
}

#[test]
fn waiting_at_different_barriers_is_an_error() {
    let queue = queue();
    let mut out = queue.zeroed(4).unwrap();
    let launched = queue.parallel_for(NdRange::new(4, 4), part_ways(&mut out));
    refused(launched.and_then(|event| event.wait()), &["barrier", "groups.rs"]);
}

#[kernel]
fn reverse_pairs(it: NdItem, pairs: &mut [Complex<u64>], mut order: Local<[u8]>, mut tile: Local<[Complex<u64>]>) {
    let l = it.local_id(0);
    (order[l], tile[l]) = (l as u8, pairs[l]);
    it.barrier();
    pairs[l] = tile[order[order.len() - 1 - l] as usize];
}

#[test]
fn wide_local_elements_are_aligned_after_narrow_ones() {
    let (queue, pair) = (queue(), |i| Complex::new(i, 10 + i));
    let mut pairs = queue.buffer(&[0, 1, 2].map(pair)).unwrap();
    queue.parallel_for(NdRange::new(3, 3), reverse_pairs(&mut pairs, 3, 3)).unwrap();
    assert_eq!(pairs.to_vec().unwrap(), [2, 1, 0].map(pair));
}
