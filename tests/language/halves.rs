//! `f16` and `bf16` give the results of the crate `half`.

use crate::support::{each, pairs, queue};
use cl_runtime::prelude::*;
use std::cmp::Ordering;

macro_rules! halves {
    ($module:ident: $ty:ident) => {
        mod $module {
            use super::*;
            use half::$ty;

            #[test]
            fn operations() {
                let ordinary = [0.0, -0.0, 1.0, -1.337, 0.1, 3.0, 255.5, 1e-3].map($ty::from_f32);
                let edges = [$ty::MAX, $ty::MIN_POSITIVE, $ty::MIN_POSITIVE_SUBNORMAL, $ty::NEG_INFINITY, $ty::NAN];
                let values = [&ordinary[..], &edges].concat();
                cases!(|a: $ty, b: $ty|
                    value: $ty [
                        a + b, a - b, a * b, a / b, a % b, -a, a * b + a, a.min(b), a.max(b), a.signum(),
                        a.copysign(b), a.clamp($ty::NEG_ONE, b), [a, b, a].iter().sum(), [a, b, b].into_iter().product(),
                        { let mut total = a; total *= b; total += &a; total }, <$ty>::from(a.to_f32() as i8),
                    ]
                    wide: f64 [a.to_f64(), f32::from(a).into(), [a, b].iter().map(|half| half.to_f32()).sum::<f32>().into()]
                    class: [bool; 5] [[a.is_nan(), a.is_infinite(), a.is_finite(), a.is_normal(), a.is_sign_negative()]]
                    category: std::num::FpCategory [a.classify()]
                    compared: [bool; 6] [[a < b, a <= b, a > b, a >= b, a == b, a != b]]
                    order: Option<Ordering> [a.partial_cmp(&b), Some(a.total_cmp(&b))]
                )
                .agree(pairs(&values, &values));
            }

            #[test]
            fn rounding_is_to_nearest_and_even() {
                let between = |bits: u16| {
                    let middle = $ty::from_bits(bits).to_f32() / 2.0 + $ty::from_bits(bits + 1).to_f32() / 2.0;
                    [middle.next_down(), middle, middle.next_up(), -middle]
                };
                let values = (0..0x7f80).step_by(61).flat_map(between).chain([f32::MAX, f32::from_bits(0x7f80_0001)]);
                agree!(|x: f32| -> $ty { <$ty>::from_f32(x) }, each(values));
            }

            #[test]
            fn algorithms_take_them() {
                let queue = queue();
                let mut values = queue.buffer(&[3.0, -1.5, 0.25, 8.0].map($ty::from_f32)).unwrap();
                assert_eq!(cl_algorithms::sum(&queue, &values).unwrap().get(0).unwrap().to_f32(), 9.75);
                cl_algorithms::sort_by(&queue, &mut values, closure!(|a: $ty, b: $ty| a.total_cmp(&b))).unwrap();
                assert_eq!(values.to_vec().unwrap(), [-1.5, 0.25, 3.0, 8.0].map($ty::from_f32));
            }
        }
    };
}

halves!(ieee: f16);
halves!(brain: bf16);
