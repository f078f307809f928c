//! The Bessel functions for devices, which have none of their own.
//!
//! Near zero, each is a smooth function of `x²`, less its known singularity. Farther out, each is a wave whose two
//! amplitudes are smooth functions of `1 / x²`.

use super::Special;
use super::chebyshev::{Series, sum};
use super::function::number;
use super::tables::{J0, J1, P0, P1, Q0, Q1, Y0, Y1};
use crate::DeviceFloat;
use cl_macros::{device, library};
use std::f64::consts::{FRAC_2_PI, FRAC_2_SQRT_PI};

/// Where the waves begin. The tables depend on it.
const FAR: f64 = 4.0;

#[library]
pub(super) fn j0<T: DeviceFloat>(x: T) -> T {
    if x.abs() <= number(FAR) { near::<J0, T>(x) } else { waves::<P0, Q0, T>(x.abs()).0 }
}

#[library]
pub(super) fn j1<T: DeviceFloat>(x: T) -> T {
    if x.abs() <= number(FAR) { x * near::<J1, T>(x) } else { x.signum() * waves::<P1, Q1, T>(x.abs()).1 }
}

#[library]
pub(super) fn y0<T: DeviceFloat>(x: T) -> T {
    if x <= number(FAR) {
        number::<T>(FRAC_2_PI) * x.ln() * near::<J0, T>(x) + near::<Y0, T>(x)
    } else {
        waves::<P0, Q0, T>(x).1
    }
}

#[library]
pub(super) fn y1<T: DeviceFloat>(x: T) -> T {
    if x.is_zero() {
        T::neg_infinity()
    } else if x <= number(FAR) {
        let two_over_pi = number::<T>(FRAC_2_PI);
        x * (two_over_pi * x.ln() * near::<J1, T>(x) + near::<Y1, T>(x)) - two_over_pi / x
    } else {
        -waves::<P1, Q1, T>(x).0
    }
}

/// Near zero, the derivatives of `y / x` would cancel, so that comes from its series.
#[device(crate = crate)]
pub(super) fn slope_of_j1<T: Special>(x: T, y: T) -> T {
    if x.abs() < number(0.01) {
        let square = x * x;
        let from_fourth_power = number::<T>(1.0 / 384.0) - square * number(1.0 / 18432.0);
        super::j0(x) - (number::<T>(0.5) - square * (number::<T>(1.0 / 16.0) - square * from_fourth_power))
    } else {
        super::j0(x) - y / x
    }
}

#[library]
fn near<S: Series, T: DeviceFloat>(x: T) -> T {
    sum::<S, T>(x * x * number(2.0 / (FAR * FAR)) - T::one())
}

/// `P cos - Q sin` and `P sin + Q cos` of the angle `x - π/4`, times `sqrt(2 / (π x))`.
#[library]
fn waves<P: Series, Q: Series, T: DeviceFloat>(x: T) -> (T, T) {
    if x.is_infinite() {
        return (T::zero(), T::zero());
    }
    let ratio = number::<T>(FAR) / x;
    let t = (ratio + ratio) * ratio - T::one();
    let (p, q) = (sum::<P, T>(t), ratio * sum::<Q, T>(t));
    // Subtracting π/4 would round a large angle. These are the sine and cosine after it, times the root of 2.
    let (sin, cos) = x.sin_cos();
    let (sin, cos) = (sin - cos, sin + cos);
    let peak = number::<T>(FRAC_2_SQRT_PI / 2.0) / x.sqrt();
    (peak * (p * cos - q * sin), peak * (p * sin + q * cos))
}
