//! Kernels on which a careless compiler takes far too long: deep nests of loops, and long expressions.

// The `Option`s must start as `None`.
#![allow(unused_assignments)]

use crate::support::{each, pairs};
use cl_runtime::prelude::*;

/// A nest of loops, with one level for each `_`. `level!` gives a level's code, around that of the next.
macro_rules! nest {
    ($kernel:ident, $level:ident, $($depth:tt)*) => {
        nest!(@grow $kernel, $level, [x, v, found], { found = Some(x[0]); }, $($depth)*);
    };
    (@grow $kernel:ident, $level:ident, $names:tt, $inner:block, _ $($depth:tt)*) => {
        $level!($kernel, $names, $inner, $($depth)*);
    };
    (@grow $kernel:ident, $level:ident, [$x:ident, $v:ident, $found:ident], $body:block,) => {
        #[kernel]
        fn $kernel(it: Item, $x: &[u32], out: &mut [u32]) {
            let mut $v = $x[it.global_id(0)];
            let mut $found = None;
            $body
            out[it.global_id(0)] = $found.unwrap_or(0) ^ $v;
        }
    };
}

/// The `Option` first becomes `Some` before the inner loop.
macro_rules! grows_before {
    ($kernel:ident, [$x:ident, $v:ident, $found:ident], $inner:block, $($depth:tt)*) => {
        nest!(@grow $kernel, grows_before, [$x, $v, $found], {
            let mut last: Option<&u32> = None;
            for j in 0..($v & 1) as usize + 1 {
                $v = ($v ^ last.map_or(1, |last| *last)) << 1;
                last = Some(&$x[j]);
                $inner
            }
        }, $($depth)*);
    };
}

/// It does so after the inner loop.
macro_rules! grows_after {
    ($kernel:ident, [$x:ident, $v:ident, $found:ident], $inner:block, $($depth:tt)*) => {
        nest!(@grow $kernel, grows_after, [$x, $v, $found], {
            let mut last: Option<u32> = None;
            for j in 0..($v & 1) as usize + 1 {
                $v = ($v ^ last.unwrap_or(1)) << 1;
                $inner
                last = Some($x[j]);
            }
        }, $($depth)*);
    };
}

/// It does so only once the inner loop's own variables have settled, which takes that loop two attempts.
macro_rules! grows_last {
    ($kernel:ident, [$x:ident, $v:ident, $found:ident], $inner:block, $($depth:tt)*) => {
        nest!(@grow $kernel, grows_last, [$x, $v, $found], {
            let mut last: Option<u32> = None;
            let mut before_last: Option<u32> = None;
            for _ in 0..($v & 1) + 1 {
                before_last = last;
                let mut $found = None;
                $inner
                last = $found;
                $v <<= 1;
            }
            $found = before_last;
        }, $($depth)*);
    };
}

nest!(before, grows_before, _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _);
nest!(after, grows_after, _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _);
nest!(contrived, grows_last, _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _);

#[test]
fn nested_loops_whose_options_grow_are_compiled_rightly() {
    let results = [crate::support::queue(), Queue::host()].map(|queue| {
        let x = queue.buffer(&[5, 2, 7]).unwrap();
        let mut out = queue.zeroed(6).unwrap();
        queue.parallel_for(3, before(&x, &mut out.slice_mut(..3).unwrap())).unwrap();
        queue.parallel_for(3, after(&x, &mut out.slice_mut(3..).unwrap())).unwrap();
        out.to_vec().unwrap()
    });
    assert_eq!(results[0], results[1]);
}

#[test]
fn a_nest_that_never_settles_is_refused() {
    let error = contrived::source().unwrap_err().to_string();
    assert!(error.contains("these nested loops give their enums and references new cases too often"), "{error}");
}

/// Calls a macro with the numbers from 1 to 60, after some other tokens.
macro_rules! with_sixty {
    ($macro:ident!($($first:tt)*)) => {
        $macro!($($first)* 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35
            36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60)
    };
}

/// The macros cut long expressions into parts, for rustc's sake.
#[test]
#[allow(clippy::needless_return, unreachable_code)]
fn long_expressions_mean_what_they_did_in_one_piece() {
    macro_rules! sum {
        ($($n:literal)*) => {
            agree!(|x: u8, y: i32| -> (i32, bool) {
                let total = y $(+ $n * i32::from(x) - y / $n)*;
                (total, y $(^ ($n + y))* == 60)
            }, pairs(&[0, 3, 255], &[0, -77, i32::MAX - 100_000]))
        };
    }
    with_sixty!(sum!());

    macro_rules! choices {
        ($($n:literal)*) => {
            agree!(|key: Option<u32>, x: u8| -> (u8, u32, usize, u32) {
                let mut pair = (key, [x, 1, 2]);
                let by_value = match pair.0 { $(Some($n) if x != $n => x + $n * 2 - 1,)* Some(_) => return (0, 0, 0, 0), None => 7 };
                match &mut pair.0 { $(Some(inner @ $n) => *inner = *inner * 3 + $n - 1,)* _ => {} }
                let part: &[u8] = match pair.1[..2] { $([$n, _] => &[$n + 1, $n * 2 - 1],)* _ => &pair.1 };
                let chained = $(if x == $n { 2 * $n + 1 } else)* { 0 };
                (by_value, pair.0.unwrap_or(0), part.len(), chained)
            }, pairs(&[None, Some(1), Some(37), Some(60), Some(61)], &[0, 1, 59, 200]))
        };
    }
    with_sixty!(choices!());

    #[device]
    enum Order {
        Step(u32),
        Halt,
    }

    #[device]
    fn twice(f: impl Fn(u32) -> u32, x: u32) -> u32 {
        f(f(x))
    }

    macro_rules! types_of_arms {
        ($($n:literal)*) => {
            agree!(|x: u32| -> (u32, usize) {
                let program = (if x > 60 { Order::Halt } else { Order::Step(x) }, [x, 2]);
                let run = |y: u32| match program.0 { $(Order::Step($n) => y * $n + 1,)* _ => 0 };
                let row = match x { 0 => &program.1[..], $($n => &[$n + 1, $n * 2, 3],)* _ => &[] };
                match x { $($n => return (twice(run, x + $n), row.len()),)* _ => return (0, row.len()) };
            }, each([0, 1, 44, 60, 61]))
        };
    }
    with_sixty!(types_of_arms!());
}

#[kernel]
#[rustfmt::skip]
fn horner(it: Item, x: u8, out: &mut [u8]) {
    out[it.global_id(0)] = (
        (((((((((9 / x) / x) / x) / x) / x) / x) / x) / x) / x) / x / x / x / x / x / x / x / x / x
    ) / (x - 1);
}

#[test]
fn a_panic_in_a_long_chain_has_the_line_that_rustc_gives_it() {
    let lines = [crate::support::queue(), Queue::host()].map(|queue| {
        let mut out = queue.zeroed(1).unwrap();
        let outcome = queue.parallel_for(1, horner(1, &mut out)).and_then(|event| event.wait());
        crate::support::fault_of(outcome.unwrap_err()).line()
    });
    assert_eq!(lines[0], lines[1]);
}
