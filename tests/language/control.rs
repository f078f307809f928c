//! Labels, early exits, the order of evaluation, and the hygiene of `macro_rules!`.

#![allow(clippy::all, unused_assignments, unused_labels, unreachable_code)]

use crate::support::each;
use cl_runtime::prelude::*;

/// Appends a digit to the log, so that the log shows what ran and in which order.
#[device]
fn note<T>(log: &mut u64, digit: u64, value: T) -> T {
    *log = *log * 10 + digit;
    value
}

#[device]
fn first_factor(n: u64) -> u64 {
    for factor in 2.. {
        match n % factor {
            _ if factor > n => break,
            0 => return factor,
            _ => continue,
        }
    }
    0
}

#[test]
fn labels_and_exits() {
    cases!(|n: u64| number: u64 [
        first_factor(n),
        {
            let mut log = 0;
            'rows: for row in 0..4 {
                'columns: for column in 0..4 {
                    if column > row { continue 'rows }
                    if row * 4 + column == n { break 'rows }
                    if (row + column + n) % 3 == 0 { continue 'columns }
                    log = log * 5 + column + 1;
                }
                log += 100;
            }
            log
        },
        { let mut k = n; 'outer: loop { loop { k += 3; if k % 4 == 0 { break 'outer k } if k % 5 == 0 { break } } k += 1 } },
        'block: { if n < 2 { break 'block 1 } for k in 0..n { if k * k > n { break 'block k } } 0 },
        { let mut k = 0; 'a: while k < n { k += 1; 'b: for j in 0..3 { if j == 1 { break 'b } k += 2 } if k > 9 { break 'a } } k },
        { let mut k = 0; 'test: while { if k > n { break 'test } true } { k += 2 } k },
        { let mut k = 0; loop { k = 1 + if k > n { break k } else { k * 2 } } },
        { let mut total = 0; for k in 0..n { total += [k, if k % 2 == 0 { continue } else { 1 }][0] } total },
        { let (mut a, mut b) = (0, 1); for _ in 0..n { (a, b) = (b, a + b) } a },
        { let (mut last, mut total) = (None, 0); for k in 0..n { if let Some(l) = last { total += l * k } last = Some(k) } total },
    ])
    .agree(each([0, 1, 2, 5, 9, 10, 15, 49]));
}

#[device]
fn add_in_order<T: std::ops::AddAssign + Copy>(values: &mut [T; 2], log: &mut u64) {
    let first = values[0];
    values[note(log, 1, 1)] += note(log, 2, first);
}

#[test]
fn operands_are_evaluated_in_order_and_once() {
    cases!(|n: u64| number: u64 [
        { let mut log = 0; let _ = note(&mut log, 1, n > 1) && note(&mut log, 2, n > 2) || note(&mut log, 3, true); log },
        { let mut log = 0; let _ = note(&mut log, 1, n > 1) & note(&mut log, 2, n > 2); log },
        { let mut log = 0; let _ = (note(&mut log, 1, 0), [note(&mut log, 2, 0); 3], [note(&mut log, 3, 0); 0]); log },
        { let mut log = 0; note(&mut log, 1, n).max(note(&mut log, 2, 3)) + log * 10 },
        { let mut log = 0; note(&mut log, 1, [n, 2])[note(&mut log, 2, 1)] + log * 10 },
        { let mut log = 0; for _ in note(&mut log, 1, 0)..note(&mut log, 2, n) { note(&mut log, 3, ()) } log },
        { let mut log = 0; add_in_order(&mut [n, 1], &mut log); log },
        { let mut x = n; x += { x = 10; 1 }; x },
        { let mut x = n; (x, { x += 1; x }, x).0 * 100 + x },
        { let mut x = n; x.wrapping_add({ x = 50; x }) },
        { let mut x = n; (x < { x += 1; x }) as u64 },
        { let mut v = [n, 1]; v[{ v[0] = 7; 0 }] },
        { let mut v = [n, 1]; let copy = (v, { v[0] = 7; v }); copy.0[0] * 10 + copy.1[0] },
        { let v = [1, 2]; v[n as usize] + 10 / (n - 2) },
        { let mut v = [1, 2]; v[n as usize] = 10 / (n - 2); v[0] },
        { let _unused = 10 / n; 1 },
    ])
    .agree(each([0, 1, 2, 3]));
}

macro_rules! hygienic {
    ($name:ident, $x:ident, $label:lifetime, $body:expr) => {
        #[device]
        fn $name($x: u64) -> u64 {
            let mut x = 1000;
            $label: for _ in 0..3 {
                'turn: for step in 0..2 {
                    x += $body * 2 + step + $body.min(1);
                    if x > 1500 {
                        break 'turn;
                    }
                }
            }
            let add = |y: u64| x + y + $x;
            add(1)
        }
    };
}

hygienic!(outer_variable, x, 'turn, x + 1);
hygienic!(outer_label, step, 'turn, if step > 2 { break 'turn } else { step });
hygienic!(inner_shadow, y, 'other, { let x = y * 100; x });

#[test]
fn names_from_a_macro_and_from_its_caller_stay_apart() {
    cases!(|n: u64| number: u64 [outer_variable(n), outer_label(n), inner_shadow(n)]).agree(each([0, 1, 3, 200]));
    // The attribute must not change what the host's copy means, either.
    assert_eq!(outer_variable(1), 1035);
}
