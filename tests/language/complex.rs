//! `Complex` has num-complex's values, also at zeros, infinities and NaN.

use crate::support::{each, pairs};
use cl_runtime::prelude::*;
use num_traits::{One, Zero};

fn grid<T: Copy>(parts: &[T]) -> Vec<Complex<T>> {
    pairs(parts, parts).into_iter().map(|(re, im)| Complex::new(re, im)).collect()
}

#[test]
#[allow(clippy::op_ref)]
fn arithmetic_is_exact() {
    let values = grid(&[0.0, -0.0, 0.1, -2.7, 1e20, f32::INFINITY]);
    let others =
        [Complex::new(0.7, -1.3), Complex::new(-0.0, 0.0), Complex::new(3.0, f32::NAN), Complex::new(-5.0, 1e30)];
    cases!(|z: Complex<f32>, w: Complex<f32>|
        complex: Complex<f32> [
            z + w, z - w, z * w, z / w, z % w, -z, &z * &w, &z - w, z / &w,
            z + w.re, z - w.re, z * w.re, z / w.re, z % w.re, w.re + z, w.re - z, w.re * z, w.re / z,
            { let mut z = z; z += w; z }, { let mut z = z; z -= w.re; z }, { let mut z = z; z *= w; z },
            { let mut z = z; z /= w; z }, { let mut z = z; z %= w; z }, { let mut z = z; z *= &w.im; z },
            z.conj(), z.inv(), z.scale(w.re), z.unscale(w.re), z.powu(5), z.powi(w.re as i32), z.powu(0),
            Complex::i(), Complex::zero(), Complex::one(), Complex::from(z.im),
            [z, w, z].iter().sum(), [z, w, z].into_iter().product(),
        ]
        real: f32 [z.norm_sqr(), z.l1_norm()]
        class: [bool; 5] [[z.is_nan(), z.is_infinite(), z.is_finite(), z.is_zero(), z == w]]
    )
    .agree(pairs(&values, &others));
}

#[test]
fn integer_parts_overflow_as_on_the_host() {
    let values = grid(&[0, 3, -7, i32::MAX]);
    cases!(|z: Complex<i32>, w: Complex<i32>| complex: Complex<i32> [z + w, z * w, z / w, z % w, z.conj(), z.powu(2), z.powu(1)])
        .agree(pairs(&values, &grid(&[0, 2])));
}

/// Finite parts are near, relative to the larger of the two; the others are the same.
fn near(host: Complex<f64>, device: Complex<f64>) -> bool {
    let scale = [host.re, host.im, 1.0].into_iter().filter(|part| part.is_finite()).map(f64::abs).fold(0.0, f64::max);
    [(host.re, device.re), (host.im, device.im)].into_iter().all(|(host, device)| match host.is_finite() {
        true if host == 0.0 && device == 0.0 => host.is_sign_negative() == device.is_sign_negative(),
        true => (host - device).abs() <= 1e-12 * scale,
        false => host == device || (host.is_nan() && device.is_nan()),
    })
}

#[test]
fn functions_are_near_and_keep_the_edge_cases() {
    let values = grid(&[0.0, -0.0, 1.0, -1.0, 0.3, -4.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN]);
    cases!(|z: Complex<f64>| value: Complex<f64> [
        Complex::new(z.norm(), z.arg()), Complex::new(z.to_polar().1, 0.0), Complex::from_polar(z.re, z.im),
        Complex::cis(z.re), z.exp(), z.exp2(), z.expf(3.0), z.ln(), z.log(3.0), z.log2(), z.log10(), z.sqrt(), z.cbrt(),
        z.powf(1.7), z.powf(0.0), z.powc(Complex::new(0.6, -1.5)), z.finv(), Complex::new(2.0, 1.0).fdiv(z),
        z.sin(), z.cos(), z.tan(), z.sinh(), z.cosh(), z.tanh(),
        z.asin(), z.acos(), z.atan(), z.asinh(), z.acosh(), z.atanh(),
    ])
    .agree_by(each(values), |host, device| near(host.value.unwrap(), device.value.unwrap()));
}
