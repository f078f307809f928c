//! `cl_runtime::math`, against values of high precision and against the host.

use crate::support::{each, pairs, queue};
use cl_runtime::math::{self, approximate};
use cl_runtime::prelude::*;

const NAMES: [&str; 14] = [
    "erf", "erfc", "erf_inv", "erfc_inv", "gamma", "ln_gamma", "j0", "j1", "y0", "y1", "rsqrt", "exp10", "sin_pi",
    "cos_pi",
];

#[kernel]
fn all_functions<T: DeviceFloat>(it: Item, arguments: &[T], values: &mut [[T; 14]]) {
    let x = arguments[it.global_id(0)];
    values[it.global_id(0)] = [
        math::erf(x),
        math::erfc(x),
        math::erf_inv(x),
        math::erfc_inv(x),
        math::gamma(x),
        math::ln_gamma(x),
        math::j0(x),
        math::j1(x),
        math::y0(x),
        math::y1(x),
        math::rsqrt(x),
        math::exp10(x),
        math::sin_pi(x),
        math::cos_pi(x),
    ];
}

fn evaluated<T: DeviceFloat>(queue: &Queue, arguments: &[f64]) -> Vec<[f64; 14]> {
    let arguments = queue.buffer(&Vec::from_iter(arguments.iter().map(|x| T::from(*x).unwrap()))).unwrap();
    let mut values = queue.zeroed(arguments.len()).unwrap();
    queue.parallel_for(arguments.len(), all_functions(&arguments, &mut values)).unwrap();
    values.to_vec().unwrap().into_iter().map(|row| row.map(|value| value.to_f64().unwrap())).collect()
}

/// The documented bound on the error, over the type's `EPSILON`.
fn bound(name: &str, x: f64, exact: f64) -> f64 {
    let ulp = exact.abs().log2().floor().exp2();
    match name {
        "erf" | "erfc" | "gamma" => 16.0 * ulp,
        "erf_inv" | "erfc_inv" => 8.0 * ulp,
        "ln_gamma" => 16.0 * exact.abs().max(1.0),
        "j1" if x.abs() < 1.0 => 16.0 * x.abs(),
        "y0" | "y1" if x < 1.0 => 16.0 * exact.abs().max(1.0),
        "j0" | "j1" | "y0" | "y1" => 16.0 / x.abs().max(1.0).sqrt(),
        "rsqrt" => 2.0 * ulp,
        "exp10" => 3.0 * ulp,
        "sin_pi" | "cos_pi" => 4.0 * ulp,
        _ => panic!("`{name}` has no bound"),
    }
}

fn errors_are_within_their_bounds<T: DeviceFloat>() {
    let row = |line: &'static str| {
        let words = Vec::from_iter(line.split(' '));
        (words[0], words[1].parse::<f64>().unwrap(), words[2].parse::<f64>().unwrap())
    };
    let fits = |&(_, x, exact): &(&str, f64, f64)| {
        T::from(x).unwrap().to_f64() == Some(x) && T::from(exact).unwrap().is_normal()
    };
    let rows = Vec::from_iter(include_str!("math_values.txt").lines().skip(1).map(row).filter(fits));
    assert!(NAMES.iter().all(|name| rows.iter().filter(|row| row.0 == *name).count() >= 10));

    let mut misses = Vec::new();
    for queue in [queue(), Queue::host()] {
        let values = evaluated::<T>(&queue, &Vec::from_iter(rows.iter().map(|row| row.1)));
        for (&(name, x, exact), values) in rows.iter().zip(values) {
            let found = values[NAMES.iter().position(|known| *known == name).unwrap()];
            let share = (found - exact).abs() / bound(name, x, exact) / T::epsilon().to_f64().unwrap();
            if share > 1.0 || share.is_nan() {
                misses.push(format!("{name}({x:e}) is {found:e} on {}, {share:.1} times the bound", queue.device()));
            }
        }
    }
    assert!(misses.is_empty(), "\n{}", misses.join("\n"));
}

