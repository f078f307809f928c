//! References whose target is only known at run time, and the coercions that rustc inserts unseen.

#![allow(clippy::all, suspicious_double_ref_op)]

use crate::support::{each, queue};
use cl_runtime::prelude::*;

const TABLE: [i32; 3] = [100, 200, 300];
static PRIMES: &[i32] = &[2, 3, 5, 7];

#[device]
fn larger<'a>(a: &'a mut i32, b: &'a mut i32) -> &'a mut i32 {
    if *a > *b { a } else { b }
}

#[device]
fn total(values: &[i32]) -> i32 {
    values.iter().sum()
}

#[device]
fn plus_one(value: &i32) -> i32 {
    value + 1
}

#[device]
struct Cursor<'a> {
    rest: &'a [i32],
    taken: &'a mut i32,
}

#[device]
impl<'a> Cursor<'a> {
    fn take(&mut self) -> Option<&'a i32> {
        let (first, rest) = self.rest.split_first()?;
        self.rest = rest;
        *self.taken += 1;
        Some(first)
    }
}

#[test]
fn targets_chosen_at_run_time() {
    cases!(|n: usize| number: i32 [
        { let (mut a, mut b) = (n as i32, 2); *larger(&mut a, &mut b) += 10; a * 100 + b },
        { let (a, b) = ([1, 2], [n as i32; 5]); total(match n { 0 => &a, 1 => &b[1..], 2 => &TABLE, _ => PRIMES }) },
        { let (mut a, mut b, mut c) = (1, 2, 3); *[&mut a, &mut b, &mut c][n] = 0; a * 100 + b * 10 + c },
        { let (a, b) = ([1, 2], [3, 4, 5]); let rows: [&[i32]; 3] = [&a, &b, &[]]; rows[n % 3][n / 2] },
        { let v = [4, 9, 2, 9]; let mut best = None; for x in &v[..n] { if best.is_none_or(|b| x > b) { best = Some(x) } } *best.unwrap() },
        {
            let (mut a, mut b) = ([1, 0], [0, 0]);
            let (mut from, mut to) = (&mut a, &mut b);
            for _ in 0..n { *to = [from[0] + from[1], from[0]]; std::mem::swap(&mut from, &mut to) }
            a[0] * 100 + b[0]
        },
        { let (a, b, c) = (1, 2, n as i32); let (mut p, mut q, mut r) = (&a, &b, &c); for _ in 0..n { (p, q, r) = (q, r, p) } p * 100 + q * 10 + r },
        { let (mut a, mut b) = (1, 2); let mut r = &mut a; let rr = &mut r; if n > 1 { *rr = &mut b } **rr += 5; a * 10 + b },
        { let mut taken = 0; let mut cursor = Cursor { rest: &TABLE[n % 4..], taken: &mut taken }; let mut sum = 0; while let Some(x) = cursor.take() { sum += x } sum + taken },
        { let mut slot = Some(1); let mut spare = 7; *match &mut slot { Some(x) if n > 1 => x, _ => &mut spare } += 1; slot.unwrap() * 10 + spare },
        { let mut total = 0; for k in 0..n as i32 { let (a, b) = (k, k * 10); total += *if k % 2 == 0 { &a } else { &b } } total },
        { let mut sum = 0; let mut r = &0; for k in 0..n { sum += r; r = if k % 2 == 0 { &TABLE[k % 3] } else { &5 } } sum },
        { let r = &mut [1, 2, 3]; r[n % 3] = 9; total(r) },
    ])
    .agree(each(0..5));
}

