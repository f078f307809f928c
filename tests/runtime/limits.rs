//! What is too large for a device is an error, and the queue goes on working.

use crate::kernels::*;
use crate::support::*;
use cl_runtime::prelude::*;
use cl_runtime::{Error, Resource};
use std::fmt::Debug;

#[track_caller]
fn exceeds<T: Debug>(result: Result<T, Error>) -> Resource {
    match result {
        Err(Error::TooLarge { resource, needed, limit, .. }) if needed > limit => resource,
        other => panic!("expected something too large, but got {other:?}"),
    }
}

#[test]
fn oversized_buffers_are_refused() {
    let queue = queue();
    let most = queue.device().max_allocation() as usize;
    assert_eq!(exceeds(queue.zeroed::<u8>(most + 1)), Resource::Allocation);
    assert_eq!(exceeds(queue.filled(most / 8 + 1, 1.0f64)), Resource::Allocation);
    // The byte counts wrap to 0 and to 8.
    assert_eq!(exceeds(queue.zeroed::<u64>(1 << 61)), Resource::Allocation);
    assert_eq!(exceeds(queue.filled((1 << 61) + 1, Some(0u32))), Resource::Allocation);
    assert_eq!(queue.filled(usize::MAX, [0u8; 0]).unwrap().len(), usize::MAX);
}

#[kernel]
fn idle(_it: Item) {}

#[kernel]
fn idle_in_groups(_it: NdItem) {}

#[test]
fn oversized_ranges_are_refused() {
    let queue = queue();
    assert_eq!(exceeds(queue.parallel_for(usize::MAX, idle())), Resource::WorkItems);
    assert_eq!(exceeds(queue.parallel_for([1 << 32, 1 << 32], idle())), Resource::WorkItems);
    assert_eq!(exceeds(opencl_queue().parallel_for(1 << 60, idle())), Resource::Groups);
    assert_eq!(exceeds(opencl_queue().parallel_for(NdRange::new(1 << 33, 1), idle_in_groups())), Resource::Groups);
}

#[test]
fn oversized_groups_are_refused() {
    let queue = queue();
    let most = queue.device().max_group_size();
    for local in [[most + 1, 1, 1], [most, 2, 1], [1 << 20, 1 << 20, 1 << 20]] {
        assert_eq!(exceeds(queue.parallel_for(NdRange::new(local, local), idle_in_groups())), Resource::GroupSize);
    }
    queue.parallel_for(NdRange::new(most, most), idle_in_groups()).unwrap().wait().unwrap();
}

#[kernel]
fn fixed_local<const N: usize>(it: NdItem, out: &mut [u32], mut tile: Local<[u32; N]>) {
    tile[out[0] as usize] = 5;
    it.barrier();
    out[0] = tile[0];
}

#[test]
fn too_much_local_memory_is_refused() {
    let queue = queue();
    let mut out = queue.zeroed(1).unwrap();
    let one = NdRange::new(1, 1);
    assert_eq!(exceeds(queue.parallel_for(one, fixed_local::<{ 1 << 24 }>(&mut out))), Resource::LocalMemory);
    queue.parallel_for(one, fixed_local::<4096>(&mut out)).unwrap();
    assert_eq!(out.get(0).unwrap(), 5);
}

#[device]
fn through_an_array<const N: usize>(index: usize) -> u32 {
    let mut array = [1u32; N];
    array[index] = 2;
    array[0] + array[N - 1 - index]
}

#[kernel]
fn private<const N: usize>(it: Item, out: &mut [u32]) {
    let i = it.global_id(0);
    out[i] = through_an_array::<N>(out[i] as usize);
}

#[kernel]
fn private_in_groups<const N: usize>(it: NdItem, out: &mut [u32]) {
    let i = it.global_id(0);
    let mut array = [1u32; N];
    array[out[i] as usize] = 2;
    it.barrier();
    out[i] = array[0] + array[N - 1 - out[i] as usize];
}

#[test]
fn too_much_private_memory_is_refused() {
    let queue = queue();
    let mut out = queue.zeroed(1).unwrap();
    assert_eq!(exceeds(queue.parallel_for(1, private::<{ 1 << 26 }>(&mut out))), Resource::PrivateMemory);
    queue.parallel_for(1, add(1, &mut out)).unwrap();
    assert_eq!(out.get(0).unwrap(), 1);
}

#[test]
fn large_private_arrays_run_or_are_refused() {
    Scenario::new(|| {
        let queue = queue();
        let mut out = queue.zeroed(8192).unwrap();
        queue.parallel_for(8192, private::<16_384>(&mut out)).unwrap();
        assert_eq!(out.to_vec().unwrap(), [3; 8192]);
        for size in [1, 32, 256] {
            let mut out = queue.zeroed(size).unwrap();
            match queue.parallel_for(NdRange::new(size, size), private_in_groups::<16_384>(&mut out)) {
                Ok(_) => assert_eq!(out.to_vec().unwrap(), vec![3; size]),
                // Intel's runtime counts the arrays itself, and lowers the kernel's limit on groups.
                refusal => {
                    assert!(matches!(exceeds(refusal), Resource::GroupPrivateMemory | Resource::GroupSize) && size > 1);
                }
            }
        }
    })
    .run(on_a_real_driver);
}