/// Wherever the host gives zero, infinity or NaN, the device gives the same.
fn edges_agree<T: DeviceFloat>() {
    let edges = [0.0, -0.0, 0.5, -0.5, 1.0, -1.0, 2.0, -2.0, 3.0, 500.0, 1e30, -1e30];
    let edges = [&edges[..], &[f64::INFINITY, f64::NEG_INFINITY, f64::NAN]].concat();
    let (on_host, on_device) = (evaluated::<T>(&Queue::host(), &edges), evaluated::<T>(&queue(), &edges));
    let mut misses = Vec::new();
    for ((x, on_host), on_device) in edges.iter().zip(on_host).zip(on_device) {
        for ((name, host), device) in NAMES.iter().zip(on_host).zip(on_device) {
            let is_near = host == device || (host.is_normal() && (device / host - 1.0).abs() < 1e-4);
            if !(is_near || host.is_nan() && device.is_nan()) {
                misses.push(format!("{name}({x:e}): host {host:e}, device {device:e}"));
            }
        }
    }
    assert!(misses.is_empty(), "\n{}", misses.join("\n"));
}

macro_rules! floats {
    ($module:ident: $ty:ident, $tolerance:literal) => {
        mod $module {
            use super::*;

            const EDGES: [$ty; 14] = [
                0.0, -0.0, 1.0, -1.5, 0.1, 2.0, 7.0, 1e10, $ty::MAX, $ty::MIN_POSITIVE, $ty::MIN_POSITIVE / -40.0,
                $ty::INFINITY, $ty::NEG_INFINITY, $ty::NAN,
            ];

            #[test]
            fn functions_are_within_their_bounds() {
                errors_are_within_their_bounds::<$ty>();
            }

            #[test]
            fn functions_agree_at_the_edges() {
                edges_agree::<$ty>();
            }

            #[test]
            fn exact_functions_have_the_hosts_bits() {
                cases!(|a: $ty, b: $ty|
                    value: $ty [
                        math::remainder(a, b), math::next_after(a, b), math::ldexp(a, b as i32),
                        math::ldexp(a, (b * -20.0) as i32), math::ldexp(a, (b * -150.0) as i32),
                    ]
                    split: ($ty, i32) [math::frexp(a)]
                    class: std::num::FpCategory [a.classify()]
                    decoded: (u64, i16, i8) [num_traits::Float::integer_decode(if a.is_nan() { b.min(1.0) } else { a })]
                )
                .agree(pairs(&EDGES, &EDGES));
                assert_eq!(math::frexp::<$ty>(-12.0), (-0.75, 4));
                assert_eq!(math::remainder::<$ty>(7.0, 2.0), -1.0);
                assert_eq!(math::next_after::<$ty>(1.0, 2.0), 1.0 + $ty::EPSILON);
            }

            #[test]
            fn approximate_functions_are_near() {
                cases!(|x: $ty| near: $ty [
                    approximate::sin(x), approximate::cos(x), approximate::exp(x), approximate::exp2(x),
                    approximate::ln(x), approximate::log2(x), approximate::sqrt(x), approximate::rsqrt(x),
                    approximate::recip(x),
                ])
                .agree_by(each([0.1, 0.7, 2.0, 3.0]), |host, device| {
                    (device.near.unwrap() / host.near.unwrap() - 1.0).abs() < $tolerance
                });
            }
        }
    };
}

floats!(single: f32, 1e-3);
floats!(double: f64, 1e-14);

#[test]
fn single_precision_needs_no_double() {
    assert!(!all_functions::source::<f32>().unwrap().contains("double"));
}

#[test]
fn only_the_call_that_asks_is_approximate() {
    #[kernel]
    fn mixed(_: Item, x: &mut f32, y: &mut f64) {
        (*x, *y) = (approximate::sin(*x) + x.cos(), approximate::exp(*y));
    }

    let source = mixed::source().unwrap();
    assert!(source.contains("native_sin(") && source.matches("native_").count() == 1, "{source}");
}
