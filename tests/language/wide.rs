//! Neighbouring loads and stores become wide ones in a GPU's code, and mean what they did.

use crate::support::queue;
use cl_runtime::Launch;
use cl_runtime::prelude::*;
use std::array::from_fn;
use std::fmt::Debug;

const ITEMS: usize = 5;

/// Compares device and host, with the slices starting aligned and not.
#[track_caller]
fn same_as_host<T: DeviceType + Debug + PartialEq>(
    make: impl Fn(usize) -> T,
    launch: impl for<'k> Fn(&'k Slice<T>, &'k mut Slice<T>) -> Launch<'k, Item>,
) {
    let values: Vec<_> = (0..400).map(make).collect();
    for (x_start, y_start) in [(0, 0), (16, 32), (1, 0), (0, 3)] {
        let [found, expected] = [queue(), Queue::host()].map(|queue| {
            let (x, mut y) = (queue.buffer(&values).unwrap(), queue.buffer(&values[7..]).unwrap());
            let (x_part, mut y_part) = (x.slice(x_start..).unwrap(), y.slice_mut(y_start..).unwrap());
            queue.parallel_for(ITEMS, launch(&x_part, &mut y_part)).unwrap();
            y.to_vec().unwrap()
        });
        assert_eq!(found, expected, "from {x_start} and {y_start}");
    }
}

#[kernel]
fn reverse_runs<T: DeviceType>(it: Item, x: &[T], y: &mut [T]) {
    let start = 16 * it.global_id(0);
    let run: [T; 16] = from_fn(|j| x[start + j]);
    for j in 0..16 {
        y[start + 15 - j] = run[j];
    }
}

#[test]
fn runs_of_any_small_element_are_copied() {
    same_as_host(|i| i as u8, reverse_runs);
    same_as_host(|i| i as f64, reverse_runs);
    same_as_host(|i| Complex::new(i as f32, 0.5), reverse_runs);
    same_as_host(|i| (i as u8, i % 3 == 0, i as u16), reverse_runs);
}

/// Each part has four elements of its own. `other` is `at` in a form that the compiler cannot see through.
#[kernel]
fn tangled(it: Item, one: usize, x: &[u32], y: &mut [u32]) {
    let (mut at, mut other) = (40 * it.global_id(0), 40 * it.global_id(0) * one);
    for j in 0..4 {
        y[at + j] = y[at + j].wrapping_add(x[at + 3 - j]);
    }
    (at, other) = (at + 4, other + 4);
    y[at] = 1;
    let second = y[at + 1];
    (y[at + 1], y[at + 2], y[at + 3]) = (2, 3, 4);
    y[at + 3] = y[at] ^ y[at + 2] ^ y[at + 3] ^ second;
    (at, other) = (at + 4, other + 4);
    for j in 1..5 {
        y[at + j % 4] = y[at + j - 1].wrapping_mul(3);
    }
    (at, other) = (at + 4, other + 4);
    let (a, b) = (y[at], y[at + 1]);
    y[other + 2] = 77;
    y[at] = a ^ b ^ y[at + 2] ^ y[at + 3];
    (at, other) = (at + 4, other + 4);
    (y[at], y[at + 1]) = (5, 6);
    (y[at + 2], y[at + 3]) = (y[other], 8);
    (at, other) = (at + 4, other + 4);
    (y[at], y[other], y[at + 1], y[at + 2], y[at + 3]) = (1, 2, 3, 4, 5);
    at += 4;
    // These are neighbours, but lie across two chunks.
    for j in 0..4 {
        y[at + 2 + j] = x[at + 1 + j];
    }
    at += 8;
    (y[at], y[at + 1]) = (x[at], x[at + 1]);
    if x[at].is_multiple_of(3) {
        return;
    }
    (y[at + 2], y[at + 3]) = (x[at + 2], x[at + 3]);
}

#[test]
fn accesses_keep_their_order() {
    same_as_host(|i| (i * i) as u32 + 2, |x, y| tangled(1, x, y));
}

/// The index is narrow and wraps, and the counter is aligned only by its start and its step.
#[kernel]
fn wrapped(it: Item, turns: usize, x: &[u32], y: &mut [u32]) {
    let (mut from, mut sum) = ((it.global_id(0) as u8).wrapping_mul(124), 0u32);
    for _ in 0..turns {
        for j in 0..8 {
            sum = sum.wrapping_mul(31).wrapping_add(x[usize::from(from.wrapping_add(j))]);
        }
        from = from.wrapping_add(4);
    }
    y[it.global_id(0)] = sum;
}

#[test]
fn an_index_may_wrap_between_chunks() {
    same_as_host(|i| i as u32, |x, y| wrapped(3, x, y));
}

#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
struct Mixed {
    real: f32,
    signed: i32,
    letter: char,
    unsigned: u32,
}

#[kernel]
fn mix_fields(it: Item, x: &[Mixed], y: &mut [Mixed]) {
    let Mixed { real, signed, letter, unsigned } = x[it.global_id(0)];
    y[it.global_id(0)] = Mixed { real: real * 2.0, signed: signed / 2, letter, unsigned: unsigned / 2 };
}

#[test]
fn fields_of_different_types_keep_them_in_one_load() {
    let make = |i| Mixed { real: i as f32 - 2.5, signed: 3 - i as i32, letter: 'é', unsigned: u32::MAX - i as u32 };
    same_as_host(make, mix_fields);
}
