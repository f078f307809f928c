//! The inverses of the error function. Both sides run this code.
//!
//! The result `x` is nearly `p * sqrt(w)`, where `p = erf(x)` and `w = -ln(1 - p²)`. The tables hold the rest.

use super::chebyshev::sum;
use super::function::number;
use super::tables::{InverseErfCentre, InverseErfFarTail, InverseErfTail};
use crate::DeviceFloat;
use cl_macros::device;

#[device(crate = crate)]
pub(super) fn of_erf<T: DeviceFloat>(p: T) -> T {
    p * ratio((T::one() - p) * (T::one() + p))
}

#[device(crate = crate)]
pub(super) fn of_erfc<T: DeviceFloat>(q: T) -> T {
    (T::one() - q) * ratio(q * (number::<T>(2.0) - q))
}

/// `x / p`, from `1 - p²`.
#[device(crate = crate)]
fn ratio<T: DeviceFloat>(one_less_square: T) -> T {
    let w = -one_less_square.ln();
    if w <= number(4.0) {
        return sum::<InverseErfCentre, T>(w * number(0.5) - T::one());
    }
    let root = w.sqrt();
    if root <= number(6.0) {
        root * sum::<InverseErfTail, T>(number::<T>(6.0) / root - number(2.0))
    } else {
        // Only infinity is beyond the table, and any factor will do for that.
        root * sum::<InverseErfFarTail, T>(number::<T>(15.0) / root - number(1.5))
    }
}
