//! Iterators give std's items in std's order, and call their closures as often as std's do.

#![allow(clippy::all)]

use crate::support::pairs;
use cl_runtime::prelude::*;

const VALUES: [i32; 7] = [3, -1, 4, 4, -5, 9, 2];

/// Depends on the items and on their order.
#[device]
fn digest(items: impl Iterator<Item = i32>) -> u64 {
    let mut digest = 1;
    for item in items {
        mix(&mut digest, item);
    }
    digest
}

#[device]
fn mix(digest: &mut u64, item: i32) -> i32 {
    *digest = digest.wrapping_mul(1000).wrapping_add(item as u64) ^ (*digest >> 50);
    item
}

fn slices_and_counts() -> impl Iterator<Item = ([i32; 7], usize, usize)> {
    pairs(&[0, 1, 2, 6, 7], &[0, 1, 2, 3, 7, usize::MAX]).into_iter().map(|(len, n)| (VALUES, len, n))
}

#[test]
fn adapters() {
    cases!(|v: [i32; 7], len: usize, n: usize| items: u64 [
        digest(v[..len].iter().copied().rev()),
        digest(v[..len].iter().cloned().step_by(n)),
        digest(v[..len].iter().copied().step_by(n).rev()),
        digest(v[..len].iter().copied().rev().step_by(n)),
        digest(v[..len].iter().copied().skip(n).rev()),
        digest(v[..len].iter().copied().take(n).rev()),
        digest(v[..len].iter().copied().rev().skip(1).take(n)),
        digest(v[..len].iter().copied().skip(n).step_by(2).rev().skip(1)),
        digest(v[..len].iter().copied().step_by(2).step_by(n)),
        digest(v[..len].iter().enumerate().skip(n).map(|(i, x)| i as i32 * x)),
        digest(v[..len].iter().skip(n).enumerate().rev().map(|(i, x)| i as i32 * x)),
        digest(v[..len].iter().rev().enumerate().step_by(n).map(|(i, x)| i as i32 * x)),
        digest(v[..len].iter().zip(v.iter().skip(n)).map(|(a, b)| a * 10 + b)),
        digest(v[..len].iter().zip(v.iter().take(n)).rev().map(|(a, b)| a * 10 + b)),
        digest(v[..len].iter().rev().zip(5..).step_by(n).map(|(a, b)| a * b)),
        digest(v[..len].iter().copied().chain(0..3).skip(n)),
        digest(v[..len].iter().copied().chain([7, 8]).rev().take(n)),
        digest(v[..len].iter().copied().filter(|x| *x > 0).step_by(n)),
        digest(v[..len].iter().filter_map(|x| 12i32.checked_div(x - 4)).rev().skip(n)),
        digest(v[..len].iter().flat_map(|x| 0..*x).take(n)),
        digest([[1, 2], [v[0], 4]].into_iter().flatten().skip(n)),
        digest(v[..len].iter().copied().take_while(|x| *x != -5).skip_while(|x| *x < 4)),
        digest(v.into_iter().skip(len).rev().step_by(n)),
        digest(v[..len].windows(n).map(|w| w[0] * 10 + w[n - 1])),
        digest(v[..len].chunks(n).rev().map(|c| c.iter().sum::<i32>() * 10 + c.len() as i32)),
        digest(v[..len].chunks_exact(n).rev().map(|c| c[0])),
        digest(v[..len].chunks_exact(n).remainder().iter().copied()),
    ])
    .agree(slices_and_counts());
}

