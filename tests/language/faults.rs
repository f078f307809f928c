//! A panic is a fault with the host's message and place; what cannot be compiled is an error that names the item.

#![allow(clippy::all)]

use crate::support::{each, fault_of, queue};
use cl_runtime::Error;
use cl_runtime::prelude::*;

#[derive(Clone, Copy, Debug, DeviceType)]
struct Sample {
    level: f32,
    flags: (bool, char),
    next: Option<u8>,
}

#[test]
fn messages() {
    cases!(|n: i32| outcome: () [
        assert!(n > 1), assert!(n % 2 == 0 && (n, 1).0 < 100), assert!(n > 1, "n is {n}, not {}", 2),
        assert_eq!(n, 2), assert_ne!(n as f32 / 4.0, 0.25, "with {:?}", Some(n)), assert_eq!([n, 1], [2, 1]),
        debug_assert!(n > 1), debug_assert_eq!((n, true), (2, true)),
        if n < 2 { panic!() }, if n < 2 { unreachable!() }, if n < 2 { unreachable!("at {n}") },
        if n < 2 { todo!() }, if n < 2 { unimplemented!("case {0} and {0}", n) },
        if n < 2 { panic!("100% \"quoted\" %s %n */ /* \\ {{}} \n ??/ λ") },
        if n < 2 { panic!("{n:5}|{n:<5}|{n:^+7}|{n:05}|{n:#x}|{n:#010b}|{:X}|{n:*>4}", n as u8) },
        if n < 2 { panic!("{0} {0:?} {0:.2} {0:e} {0:8.3} {1} {1:?} {2}", n as f32 / 3.0, n as f64 * 1e21, n as f32 / 0.0) },
        if n < 2 { panic!("{} {:?} {} {} {}", 'λ', '\n', n > 0, n as u64, i64::MIN + n.abs() as i64) },
        if n < 2 { panic!("{:?}", Sample { level: n as f32, flags: (true, '"'), next: (n > 0).then_some(3) }) },
        if n < 2 { panic!("{} {:?} {:>6}", "text", "a \"b\"\n", "pad") },
        if n < 2 { panic!("{}", if n > 0 { "positive" } else { "negative" }) },
        assert_eq!([n, 2].iter().max(), Some(&1)),
        assert_eq!([n, 2].iter().find(|x| **x < 0), Some(&-1)),
        { let _ = ('a'.clamp('b', n as u8 as char), true.clamp(n < 2, false)); },
        { let _ = Err::<(), _>("no way").unwrap(); },
    ])
    .agree(each([-7, 1, 2]));
}

#[device]
fn inverse(n: usize) -> usize {
    100 / n
}

#[kernel]
fn fail(_: Item, case: &usize, values: &mut [usize]) {
    let zero = values[0];
    values[0] = match *case {
        0 => values[zero + 5],
        1 => inverse(zero),
        2 => zero
            .checked_sub(1) //
            .unwrap(),
        3 => (0..3)
            .map(|n| {
                assert!(n < zero);
                n
            })
            .sum(),
        4 => values[zero + 2..].len(),
        _ => cl_test_library::thrice(i32::MAX - 40 + zero as i32).checked_add(i32::MAX).expect("fits") as usize,
    };
}

#[test]
fn a_fault_names_the_hosts_file_and_line() {
    let place = |queue: &Queue, case: usize| {
        let (case, mut values) = (queue.buffer(&[case]).unwrap(), queue.zeroed(1).unwrap());
        let fault = fault_of(queue.parallel_for(1, fail(&case, &mut values)).unwrap().wait().unwrap_err());
        (fault.file().to_owned(), fault.line(), fault.message().to_owned())
    };
    for case in 0..6 {
        assert_eq!(place(&queue(), case), place(&Queue::host(), case));
    }
}

#[kernel]
fn sum_rows(it: Item, rows: usize, columns: &[u32], x: &[u32], out: &mut [u32]) {
    for row in 0..rows {
        for column in columns {
            out[it.global_id(0)] += x[it.global_id(0) + row + *column as usize];
        }
    }
}

/// NVIDIA's code does not leave these loops by `return`.
#[test]
fn a_fault_in_nested_loops_ends_its_item() {
    let queue = queue();
    let (columns, x) = (queue.buffer(&[0, 3]).unwrap(), queue.buffer(&[1; 68]).unwrap());
    let mut out = queue.zeroed(64).unwrap();
    let nvidia = cl_codegen::DeviceProfile::sample("nvidia").unwrap();
    assert!(sum_rows(3, &columns, &x, &mut out).source_for(64, &nvidia).unwrap().contains("exit;"));

    let fault = fault_of(queue.parallel_for(64, sum_rows(3, &columns, &x, &mut out)).unwrap().wait().unwrap_err());
    assert_eq!(fault.work_item(), [63]);
    assert_eq!(fault.message(), "index out of bounds: the len is 68 but the index is 68");
    out.take_fault().unwrap();
    assert_eq!(out.get(63).unwrap(), 5);
}

#[device]
fn is_even(n: u32) -> bool {
    n == 0 || is_odd(n - 1)
}

#[device]
fn is_odd(n: u32) -> bool {
    n != 0 && is_even(n - 1)
}

#[device]
fn depth(n: u32) -> u32 {
    n.checked_sub(1).map_or(0, |n| deeper(n))
}

#[device]
fn deeper(n: u32) -> u32 {
    depth(n) + 1
}

#[test]
fn mutual_recursion_is_an_error_that_names_the_function() {
    let queue = queue();
    let mut out = queue.zeroed::<u32>(1).unwrap();
    let direct = queue.parallel_for(1, lambda!(|it| out[it.global_id(0)] = is_even(out[0]) as u32));
    let through_closure = queue.parallel_for(1, lambda!(|it| out[it.global_id(0)] = depth(out[0])));
    for (launched, name) in [(direct, "is_even"), (through_closure, "deeper")] {
        let Err(Error::Compile { message, .. }) = launched else { panic!("`{name}` was launched") };
        assert!(message.contains(&format!("`{name}` is recursive")) && message.contains(file!()), "{message}");
    }
}
