//! Control flow, patterns, constants, macros, hints and float modes.

use super::support::{Child, on_each_queue};
use cl_runtime::prelude::*;
use std::marker::PhantomData;
use std::mem::offset_of;

#[derive(Clone, Copy, Debug, DeviceType)]
#[repr(C)]
struct Record {
    tag: u8,
    value: i32,
}

#[derive(Clone, Copy, DeviceType)]
enum Shape {
    Point,
    Square(i32),
    Box { width: i32, height: i32 },
}

const LIMIT: i32 = 10;
const ORIGIN: Record = Record { tag: 1, value: -3 };
const BY_REFERENCE: &Record = &ORIGIN;
const PRIMES: &[i32] = &[2, 3, 5, 7];
const COMPLAINT: &str = "out of range";
static SQUARES: [i32; 4] = [0, 1, 4, 9];

impl Record {
    const SCALE: i32 = 4;
}

#[device]
fn area(shape: Shape) -> i32 {
    use Shape::Square;

    match shape {
        Shape::Point => 0,
        Square(side @ 1..=9) | Shape::Box { width: side, height: 1 } => side * side,
        Square(LIMIT) => -1,
        Square(_) => -2,
        Shape::Box { width, height } if width > height => width * height,
        Shape::Box { .. } => -3,
    }
}

#[device]
fn half_of_even(x: i32) -> Option<i32> {
    let 0 = x.checked_rem(2)? else { return None };
    Some(x / 2)
}

#[device]
fn first_factors(n: i32) -> i32 {
    let mut found = 0;
    'outer: for a in 2..n {
        let mut b = 1;
        while b < a {
            b += 1;
            if a * b < n {
                continue;
            } else if a * b > n {
                continue 'outer;
            }
            found = 100 * a + b;
            break 'outer;
        }
    }
    found
}

#[device]
fn unrolled(values: [i32; 8]) -> i32 {
    let mut total = 0;
    #[unroll]
    for value in values {
        total += value;
    }
    let mut i = 0;
    #[unroll(4)]
    while i < 8 {
        total ^= values[i];
        i += 1;
    }
    total
}

#[device]
fn twice(f: impl Fn(i32) -> i32, x: i32) -> i32 {
    f(f(x))
}

#[device]
const fn next(x: i32) -> i32 {
    x + 1
}

#[device]
fn last_of<T: Copy, const N: usize>(values: &[T; N]) -> T {
    values[N - 1]
}

#[device]
fn larger<'a>(a: &'a mut i32, b: &'a mut i32) -> &'a mut i32 {
    if *a > *b { a } else { b }
}

#[device]
fn must_hold(n: i32) -> i32 {
    assert!(n > 0);
    assert!(n > 1, "{n} is {}", COMPLAINT);
    assert_eq!(n, n.abs());
    assert_ne!(n, 0, "a message");
    debug_assert!(n > 2);
    debug_assert_eq!(n, n.abs());
    debug_assert_ne!(n, 1);
    match n {
        1000 => panic!("{n:>6} is {:#x}", n),
        1001 => unreachable!(),
        1002 => todo!(),
        1003 => unimplemented!("not for {n:?}"),
        _ => n,
    }
}

same_as_host! { the_subset(
    n: i32 = 12,
    v: [i32; 8] = [3, 1, 4, 1, 5, 9, 2, 6],
    shape: Shape = Shape::Square(3),
) -> i64 {
    (if n > 3 { 1 } else { 2 }), (if let Some(half) = half_of_even(n) { half } else { -1 }),
    (if let Some(half) = half_of_even(n) && let Some(rest) = half_of_even(half) && rest > 1 { rest } else { 0 }),
    { let mut x = n; loop { x += 5; if x % 7 == 0 { break x; } } }, ('found: { if n > 0 { break 'found 1; } 2 }),
    { let mut x = n; while let Some(half) = half_of_even(x) { x = half; } x }, first_factors(n), unrolled(v),
    area(shape), area(Shape::Point), area(Shape::Square(n - 2)), area(Shape::Box { width: n, height: 2 }),
    (match (n, n > 0, 'c') { (..0, ..) => 0, (12.., true, 'a'..='z') => 1, _ => 2 }),
    (match &v[1..] { [] => 0, [(..=0), ..] => 1, [first, middle @ .., last] => first + middle[1] + last, [_] => 2 }),
    { let &Record { tag, ref value } = &Record { value: n, ..ORIGIN }; tag as i32 + *value },
    { let mut a = 1; let mut b = n; (a, b) = (b, a); [a, _] = [a - b, 0]; Record { value: b, .. } = ORIGIN; a * b },
    { let offset = n; twice(move |x| x + offset, 1) }, twice(next, n), last_of(&v), last_of::<bool, 1>(&[n > 0]),
    { let mut calls = 0; let mut count = || calls += n; count(); count(); calls },
    { let mut pair = (n, 3); *larger(&mut pair.0, &mut pair.1) += 1; pair.0 },
    { let _: PhantomData<u8> = PhantomData; 0 },
    ORIGIN.value, BY_REFERENCE.tag, PRIMES[n as usize % 4], SQUARES[v[0] as usize], Record::SCALE, i32::MAX,
    const { LIMIT * 2 }, size_of::<Record>(), align_of::<Record>(), std::mem::size_of::<u64>(),
    must_hold(n), matches!(shape, Shape::Square(side) if side > 2), cfg!(debug_assertions), line!(), (column!() > 0),
    offset_of!(Record, value),
}}