#[test]
fn the_host_executor_does_not_need_the_callers_stack() {
    let on_a_small_stack = std::thread::Builder::new().stack_size(400 << 10).spawn(|| {
        let queue = Queue::host();
        let mut out = queue.zeroed(2).unwrap();
        queue.parallel_for(2, private::<500_000>(&mut out)).unwrap();
        out.to_vec().unwrap()
    });
    assert_eq!(on_a_small_stack.unwrap().join().unwrap(), [3, 3]);
}

#[kernel]
fn sized_local(it: NdItem, out: &mut [u32], mut first: Local<[u32]>, mut second: Local<[u32]>) {
    let (a, b) = (first.len(), second.len());
    if a > 0 && b > 0 {
        first[a - 1] = 1;
        second[b - 1] = 2;
    }
    it.barrier();
    out[0] = if a > 0 && b > 0 { first[a - 1] + second[b - 1] } else { 0 };
}

#[test]
fn local_memory_sized_at_launch_is_limited_in_total() {
    let queue = queue();
    let mut out = queue.filled(1, 9).unwrap();
    let half = queue.device().local_memory() as usize / 8;
    let mut launch = |first, second| {
        queue.parallel_for(NdRange::new(1, 1), sized_local(&mut out, first, second))?;
        out.get(0)
    };
    assert_eq!(exceeds(launch(half, half + 1)), Resource::LocalMemory);
    assert_eq!(exceeds(launch(1 << 62, 1)), Resource::LocalMemory);
    assert_eq!(launch(0, 0).unwrap(), 0);
    // A driver may keep a little for itself.
    assert_eq!(launch(half, half - 64).unwrap(), 3);
}

const fn multiples<const N: usize>(factor: u32) -> [u32; N] {
    let mut table = [0; N];
    let mut index = 0;
    while index < N {
        table[index] = index as u32 * factor;
        index += 1;
    }
    table
}

/// Only the first of these fits in 64 KiB of constant memory.
#[allow(clippy::large_const_arrays)]
const SMALL_TABLE: [u32; 10_000] = multiples(1);
#[allow(clippy::large_const_arrays)]
const SECOND_TABLE: [[u32; 5000]; 2] = [multiples(2), multiples(3)];
#[allow(clippy::large_const_arrays)]
const LARGE_TABLE: [u32; 30_000] = multiples(5);

#[kernel]
fn look_up(it: Item, out: &mut [[u32; 3]]) {
    let i = it.global_id(0);
    out[i] = [SMALL_TABLE[9990 + i], SECOND_TABLE[i % 2][4990 + i], LARGE_TABLE[29_990 + i]];
}

#[test]
fn tables_may_outgrow_constant_memory() {
    assert_eq!(look_up::source().unwrap().matches("\nconstant ").count(), 1);
    let device = opencl_device().with_profile(|profile| profile.capabilities.max_constant_bytes = 64 << 10);
    let queue = Queue::builder().device(&device).build().unwrap();
    let mut out = queue.zeroed(2).unwrap();
    queue.parallel_for(2, look_up(&mut out)).unwrap();
    assert_eq!(out.to_vec().unwrap(), [[9990, 9980, 149_950], [9991, 14_973, 149_955]]);
}

#[derive(Clone, Copy, DeviceType)]
struct Four<T>(T, T, T, T);

#[device]
fn each_of_four<T>(Four(a, b, c, d): Four<T>, digest: impl Fn(T) -> u64) -> u64 {
    digest(a) ^ digest(b).wrapping_mul(3) ^ digest(c).wrapping_mul(5) ^ digest(d).wrapping_mul(7)
}

#[kernel]
fn keeps_256_words(it: NdItem, words: &mut [Four<Four<Four<Four<u64>>>>], out: &mut [u64]) {
    let kept = words[it.global_id(0)];
    it.barrier();
    out[it.global_id(0)] =
        1 + each_of_four(kept, |a| each_of_four(a, |b| each_of_four(b, |c| each_of_four(c, |word| word))));
}

#[test]
fn variables_across_a_barrier_count_as_private_memory() {
    let device = opencl_device().with_profile(|profile| {
        profile.capabilities.private_memory = cl_codegen::PrivateMemory::PerGroup(64 << 10);
    });
    let queue = Queue::builder().device(&device).build().unwrap();
    let (mut words, mut out) = (queue.zeroed(64).unwrap(), queue.zeroed(64).unwrap());
    let refusal = queue.parallel_for(NdRange::new(64, 64), keeps_256_words(&mut words, &mut out));
    assert_eq!(exceeds(refusal), Resource::GroupPrivateMemory);
    queue.parallel_for(NdRange::new(64, 16), keeps_256_words(&mut words, &mut out)).unwrap();
    assert_eq!(out.to_vec().unwrap(), [1; 64]);
}
