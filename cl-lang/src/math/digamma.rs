//! The slope of `ln_gamma`. It is plain arithmetic, so that a `Dual` finds the higher derivatives.

use super::function::number;
use super::{Special, cos_pi, sin_pi};
use cl_macros::device;
use std::f64::consts::PI;

/// From here on, the asymptotic series below is as precise as an `f64`.
const SHIFT: u8 = 12;

#[device(crate = crate)]
pub(super) fn of<T: Special>(x: T) -> T {
    let is_negative = x < T::zero();
    let mirrored = of_positive(if is_negative { T::one() - x } else { x });
    if is_negative { mirrored - number::<T>(PI) * cos_pi(x) / sin_pi(x) } else { mirrored }
}

#[device(crate = crate)]
fn of_positive<T: Special>(x: T) -> T {
    let (mut shifted, mut passed) = (x, T::zero());
    for _ in 0..SHIFT {
        passed = passed + shifted.recip();
        shifted = shifted + T::one();
    }
    // The coefficients are the Bernoulli numbers B(2n), over 2n.
    let coefficients: [T; 7] = [
        number(1.0 / 12.0),
        number(-1.0 / 120.0),
        number(1.0 / 252.0),
        number(-1.0 / 240.0),
        number(1.0 / 132.0),
        number(-691.0 / 32760.0),
        number(1.0 / 12.0),
    ];
    let reciprocal = shifted.recip();
    let square = reciprocal * reciprocal;
    let series = coefficients.iter().rev().fold(T::zero(), |sum, coefficient| (sum + *coefficient) * square);
    shifted.ln() - number::<T>(0.5) * reciprocal - series - passed
}
