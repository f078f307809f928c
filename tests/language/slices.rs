//! The methods of slices and arrays.

#![allow(clippy::all)]

use crate::support::pairs;
use cl_runtime::prelude::*;

fn inputs() -> impl Iterator<Item = ([u8; 5], usize, usize)> {
    let places = [0, 1, 2, 4, 5, 6, usize::MAX];
    pairs(&places, &places).into_iter().map(|(a, b)| ([1, 3, 3, 7, 9], a, b))
}

#[device]
fn summary(slice: &[u8]) -> (usize, Option<u8>, Option<u8>) {
    (slice.len(), slice.first().copied(), slice.last().copied())
}

#[test]
fn reading() {
    cases!(|v: [u8; 5], a: usize, b: usize|
        part: (usize, Option<u8>, Option<u8>) [
            summary(&v[a..b]), summary(&v[a..=b]), summary(&v[a..]), summary(&v[..b]), summary(&v[..=b]), summary(&v[..]),
            summary(&v[1..][a..][..b]), summary(v.split_at(a).0), summary(v.as_slice().split_at(a).1),
            summary(v.get(a..b).unwrap_or(&[42])), summary(v.get(a..=b).unwrap_or(&[])),
            summary(v[a..].split_first().unwrap().1), summary(v[..a].split_last().unwrap().1),
        ]
        element: Option<u8> [
            v.get(a).copied(), Some(v[a..][b]),
            // SAFETY: the index is below the length.
            Some(unsafe { *v.get_unchecked(a % 5) }),
        ]
        truth: bool [v[a..].is_empty(), v.contains(&(a as u8)), v[..a] == v[b..], v[1..3] == [3, a as u8 + 1], v < [1, 3, b as u8, 0, 0]]
        place: usize [v.partition_point(|x| (*x as usize) < a), v[b..].partition_point(|x| *x as usize % 4 < a)]
    )
    .agree(inputs());
}

#[test]
fn writing() {
    cases!(|v: [u8; 5], a: usize, b: usize| changed: [u8; 5] [
        { let mut v = v; v.swap(a, b); v },
        { let mut v = v; v[a..b].reverse(); v },
        { let mut v = v; v[a..].fill(0); v },
        { let mut w = [0; 5]; w[..a].copy_from_slice(&v[b..]); w },
        { let mut v = v; let (low, high) = v.split_at_mut(a); low.iter_mut().zip(high).for_each(|(l, h)| std::mem::swap(l, h)); v },
        { let mut v = v; if let Some(x) = v.get_mut(a) { *x = 0 } *v[b..].first_mut().unwrap() += 1; v },
        { let mut v = v; *v.as_mut_slice()[..a].last_mut().unwrap() = 0; v },
        { let mut v = v; for (i, x) in v.iter_mut().rev().skip(a).enumerate() { *x += i as u8 } v },
        { let mut v = v; for x in &mut v[..a] { *x *= 2 } v },
        { let mut v = v; for chunk in v.chunks_mut(a) { chunk.reverse() } v },
        { let mut v = v; for chunk in v.chunks_exact_mut(a) { chunk[0] = std::mem::take(&mut chunk[a - 1]) + 1 } v },
        { let mut next = 0; std::array::from_fn(|i| { next += v[i]; next }) },
        { let mut last = 0; v.map(|x| std::mem::replace(&mut last, x)) },
        { let mut grid = [v; 3]; grid[a % 3][b % 5] = 0; grid.swap(0, 2); grid[0] = grid[b % 3]; grid[0] },
    ])
    .agree(inputs());
}

#[test]
fn a_returned_array_keeps_its_values() {
    #[device]
    fn shifted(mut values: [u32; 70], by: usize) -> [u32; 70] {
        if by == 0 {
            return values;
        }
        for k in (by..70).rev() {
            values[k] = values[k - by] + 1;
        }
        values
    }

    agree!(
        |by: usize| -> [u32; 4] {
            let (mut now, mut before) = (std::array::from_fn(|k| k as u32), [0; 70]);
            let mut state = [7; 70];
            let mut advance = || {
                state[by] += 1;
                state
            };
            let (first, second) = (advance(), advance());
            for _ in 0..by {
                (before, now) = (now, shifted(shifted(now, by), by - 1));
            }
            [now[69 - by], before[69 - by], first[by], second[by]]
        },
        [(0,), (1,), (3,), (20,)],
    );
}

/// Device code lacks std's method of this name, and the host prefers std's.
#[device(slices)]
#[allow(dead_code)]
trait Polyfill {
    fn starts_with(&self, prefix: &[u32]) -> bool;
}

#[device]
impl Polyfill for [u32] {
    fn starts_with(&self, prefix: &[u32]) -> bool {
        prefix.len() <= self.len() && prefix.iter().zip(self).all(|(a, b)| a == b)
    }
}

#[test]
fn a_trait_may_supply_a_method_that_is_otherwise_refused() {
    agree!(|a: u32, b: u32| -> bool { [a, b, 3][..].starts_with(&[1, 2]) }, [(1, 2), (1, 3)]);
}
