//! The C that each kind of device really gets, for large launches. After a deliberate change, run with
//! `UPDATE_SNAPSHOTS=1`.

use crate::snapshots::check;
use cl_codegen::DeviceProfile;
use cl_runtime::prelude::*;
use std::sync::atomic::Ordering::Relaxed;

#[kernel]
fn stream(it: Item, a: f32, x: &[f32], y: &mut [f32]) {
    let i = it.global_id(0);
    y[i] += a * x[i];
}

#[kernel(fast_math)]
fn smooth(it: Item, weights: &[f32], x: &[f32], y: &mut [f32]) {
    let i = it.global_id(0);
    let mut sum = 0.0;
    for (k, weight) in weights.iter().enumerate() {
        sum += weight * x[i + k];
    }
    y[i] = sum.sqrt();
}

#[kernel]
fn gather(it: Item, count: usize, from: &[u32], x: &[Complex<f32>], y: &mut [f32]) {
    let mut sum = 0.0;
    for index in &from[..count] {
        sum += x[*index as usize].norm_sqr();
    }
    y[it.global_id(0)] = sum;
}

#[kernel]
fn quads(it: NdItem, x: &[f32], total: &Atomic<f32>, mut tile: Local<[f32; 64]>) {
    let start = 4 * it.global_id(0);
    tile[it.local_id(0)] = x[start..start + 4].iter().sum();
    it.barrier();
    let first = it.sub_group_shuffle(tile[63 - it.local_id(0)], 0);
    if it.local_id(0) == 0 {
        total.fetch_add(first, Relaxed);
    }
}

#[test]
fn each_profile_gets_the_c_that_was_reviewed() {
    const ITEMS: usize = 1 << 20;
    let queue = Queue::host();
    let x = queue.scratch(ITEMS + 16).unwrap();
    let mut y = queue.scratch(ITEMS).unwrap();
    let weights = queue.scratch(5).unwrap();
    let from = queue.scratch(100).unwrap();
    let points = queue.scratch(100).unwrap();
    let mut total = queue.scratch(1).unwrap();
    for (name, profile) in DeviceProfile::samples() {
        let stream = stream(2.0, &x, &mut y).source_for(ITEMS, &profile).unwrap();
        let smooth = smooth(&weights, &x, &mut y).source_for(ITEMS, &profile).unwrap();
        let gather = gather(100, &from, &points, &mut y).source_for(ITEMS, &profile).unwrap();
        let quads = quads(&x, &mut total).source_for(NdRange::new(ITEMS / 4, 64), &profile).unwrap();
        check(&format!("profile_{name}"), &[stream, smooth, gather, quads].join("\n"));
    }
}
