//! Kernels that several modules use.

use crate::support::is_simulated;
use cl_runtime::prelude::*;

#[kernel]
pub fn fill(it: Item, value: u32, out: &mut [u32]) {
    out[it.global_id(0)] = value;
}

#[kernel]
pub fn add(it: Item, amount: u32, values: &mut [u32]) {
    values[it.global_id(0)] += amount;
}

#[kernel]
pub fn copy(it: Item, from: &[u32], to: &mut [u32]) {
    let i = it.global_id(0);
    to[i] = from[i];
}

pub const GATHER_LINE: u32 = line!() + 4;
#[kernel]
pub fn gather(it: Item, indices: &[u32], values: &[u32], out: &mut [u32]) {
    let i = it.global_id(0);
    out[i] = values[indices[i] as usize];
}

/// Like `copy`, but it dawdles first, so that whatever fails to wait for it gets ahead.
#[kernel]
pub fn slow_copy(it: Item, rounds: u32, from: &[u32], to: &mut [u32]) {
    // A xorshift never reaches zero, but no compiler knows that.
    let mut state = 1u32;
    for _ in 0..rounds {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
    }
    if state != 0 {
        let i = it.global_id(0);
        to[i] = from[i];
    }
}

/// Enough rounds of `slow_copy` for a few milliseconds, on a device that runs beside the host.
pub fn rounds(queue: &Queue) -> u32 {
    if queue.device().is_host() || is_simulated(queue.device()) { 10 } else { 1_000_000 }
}