#[test]
fn coercions() {
    cases!(|a: i32| number: i32 [
        plus_one(&&&a),
        { let mut v = [a, 2]; let mut r = &mut v[..]; total(&r) + total(&mut &mut r) },
        { let r: &i32 = &&a; *r },
        { let r = &&[a, 2]; r.len() as i32 + r[1] + r.iter().count() as i32 },
        { let r = &&(a, 2i32); r.0.abs() + (&&r.1).pow(2) },
        { let (r, s) = (&a, &&3); (r == *s) as i32 + (&r < s) as i32 * 2 + r.max(s) * 4 },
        { let r = &&a; *r.clone().min(&1) + r.clone().clone() },
        { let pair: (&i32, &[i32]) = (&&a, &[1, 2]); *pair.0 + pair.1[1] },
        { let some: Option<&i32> = Some(&&a); *some.unwrap() },
        { let all: [&i32; 2] = [&a, &&7]; *all[0] + *all[1] },
        { let r: &i32 = if a > 0 { &&a } else { &&-1 }; *r },
        { let mut r: &i32 = &0; let inner = &a; if a > 0 { r = &inner } *r },
        { let late: &i32; let inner = &a; late = &inner; *late },
        { let f = |r: &i32| *r; f(&&a) },
        { let mut x = a; x += &2; x * &3 - &x + -&x },
    ])
    .agree(each([-2, 3]));
}

#[device]
fn greatest_of(values: &[i32], count: usize) -> i32 {
    let mut best = &values[0];
    for k in 0..count {
        if values[k % 3] > *best {
            best = &values[k % 3];
        }
    }
    *best
}

/// Such an array goes into memory only where it gets a computed index, which here is inside the loop.
#[test]
#[rustfmt::skip]
fn a_reference_into_an_immutable_array_lasts_into_the_next_iteration() {
    cases!(|a: i32, n: usize| number: i32 [
        *[a, a + 5, 1].iter().max().unwrap(),
        *[a, a + 5, 1].iter().take(n).min_by_key(|x| -**x).unwrap_or(&0),
        { let pair = ([a, a + 5, 1], 0); *pair.0.iter().max().unwrap() },
        greatest_of(&[a, a + 5, 1], n),
        greatest_of(&[2, 8, 1], n),
        { let v = &[a, 3]; let mut last = &0; let mut total = 0; for k in 0..n { total += last; last = &v[k % 2] } total },
        { let v = &[6, 3]; let mut last = &0; let mut total = 0; for k in 0..n { total += last; last = &v[k % 2] } total },
        { let mut last = &0; let mut total = 0; for k in 0..n { total += last; last = &[6, 3][k % 2] } total },
        { let mut last = &0; let mut total = 0; for k in 0..n { total += last; last = &TABLE[k % 2] } total },
        { let v = &[[a, 3], [7, a]]; let mut last = &0; let mut total = 0; for k in 0..n { for j in 0..2 { total += last; last = &v[k % 2][j] } } total },
        (0..n as i32).map(|k| greatest_of(&[a, k, 1], n)).sum::<i32>(),
        { let v = &[a, 3]; if a > 2 { v[n % 2] } else { v[n / 4 % 2] * 2 } },
    ])
    .agree(crate::support::pairs(&[1, 4], &[0, 1, 4, 5]));
}

#[device]
fn bump_all(values: &mut [i32], by: &i32) {
    values.iter_mut().for_each(|value| *value += by);
}

#[kernel]
fn across_memories(it: NdItem, steps: &[i32], rows: &mut [[i32; 2]], seen: &mut [[i32; 4]], mut tile: Local<[i32; 6]>) {
    let i = it.global_id(0);
    let mut private = [10, 20];
    tile[2 * i..][..2].fill(5);
    for turn in 0..2 {
        let target: &mut [i32] = match (i + turn) % 3 {
            0 => &mut rows[i],
            1 => &mut private,
            _ => &mut tile[2 * i..][..2],
        };
        bump_all(target, if turn == 0 { &steps[i] } else { &TABLE[i] });
    }
    seen[i] = [private[0], private[1], tile[2 * i], tile[2 * i + 1]];
}

#[test]
fn one_reference_serves_global_local_private_and_constant_memory() {
    let queue = queue();
    let steps = queue.buffer(&[1, 2, 3]).unwrap();
    let (mut rows, mut seen) = (queue.zeroed(3).unwrap(), queue.zeroed(3).unwrap());
    queue.parallel_for(NdRange::new(3, 3), across_memories(&steps, &mut rows, &mut seen)).unwrap();
    assert_eq!(rows.to_vec().unwrap(), [[1, 1], [0, 0], [300, 300]]);
    assert_eq!(seen.to_vec().unwrap(), [[110, 120, 5, 5], [12, 22, 205, 205], [10, 20, 8, 8]]);
}
