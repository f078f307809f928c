//! Functions that std's floats lack, for the host and for device code.
//!
//! ```
//! use cl_runtime::math;
//! use cl_runtime::prelude::*;
//!
//! #[kernel]
//! fn normal_cdf(it: Item, values: &mut [f32]) {
//!     let value = &mut values[it.global_id(0)];
//!     *value = 0.5 * math::erfc(-*value / 2f32.sqrt());
//! }
//!
//! let queue = Queue::new()?;
//! let mut values = queue.buffer(&[1.0])?;
//! queue.parallel_for(1, normal_cdf(&mut values))?;
//! assert!((values.get(0)? - 0.841345).abs() < 1e-5);
//! # Ok::<(), cl_runtime::Error>(())
//! ```
//!
//! Each function states its greatest error, which holds on both sides, except under `fast_math`. An *ulp* is one unit in the
//! last place of the result, and ε is the type's `EPSILON`. An argument outside a function's domain gives NaN.

pub mod approximate;
mod bessel;
mod chebyshev;
mod digamma;
mod exact;
mod function;
mod half_turns;
mod inverse_erf;
mod tables;

pub use exact::{frexp, ldexp, next_after, remainder};
pub use function::Special;
pub(crate) use function::number;

use crate::library::intrinsics as i;
use function::functions;
use std::f64::consts::{FRAC_2_SQRT_PI, LN_10, PI};

functions! {
    |x, y|

    /// The error function, within 16 ulp.
    erf: libm::erf, i::erf, number::<T>(FRAC_2_SQRT_PI) * (-x * x).exp();

    /// `1 - erf(x)`, within 16 ulp also where that is tiny.
    erfc: libm::erfc, i::erfc, number::<T>(-FRAC_2_SQRT_PI) * (-x * x).exp();

    /// The inverse of [`erf()`], for `x` from -1 to 1, within 8 ulp.
    erf_inv: inverse_erf::of_erf, inverse_erf::of_erf, (y * y).exp() / number(FRAC_2_SQRT_PI);

    /// The inverse of [`erfc()`], for `x` from 0 to 2, within 8 ulp.
    erfc_inv: inverse_erf::of_erfc, inverse_erf::of_erfc, -(y * y).exp() / number(FRAC_2_SQRT_PI);

    /// The gamma function, within 16 ulp.
    gamma: libm::tgamma, i::gamma, y * digamma::of(x);

    /// The logarithm of the magnitude of [`gamma()`], within 16 ε times the greater of 1 and the result's magnitude.
    ln_gamma: libm::lgamma, i::ln_gamma, digamma::of(x);

    /// The Bessel function J₀, within 16 ε. Beyond 1, that bound shrinks as the peaks do, by `sqrt(x)`.
    j0: libm::j0, bessel::j0, -j1(x);

    /// The Bessel function J₁, with the bound of [`j0()`]. Below 1, that bound shrinks as `x` does.
    j1: libm::j1, bessel::j1, bessel::slope_of_j1(x, y);

    /// The Bessel function Y₀, for `x` from 0 on, with the bound of [`j0()`]. Below 1, it is within 16 ε times the greater
    /// of 1 and the result's magnitude.
    y0: libm::y0, bessel::y0, -y1(x);

    /// The Bessel function Y₁, for `x` from 0 on, with the bound of [`y0()`].
    y1: libm::y1, bessel::y1, y0(x) - y / x;

    /// `1 / sqrt(x)`, within 2 ulp.
    rsqrt: reciprocal_root, i::rsqrt, number::<T>(-0.5) * y * y * y;

    /// 10 to the power of `x`, within 3 ulp.
    exp10: libm::exp10, i::exp10, y * number(LN_10);

    /// `sin(π x)`, within 4 ulp however large `x` is.
    sin_pi: half_turns::sin, i::sin_pi, cos_pi(x) * number(PI);

    /// `cos(π x)`, within 4 ulp however large `x` is.
    cos_pi: half_turns::cos, i::cos_pi, sin_pi(x) * number(-PI);
}

fn reciprocal_root(x: f64) -> f64 {
    x.sqrt().recip()
}