#[device]
#[track_caller]
fn require_positive(x: i32) {
    assert!(x > 0, "{x} is not positive");
}

const FIRST_LINE: u32 = line!();

#[kernel]
fn fail(it: Item, how: u32, x: i32, values: &mut [i32]) {
    let i = it.global_id(0);
    match how {
        0 => values[i + 5] = 0,
        1 => values[i] /= x,
        2 => require_positive(x),
        3 => values[i] = half_of_even(x + 1).expect("an even number"),
        _ => values[i] += i32::MAX,
    }
}

#[test]
fn a_panic_is_a_fault() {
    let mut messages = vec![
        "index out of bounds: the len is 1 but the index is 5",
        "attempt to divide by zero",
        "0 is not positive",
        "an even number",
    ];
    if cfg!(debug_assertions) {
        messages.push("attempt to add with overflow");
    }
    on_each_queue(|queue| {
        for (how, message) in (0..).zip(&messages) {
            let mut values = queue.buffer(&[1])?;
            let error = queue.parallel_for(1, fail(how, 0, &mut values))?.wait().unwrap_err();
            let fault = error.fault().unwrap();
            assert_eq!(fault.message(), *message);
            assert_eq!((fault.kernel(), fault.file(), fault.line()), ("fail", file!(), FIRST_LINE + 6 + how));
            assert_eq!(fault.work_item(), [0]);
        }
        Ok(())
    });
}

#[kernel]
fn report(_: Item, record: Record, x: f32) {
    print!("[{}", record.value);
    println!(" {record:?} {x:.2} {0:>4} {0:04x} {0:b} {x:e}]", record.tag);
    println!("[{} {} {}]", stringify!(a + b), concat!("c", 1), file!());
    eprint!("[to ");
    eprintln!("stderr]");
    dbg!(record.tag + 1);
}

#[test]
fn a_kernel_can_print() {
    let child = Child::new(|| Queue::new()?.parallel_for(1, report(Record { tag: 11, value: -2 }, 1.5))?.wait());
    let printed = child.run(|command| command);
    assert!(printed.stdout.contains("[-2 Record { tag: 11, value: -2 } 1.50   11 000b 1011 1.5e0]\n"));
    assert!(printed.stdout.contains(concat!("[a + b c1 ", file!(), "]\n")));
    assert!(printed.stderr.contains("[to stderr]\n") && printed.stderr.contains(" = 12\n"));
}

#[kernel]
fn exact(_: Item, a: f64, b: f64, value: &mut f64) {
    *value = a * b + value.sqrt() / a;
}

#[kernel(fused)]
fn fused(_: Item, a: f32, b: f32, value: &mut f32) {
    *value += a * b;
}

#[kernel(fast_math)]
fn fast(_: Item, a: f32, b: f32, value: &mut f32) {
    *value += a.exp() / b;
}

#[test]
fn each_float_mode_computes() {
    on_each_queue(|queue| {
        let mut double = queue.buffer(&[2.0])?;
        queue.parallel_for(1, exact(0.1, 0.7, &mut double))?;
        assert_eq!(double.get(0)?, 0.1 * 0.7 + 2f64.sqrt() / 0.1);

        let mut single = queue.buffer(&[2.0])?;
        queue.parallel_for(1, fused(3.0, 4.0, &mut single))?;
        assert_eq!(single.get(0)?, 14.0);
        queue.parallel_for(1, fast(0.0, 4.0, &mut single))?;
        assert!((single.get(0)? - 14.25).abs() < 1e-3);
        Ok(())
    });
}
