//! Work-groups: local memory, barriers, and what happens when work-items go different ways.

use crate::support::{fault_of, queue};
use cl_runtime::prelude::*;

#[device]
fn tree_sum(it: NdItem, tile: &mut Local<[u32]>, value: u32) -> u32 {
    let lane = it.local_id(0);
    tile[lane] = value;
    let mut stride = it.local_size(0) / 2;
    while stride > 0 {
        it.barrier();
        if lane < stride {
            tile[lane] += tile[lane + stride];
        }
        stride /= 2;
    }
    it.barrier();
    tile[0]
}

#[kernel]
fn gathered_sums(it: NdItem, from: &[u32], values: &[u32], sums: &mut [u32], mut tile: Local<[u32; 8]>) {
    let value = values[from[it.global_id(0)] as usize];
    let sum = tree_sum(it, &mut tile, value);
    if it.local_id(0) == 0 {
        sums[it.group_id(0)] = sum;
    }
}

#[test]
fn a_helper_reduces_through_local_memory() {
    let queue = queue();
    let numbers: Vec<u32> = (0..16).collect();
    let (from, values, mut sums) =
        (queue.buffer(&numbers).unwrap(), queue.buffer(&numbers).unwrap(), queue.zeroed(2).unwrap());
    queue.parallel_for(NdRange::new(16, 8), gathered_sums(&from, &values, &mut sums)).unwrap();
    assert_eq!(sums.to_vec().unwrap(), [28, 92]);
}

#[test]
fn a_fault_before_a_barrier_hangs_nothing() {
    let queue = queue();
    let mut indices = [0u32; 16];
    indices[11] = 99;
    let (from, values, mut sums) =
        (queue.buffer(&indices).unwrap(), queue.buffer(&[1u32]).unwrap(), queue.zeroed(2).unwrap());
    queue.parallel_for(NdRange::new(16, 8), gathered_sums(&from, &values, &mut sums)).unwrap();
    let fault = fault_of(sums.to_vec().unwrap_err());
    assert_eq!(fault.message(), "index out of bounds: the len is 1 but the index is 99");
    assert_eq!(fault.work_item(), [11]);
}
