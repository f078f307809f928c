//! The functions of `Float`. Each value comes from the plain function, and so has its bits.

use super::Dual;
use crate::math::number;
use cl_macros::device;
use num_traits::{Float, Signed};
use std::f64::consts::{LN_2, LN_10};
use std::num::FpCategory;

macro_rules! float {
    (
        constants: $($constant:ident)*;
        tests: $($test:ident)*;
        steps: $($step:ident)*;
        slopes |$x:ident, $y:ident|: $($smooth:ident $slope:expr;)*
    ) => {
        #[device(crate = crate)]
        impl<T: Float, const N: usize> Float for Dual<T, N> {
            $(fn $constant() -> Self { Self::constant(T::$constant()) })*
            $(fn $test(self) -> bool { self.value.$test() })*
            $(fn $step(self) -> Self { Self::constant(self.value.$step()) })*

            $(fn $smooth(self) -> Self {
                let $x = self.value;
                let $y = $x.$smooth();
                self.chain($y, $slope)
            })*

            fn classify(self) -> FpCategory {
                self.value.classify()
            }

            fn integer_decode(self) -> (u64, i16, i8) {
                self.value.integer_decode()
            }

            fn fract(self) -> Self {
                Self { value: self.value.fract(), gradient: self.gradient }
            }

            fn abs(self) -> Self {
                if self.value.is_sign_negative() { -self } else { self }
            }

            fn abs_sub(self, other: Self) -> Self {
                if self <= other { Self::constant(T::zero()) } else { self - other }
            }

            fn min(self, other: Self) -> Self {
                if other < self || self.value.is_nan() { other } else { self }
            }

            fn max(self, other: Self) -> Self {
                if other > self || self.value.is_nan() { other } else { self }
            }

            fn clamp(self, min: Self, max: Self) -> Self {
                let value = self.value.clamp(min.value, max.value);
                let raised = if self < min { min } else { self };
                Self { value, gradient: if raised > max { max.gradient } else { raised.gradient } }
            }

            fn mul_add(self, factor: Self, addend: Self) -> Self {
                let value = self.value.mul_add(factor.value, addend.value);
                Self { value, gradient: (self * factor + addend).gradient }
            }

            fn powi(self, exponent: i32) -> Self {
                let (base, value) = (self.value, self.value.powi(exponent));
                let one_power_less = match exponent {
                    0 => T::zero(),
                    1.. => base.powi(exponent - 1),
                    _ => value / base,
                };
                self.chain(value, T::from(exponent).unwrap() * one_power_less)
            }

            fn powf(self, exponent: Self) -> Self {
                let (base, power) = (self.value, exponent.value);
                let value = base.powf(power);
                // At a base of zero, both formulas would multiply zero by infinity.
                let by_base = if power.is_zero() { T::zero() } else { power * base.powf(power - T::one()) };
                let by_power = if value == T::zero() { T::zero() } else { value * base.ln() };
                self.chain_with(exponent, value, [by_base, by_power])
            }

            fn log(self, base: Self) -> Self {
                self.ln() / base.ln()
            }

            fn hypot(self, other: Self) -> Self {
                let length = self.value.hypot(other.value);
                self.chain_with(other, length, [self.value / length, other.value / length])
            }

            fn atan2(self, other: Self) -> Self {
                // The square of the length could overflow.
                let length = self.value.hypot(other.value);
                let slopes = [other.value / length / length, -self.value / length / length];
                self.chain_with(other, self.value.atan2(other.value), slopes)
            }

            fn sin_cos(self) -> (Self, Self) {
                let (sin, cos) = self.value.sin_cos();
                (self.chain(sin, cos), self.chain(cos, -sin))
            }
        }
    };
}

float! {
    constants: nan infinity neg_infinity neg_zero min_value max_value min_positive_value epsilon;
    tests: is_nan is_infinite is_finite is_normal is_subnormal is_sign_positive is_sign_negative;
    steps: floor ceil round trunc signum;
    slopes |x, y|:
        recip -(y * y);
        sqrt (y + y).recip();
        cbrt (number::<T>(3.0) * y * y).recip();
        exp y;
        exp2 y * number(LN_2);
        exp_m1 x.exp();
        ln x.recip();
        ln_1p (T::one() + x).recip();
        log2 (x * number(LN_2)).recip();
        log10 (x * number(LN_10)).recip();
        sin x.cos();
        cos -x.sin();
        tan T::one() + y * y;
        asin ((T::one() - x) * (T::one() + x)).sqrt().recip();
        acos -((T::one() - x) * (T::one() + x)).sqrt().recip();
        atan (T::one() + x * x).recip();
        sinh x.cosh();
        cosh x.sinh();
        tanh x.cosh().recip().powi(2);
        asinh x.hypot(T::one()).recip();
        acosh ((x - T::one()).sqrt() * (x + T::one()).sqrt()).recip();
        atanh ((T::one() - x) * (T::one() + x)).recip();
        to_degrees T::one().to_degrees();
        to_radians T::one().to_radians();
}

#[device(crate = crate)]
impl<T: Float, const N: usize> Signed for Dual<T, N> {
    fn abs(&self) -> Self {
        <Self as Float>::abs(*self)
    }

    fn signum(&self) -> Self {
        <Self as Float>::signum(*self)
    }

    fn is_positive(&self) -> bool {
        self.value.is_sign_positive()
    }

    fn is_negative(&self) -> bool {
        self.value.is_sign_negative()
    }

    fn abs_sub(&self, other: &Self) -> Self {
        <Self as Float>::abs_sub(*self, *other)
    }
}