#[test]
fn consumers() {
    cases!(|v: [i32; 7], len: usize, n: usize|
        number: i32 [
            v[..len].iter().sum(), v[..len].iter().map(|x| x * 100).product(), v[..len].iter().fold(1, |a, x| a * 2 - x),
            v[..len].iter().filter(|x| **x > 2).count() as i32, v[..len].iter().skip(n).step_by(2).len() as i32,
            v[..len].iter().rev().take(n).zip(0..5).len() as i32,
        ]
        found: Option<i32> [
            v[..len].iter().copied().min(), v[..len].iter().max().copied(), v[..len].iter().copied().last(),
            v[..len].iter().copied().nth(n), v[..len].iter().copied().nth_back(n),
            v[..len].iter().copied().find(|x| *x < 0), v[..len].iter().copied().rfind(|x| *x < 0),
            v[..len].iter().find_map(|x| (*x > 3).then(|| x * 2)), v[..len].iter().copied().reduce(|a, b| a - b),
        ]
        // Of equal items, the least is the first and the greatest is the last.
        place: Option<usize> [
            v[..len].iter().position(|x| *x == 4), v[..len].iter().rposition(|x| *x == 4),
            (0..len).max_by_key(|i| v[*i].min(4)), (0..len).min_by_key(|i| v[*i].max(0)),
            (0..len).max_by(|a, b| (v[*a] % 2).cmp(&(v[*b] % 2))), (0..len).min_by(|a, b| (v[*a] / 9).cmp(&(v[*b] / 9))),
        ]
        truth: bool [v[..len].iter().any(|x| *x < 0), v[..len].iter().all(|x| *x != 9)]
        float: f32 [v[..len].iter().map(|x| 0.1 / *x as f32).sum(), v[..len].iter().map(|x| *x as f32 * 0.3).product()]
    )
    .agree(slices_and_counts());
}

#[test]
fn size_hints() {
    cases!(|v: [i32; 7], len: usize, n: usize| hint: (usize, Option<usize>) [
        (len..n).size_hint(), (len..=n).size_hint(), (n..).size_hint(), (i64::MIN..=n as i64).rev().size_hint(),
        v.into_iter().skip(n).size_hint(), v[..len].chunks(n).size_hint(), v.get(n).into_iter().size_hint(),
        v[..len].iter().copied().map(|x| x + 1).enumerate().by_ref().take(n).size_hint(),
        v[..len].iter().filter(|x| **x > 0).step_by(n).size_hint(), (0..len).filter_map(|i| v.get(i)).size_hint(),
        { let mut items = v[..len].iter().step_by(n); items.next(); items.size_hint() },
        { let mut items = (0..=len).step_by(n); items.next(); items.size_hint() },
        { let mut items = v[..len].iter().take_while(|x| **x > 0); items.nth(n); items.size_hint() },
        { let mut items = (0..len).flat_map(|i| i..9); items.nth(n); items.size_hint() },
        (0..len).chain(0..n).size_hint(), (0..len).chain(0..).skip_while(|i| *i < n).size_hint(),
        (0..len).zip(n..).size_hint(), Countdown(3).zip(0..n).size_hint(), Countdown(3).take(n).size_hint(),
        Countdown(3).skip(n).size_hint(),
    ])
    .agree(slices_and_counts());
}

#[test]
fn side_effects_and_what_is_left() {
    cases!(|v: [i32; 7], len: usize, n: usize| log: u64 [
        { let mut log = 1; v[..len].iter().map(|x| mix(&mut log, *x)).skip(n).for_each(drop); log },
        { let mut log = 1; v[..len].iter().map(|x| mix(&mut log, *x)).take(n).for_each(drop); log },
        { let mut log = 1; for _ in v[..len].iter().map(|x| mix(&mut log, *x)).step_by(n).take(2) {} log },
        { let mut log = 1; for _ in v[..len].iter().map(|x| mix(&mut log, *x)).take(n).rev() {} log },
        { let mut log = 1; for _ in v[..len].iter().map(|x| mix(&mut log, *x)).rev().skip(n) {} log },
        { let mut log = 1; for _ in v[..len].iter().filter(|x| mix(&mut log, **x) > 0).zip(0..n) {} log },
        { let mut log = 1; for _ in (0..n).zip(v[..len].iter().filter(|x| mix(&mut log, **x) > 0)) {} log },
        { let mut log = 1; let _ = v[..len].iter().map(|x| mix(&mut log, *x)).count(); log },
        { let mut log = 1; let _ = v[..len].iter().map(|x| mix(&mut log, *x)).last(); log },
        { let mut log = 1; let _ = v[..len].iter().any(|x| mix(&mut log, *x) == 4); log },
        { let mut log = 1; let _ = v[..len].iter().max_by_key(|x| mix(&mut log, **x)); log },
        { let mut log = 1; let _unused = v[..len].iter().map(|x| mix(&mut log, *x)); log },
        { let mut items = v[..len].iter().copied(); digest(items.by_ref().take(n)) ^ digest(items) << 20 },
        { let mut items = v[..len].iter().copied(); digest(items.by_ref().take_while(|x| *x < 4)) ^ digest(items) << 20 },
        { let mut items = 0..len as i32; digest(items.by_ref().step_by(n).take(2)) ^ digest(items) << 20 },
        { let mut items = (0..len as i32).step_by(n); items.next(); items.next_back(); digest(items) },
        { let mut items = v[..len].iter().copied().step_by(n); items.next(); items.next_back(); digest(items.rev()) },
        { let mut items = v[..len].iter().copied().skip(1).take(5); items.nth(n); items.nth_back(1); digest(items) },
        { let mut items = v[..len].iter().copied(); items.position(|x| x == 4); digest(items.clone()) ^ digest(items) << 9 },
    ])
    .agree(slices_and_counts());
}

