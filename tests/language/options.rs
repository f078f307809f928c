//! `Option`, `Result`, `?`, and the methods of `bool`, `char` and `Ordering`.

#![allow(clippy::all)]

use crate::support::{each, pairs};
use cl_runtime::prelude::*;
use std::cmp::Ordering;

#[test]
fn option_methods() {
    let values = [None, Some(0), Some(7), Some(-2)];
    cases!(|a: Option<i32>, b: Option<i32>|
        number: i32 [
            a.unwrap(), a.expect("needs \"a\" 100%"), a.unwrap_or(3), a.unwrap_or_else(|| b.unwrap()),
            a.unwrap_or_default(), a.map_or(1, |x| 10 / x), a.map_or_else(|| 4, |x| x + 1),
            { let mut a = a; *a.insert(4) += 1; a.unwrap() }, { let mut a = a; *a.get_or_insert(4) += 1; a.unwrap() },
            { let mut a = a; *a.get_or_insert_with(|| b.unwrap()) },
            a.into_iter().chain(b).sum(), a.iter().count() as i32,
        ]
        option: Option<i32> [
            a.map(|x| x * 2), a.and(b), a.and_then(|x| 10i32.checked_div(x)), a.filter(|x| *x > 0), a.or(b),
            a.or_else(|| b), a.xor(b), a.as_ref().copied(), a.as_ref().cloned(), Some(a).flatten(), a.max(b), a.min(b),
            Option::from(3), a.is_some().then(|| 1 / b.unwrap_or(1)), b.is_none().then_some(2),
            { let mut a = a; if let Some(x) = a.as_mut() { *x += 1 } a },
        ]
        two: (Option<i32>, Option<i32>) [{ let mut a = a; (a.take(), a) }, { let mut a = a; (a.replace(9), a) }]
        zipped: Option<(i32, i32)> [a.zip(b)]
        result: Result<i32, u8> [a.ok_or(1), a.ok_or_else(|| 2)]
        truth: bool [a.is_some_and(|x| x > 0), a.is_none_or(|x| x > 0), a == b, a != b, a < b, a >= b, a == Some(7)]
    )
    .agree(pairs(&values, &values));
}

#[device]
#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
enum Problem {
    Negative { by: i32 },
    Code(u8),
}

#[device]
impl From<u8> for Problem {
    fn from(code: u8) -> Self {
        Self::Code(code + 1)
    }
}

#[device]
fn difference(a: Result<i32, u8>, b: Result<i32, u8>) -> Result<i32, Problem> {
    let difference = a? - b?;
    if difference < 0 { Err(Problem::Negative { by: -difference })? } else { Ok(difference) }
}

#[device]
fn total(values: &[Option<i32>]) -> Option<i32> {
    let mut total = 0i32;
    for value in values {
        total = total.checked_add((*value)?)?;
    }
    Some(total)
}

#[test]
fn result_methods_and_the_question_mark() {
    let values = [Ok(0), Ok(5), Ok(i32::MAX), Err(1), Err(255)];
    cases!(|a: Result<i32, u8>, b: Result<i32, u8>|
        number: i32 [
            a.unwrap(), a.expect("needs a"), a.unwrap_err() as i32, a.unwrap_or(3), a.unwrap_or_else(|e| e as i32),
            a.unwrap_or_default(), a.map_or(1, |x| x / 2), a.map_or_else(|e| e.into(), |x| -x), difference(a, b).unwrap(),
        ]
        result: Result<i32, u8> [
            a.map(|x| x / 2), a.map_err(|e| e / 2), a.and(b), a.and_then(|_| b), a.or(b), a.or_else(|e| Ok(e as i32)),
            a.as_ref().map(|x| *x).map_err(|e| *e), (|| -> Result<i32, u8> { Ok(a? ^ b?) })(),
        ]
        converted: Result<i32, Problem> [difference(a, b)]
        option: Option<i32> [a.ok(), a.err().map(i32::from), total(&[a.ok(), b.ok()])]
        truth: bool [a.is_ok(), a.is_err(), a.is_ok_and(|x| x > 0), a.is_err_and(|e| e > 1), a == b, a < b]
    )
    .agree(pairs(&values, &values));
}

#[test]
fn chars_and_orderings() {
    cases!(|code: u32|
        letter: Option<char> [
            char::from_u32(code), Some(code as u8 as char), Some(char::from(code as u8).to_ascii_uppercase()),
            char::from_u32(code).map(|c| c.to_ascii_lowercase()),
        ]
        class: Option<[bool; 5]> [char::from_u32(code).map(|c| {
            [c.is_ascii(), c.is_ascii_digit(), c.is_ascii_lowercase(), c.is_ascii_uppercase(), c.is_ascii_alphabetic()]
        })]
        order: Ordering [
            code.cmp(&65).reverse(), code.cmp(&65).then(Ordering::Less), code.cmp(&65).then_with(|| 1.cmp(&0)),
            (code, 1).cmp(&(65, 2)), [1, code].cmp(&[1, 97]), (code > 60).cmp(&true), (code as u8 as char).cmp(&'a'),
        ]
        tests: ([bool; 6], i8) [{
            let order = code.cmp(&65);
            ([order.is_eq(), order.is_ne(), order.is_lt(), order.is_le(), order.is_gt(), order.is_ge()], order as i8)
        }]
    )
    .agree(each([0, 48, 64, 65, 90, 97, 123, 0xe9, 0xd7ff, 0xd800, 0xdfff, 0xe000, 0x10ffff, 0x110000]));
}
