//! Floats: bit for bit where the result is exact, and otherwise within OpenCL's limits.

use crate::support::{each, pairs};
use cl_runtime::prelude::*;
use std::cmp::Ordering;

macro_rules! floats {
    ($module:ident: $ty:ident, $bits:ident) => {
        mod $module {
            use super::*;

            const EDGES: [$ty; 16] = [
                0.0, -0.0, 1.0, -1.0, 0.1, 2.5, -3.5, 0.5 - $ty::EPSILON / 4.0, 1.0 / $ty::EPSILON - 0.5, $ty::MAX,
                $ty::MIN_POSITIVE, $ty::MIN_POSITIVE / -8.0, 1e10, $ty::INFINITY, $ty::NEG_INFINITY, $ty::NAN,
            ];

            #[test]
            fn exact_operations() {
                cases!(|a: $ty, b: $ty|
                    value: $ty [
                        a + b, a - b, a * b, a / b, a % b, -a, a * b + a, a.mul_add(b, a), a.sqrt(), a.recip(), a.abs(),
                        a.floor(), a.ceil(), a.round(), a.round_ties_even(), a.trunc(), a.fract(), a.signum(),
                        a.copysign(b), a.rem_euclid(b), a.div_euclid(b), a.to_degrees(), a.to_radians(),
                        a.clamp(-1.0, b), a.powi(b as i8 as i32), $ty::from_bits(a.to_bits() ^ 1), a.midpoint(b),
                        // Either zero may be the lesser, and adding 0.0 makes them one.
                        a.min(b) + 0.0, a.max(b) + 0.0,
                        // Some devices have instructions for constant bounds.
                        (1.0 - a).clamp(0.0, 1.0), (a * b).clamp(0.0, 1.0), (a + b).clamp(-2.0, -0.0),
                        // What a careless simplifier would fold.
                        a + 0.0, a - 0.0, 0.0 - a, a * 0.0, a * 1.0, a / 3.0, (a + b) - b,
                    ]
                    bits: $bits [a.to_bits()]
                    class: [bool; 7] [[
                        a.is_nan(), a.is_infinite(), a.is_finite(), a.is_normal(), a.is_subnormal(),
                        a.is_sign_negative(), a.is_sign_positive(),
                    ]]
                    compared: [bool; 6] [[a < b, a <= b, a > b, a >= b, a == b, a != b]]
                    order: Option<Ordering> [a.partial_cmp(&b), Some(a.total_cmp(&b))]
                )
                .agree(pairs(&EDGES, &EDGES));
            }

            #[test]
            #[allow(clippy::unnecessary_cast)]
            fn casts_saturate() {
                let around = |bits: i32| {
                    let power = (2.0 as $ty).powi(bits);
                    [power.next_down(), power, power.next_up(), power - 1.0, power + 1.0].into_iter().flat_map(|a| [a, -a])
                };
                cases!(|a: $ty|
                    signed: (i8, i16, i32, i64, isize) [(a as i8, a as i16, a as i32, a as i64, a as isize)]
                    unsigned: (u8, u16, u32, u64, usize) [(a as u8, a as u16, a as u32, a as u64, a as usize)]
                    float: (f32, f64) [(a as f32, a as f64)]
                )
                .agree(each([0, 7, 8, 15, 16, 31, 32, 63, 64].into_iter().flat_map(around).chain(EDGES)));
            }

            /// Each limit is OpenCL's in ulp. The host may be two more from the true value.
            #[test]
            fn functions_are_within_their_limits() {
                let special = [0.0, -0.0, 1.0, -1.0, 1e-20, 88.0, $ty::INFINITY, $ty::NEG_INFINITY, $ty::NAN];
                let ordinary = (0..24).map(|step| (step as $ty - 11.3) * if step % 2 == 0 { 0.07 } else { 1.9 });
                let values: Vec<$ty> = special.into_iter().chain(ordinary).collect();
                cases!(|a: $ty, b: $ty| near: ($ty, $bits) [
                    (a.cbrt(), 2), (a.exp(), 3), (a.exp2(), 3), (a.exp_m1(), 3), (a.ln(), 3), (a.ln_1p(), 2),
                    (a.log2(), 3), (a.log10(), 3), (a.log(b), 9), (a.sin(), 4), (a.cos(), 4), (a.tan(), 5),
                    (a.sin_cos().0, 4), (a.sin_cos().1, 4), (a.asin(), 4), (a.acos(), 4), (a.atan(), 5), (a.sinh(), 4),
                    (a.cosh(), 4), (a.tanh(), 5), (a.asinh(), 4), (a.acosh(), 4), (a.atanh(), 5), (a.atan2(b), 6),
                    (a.powf(b), 16), (a.hypot(b), 4),
                ])
                .agree_by(pairs(&values, &[0.0, -0.0, 0.5, -3.0, 7.3, $ty::INFINITY, $ty::NAN]), |host, device| {
                    let ((host, limit), (device, _)) = (host.near.unwrap(), device.near.unwrap());
                    host.is_nan() == device.is_nan()
                        && (host.is_nan() || host.to_bits().abs_diff(device.to_bits()) <= limit + 2)
                });
            }
        }
    };
}

floats!(single: f32, u32);
floats!(double: f64, u64);

#[test]
fn wide_integers_round_once_to_floats() {
    let ties = [(1 << 24) + 1, (1 << 53) + 1, (1 << 60) + (1 << 36) + 1, (1 << 63) + (1 << 39) + 1, u64::MAX - 1024];
    agree!(
        |a: u64| -> [(f32, f64); 3] {
            [(a as f32, a as f64), (a as i64 as f32, a as i64 as f64), (a as u32 as f32, a as i32 as f64)]
        },
        each(ties)
    );
}