macro_rules! ranges {
    ($($test:ident: $ty:ident),*) => {$(
        #[test]
        fn $test() {
            let ends = [$ty::MIN, $ty::MIN + 1, 5, $ty::MAX - 2, $ty::MAX];
            let steps = [1, 2, 127, 128, 255, 256, 1 << 32, usize::MAX / 2 + 1, usize::MAX];
            cases!(|ends: ($ty, $ty), n: usize|
                items: u64 [
                    digest((ends.0..ends.1).step_by(n).take(4).map(|x| x as i32)),
                    digest((ends.0..=ends.1).step_by(n).take(4).map(|x| x as i32)),
                    digest((ends.0..ends.1).rev().step_by(n).take(4).map(|x| x as i32)),
                    digest((ends.0..=ends.1).rev().step_by(n).take(4).map(|x| x as i32)),
                    digest((ends.0..ends.1).skip(n).take(4).map(|x| x as i32)),
                    digest((ends.0..=ends.1).skip(n).take(4).map(|x| x as i32)),
                    digest((ends.0..).take(4).map(|x| x as i32)),
                    { let mut r = ends.0..=ends.1; r.next(); r.next_back(); digest(r.take(4).map(|x| x as i32)) },
                ]
                found: Option<$ty> [
                    (ends.0..ends.1).nth(n), (ends.0..=ends.1).nth(n), (ends.0..ends.1).nth_back(n),
                    (ends.0..=ends.1).nth_back(n), (ends.0..ends.1).max(), (ends.0..=ends.1).min(),
                    (ends.0..=ends.1).last(),
                ]
                truth: bool [
                    (ends.0..ends.1).contains(&5), (ends.0..=ends.1).contains(&5), (ends.0..ends.1).is_empty(),
                    { let mut r = ends.0..=ends.1; r.next(); r.is_empty() },
                    { let mut r = ends.0..=ends.1; r.next(); r.contains(&ends.1) },
                    (ends.0..).contains(&ends.1), (..ends.0).contains(&ends.1), (..=ends.0).contains(&ends.1),
                ]
            )
            .agree(pairs(&pairs(&ends, &ends), &steps));
        }
    )*};
}

ranges!(ranges_of_i8: i8, ranges_of_u8: u8, ranges_of_i64: i64, ranges_of_usize: usize);

#[device]
struct Countdown(i32);

#[device]
impl Iterator for Countdown {
    type Item = i32;

    fn next(&mut self) -> Option<i32> {
        self.0 -= 1;
        // Not fused: it goes on after its first `None`.
        (self.0 != 0 && self.0 > -3).then_some(self.0)
    }
}

#[test]
fn a_users_iterator() {
    cases!(|start: i32, n: usize| items: u64 [
        digest(Countdown(start)),
        digest(Countdown(start).skip(n).step_by(2)),
        digest(Countdown(start).chain(Countdown(3)).zip(1..).map(|(a, b)| a * b)),
        { let mut items = Countdown(start); digest(&mut items) ^ digest(items) << 20 },
    ])
    .agree(pairs(&[1, 2, 6], &[0, 1, 2, 9]));
}

#[test]
fn a_helper_may_borrow_any_iterator() {
    #[device]
    fn next_or_zero(values: &mut impl Iterator<Item = u32>) -> u32 {
        values.next().unwrap_or(0)
    }

    agree!(
        |end: u32| -> [u32; 2] {
            let mut values = 5..end;
            [next_or_zero(&mut values), next_or_zero(&mut values)]
        },
        [(0,), (6,), (9,)],
    );
}
