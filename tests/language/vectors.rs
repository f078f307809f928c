//! Items that run as the lanes of vectors. Only PoCL gets those, so other devices take its tuning here.

#![allow(clippy::needless_range_loop, reason = "the indexing is what these tests are about")]

use crate::support::{fault_of, queue};
use cl_codegen::DeviceProfile;
use cl_runtime::prelude::*;
use std::sync::atomic::Ordering::Relaxed;

/// No width divides it.
const ITEMS: usize = 301;

fn pocl() -> DeviceProfile {
    DeviceProfile::sample("pocl").unwrap()
}

fn with_each_width() -> [Queue; 2] {
    [8, 16].map(|lanes| {
        let device = queue().device().with_profile(|profile| profile.tuning = pocl().tuning.forcing_vectors(lanes));
        Queue::builder().device(&device).build().unwrap()
    })
}

fn scrambled(len: usize) -> Vec<u32> {
    (0..len as u32).map(|i| i.wrapping_mul(2_654_435_761) >> 20).collect()
}

/// Nested loops that lanes leave in several ways, around a private array.
#[device]
fn wander(start: u32, table: &[u32]) -> (u32, Option<u8>) {
    let mut seen = [false; 100];
    let mut state = start;
    'rounds: for round in 0..start % 9 {
        while !state.is_multiple_of(5) {
            if std::mem::replace(&mut seen[state as usize % 100], true) {
                continue 'rounds;
            } else if state % 97 == 1 {
                return (state, Some(round as u8));
            }
            state = table[state as usize % table.len()] / (state % 5);
        }
        state += round + 1;
    }
    (state, None)
}

#[kernel]
fn wander_each(it: Item, table: &[u32], out: &mut [(u32, Option<u8>)]) {
    let i = it.global_id(0);
    out[i] = wander(table[i], table);
}

#[test]
fn each_lane_takes_its_own_way() {
    let table = scrambled(ITEMS);
    for queue in with_each_width() {
        let mut out = queue.filled(ITEMS + 1, (7, None)).unwrap();
        queue.parallel_for(ITEMS, wander_each(&queue.buffer(&table).unwrap(), &mut out)).unwrap();
        let expected = table.iter().map(|start| wander(*start, &table)).chain([(7, None)]);
        assert_eq!(out.to_vec().unwrap(), Vec::from_iter(expected));
    }
}

#[kernel]
fn blur_ring(it: Item, width: usize, x: &[u32], out: &mut [u32], odd: &Atomic<u32>) {
    let i = it.global_id(0);
    let (row, column) = (i / width, i % width);
    let left = x[row * width + (column + width - 1) % width];
    let right = if column + 1 < width { x[i + 1] } else { x[row] };
    if left % 2 == 1 {
        out[i] = left + right + x[i.saturating_sub(3)];
        odd.fetch_add(1, Relaxed);
    }
}

#[test]
fn neighbours_are_loaded_and_stored_up_to_the_ends_of_a_slice() {
    let x = scrambled(ITEMS + 3);
    let run = |queue: &Queue| {
        let (x, mut out, mut odd) = (queue.buffer(&x).unwrap(), queue.zeroed(ITEMS).unwrap(), queue.zeroed(1).unwrap());
        queue.parallel_for(ITEMS, blur_ring(43, &x.slice(3..).unwrap(), &mut out, &mut odd)).unwrap();
        (out.to_vec().unwrap(), odd.to_vec().unwrap())
    };
    for queue in with_each_width() {
        assert_eq!(run(&queue), run(&Queue::host()));
    }
}

#[kernel]
fn gather(it: Item, from: &[u32], x: &[u32], out: &mut [u32]) {
    let [column, row] = it.global_ids();
    out[row * 43 + column] = x[from[row * 43 + column] as usize];
}

#[test]
fn a_fault_names_its_own_item_and_values() {
    let mut from = vec![1; ITEMS];
    from[5 * 43 + 21] = 999;
    for queue in with_each_width() {
        let (from, x, mut out) = (queue.buffer(&from).unwrap(), queue.zeroed(2).unwrap(), queue.zeroed(ITEMS).unwrap());
        let fault = fault_of(queue.parallel_for([43, 7], gather(&from, &x, &mut out)).unwrap().wait().unwrap_err());
        assert_eq!(fault.message(), "index out of bounds: the len is 2 but the index is 999");
        assert_eq!(fault.work_item()[..2], [21, 5]);
    }
}

#[device]
fn functions(x: f32, y: f32) -> [f32; 24] {
    [
        x.sin(),
        x.cos(),
        x.tan(),
        x.asin(),
        x.acos(),
        x.atan(),
        x.sinh(),
        x.cosh(),
        x.tanh(),
        x.asinh(),
        x.acosh(),
        x.atanh(),
        x.exp(),
        x.exp2(),
        x.exp_m1(),
        x.ln(),
        x.ln_1p(),
        x.log2(),
        x.log10(),
        x.cbrt(),
        x.round(),
        x.atan2(y),
        x.powf(y),
        x.hypot(y),
    ]
}

#[kernel]
fn functions_of_each(it: Item, x: &[f32], out: &mut [[f32; 24]]) {
    let i = it.global_id(0);
    out[i] = functions(x[i], x[i / 7]);
}

/// Also for PoCL's `split_large_angles`.
#[test]
fn a_function_of_one_lane_does_not_depend_on_the_others() {
    let magnitudes = [0.0, 1e-7, 0.001, 0.7, 1.5, 30.0, 4e6, 5e6, 8_388_608.0, 1e10, 1e17, f32::INFINITY, f32::NAN];
    // Some vectors have only small values, and the others all kinds.
    let pick = |(i, bits): (usize, u32)| {
        let kinds = if i < 64 { 7 } else { magnitudes.len() };
        magnitudes[bits as usize / 2 % kinds] * if bits % 2 == 0 { 1.0 } else { -1.0 }
    };
    let x: Vec<f32> = scrambled(ITEMS).into_iter().enumerate().map(pick).collect();
    let results = |queue: &Queue| {
        let mut out = queue.zeroed(ITEMS).unwrap();
        queue.parallel_for(ITEMS, functions_of_each(&queue.buffer(&x).unwrap(), &mut out)).unwrap();
        out.to_vec().unwrap().into_flattened()
    };
    let scalar = queue().device().with_profile(|profile| profile.tuning.simd = None);
    let expected = results(&Queue::builder().device(&scalar).build().unwrap());
    for queue in with_each_width() {
        for (at, (found, expected)) in results(&queue).into_iter().zip(&expected).enumerate() {
            let is_close = found.to_bits().abs_diff(expected.to_bits()) <= 32 || (found.is_nan() && expected.is_nan());
            assert!(is_close, "function {} of {} is {found}, not {expected}", at % 24, x[at / 24]);
        }
    }
}

#[kernel]
fn escape(it: Item, limit: u32, out: &mut [u32]) {
    let c = it.global_id(0) as f32 / 200.0;
    let mut z = 0.0;
    let mut steps = 0;
    while steps < limit && z < 2.0 {
        z = z * z + c;
        steps += 1;
    }
    out[it.global_id(0)] = steps;
}

#[test]
fn pocl_gets_vectors_for_enough_items() {
    let mut out = Queue::host().zeroed(ITEMS).unwrap();
    let mut has_vectors =
        |items, profile| escape(9, &mut out).source_for(items, &profile).unwrap().contains("lane_bits");
    assert!(has_vectors(ITEMS, pocl()));
    assert!(!has_vectors(20, pocl()));
    assert!(!has_vectors(ITEMS, DeviceProfile::default()));
}
