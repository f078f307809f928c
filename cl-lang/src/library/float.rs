//! The methods of floats.

use super::integer::Integer;
use super::intrinsics::{self as i, on_host};
use super::number::{Number, foreign};
use super::twin;
use crate::probe::{Shared, Sig, Thunk};
use cl_macros::library;
use std::cmp::Ordering;
use std::num::FpCategory;

macro_rules! float_traits {
    (unary: $($unary:ident)*; binary: $($binary:ident)*; constants: $($constant:ident)*;) => {
        /// The bodies that call an intrinsic are for `f32` and `f64`. `Float` requires those methods, so a user's
        /// impl replaces them.
        #[library]
        #[diagnostic::on_unimplemented(
            message = "`{Self}` is not a `Float` in device code",
            note = "in generic host code, bound it by `DeviceFloat`; for a type of your own, mark its impls `#[device]`"
        )]
        pub trait Float: foreign::Float + twin::Num + twin::NumCast + twin::PartialOrd + twin::Neg {
            $(fn $unary(self) -> Self { i::$unary(self) })*
            $(fn $binary(self, other: Self) -> Self { i::$binary(self, other) })*
            $(fn $constant() -> Self;)*

            fn epsilon() -> Self { Self::from(f32::EPSILON).unwrap() }
            fn mul_add(self, a: Self, b: Self) -> Self { i::mul_add(self, a, b) }
            fn recip(self) -> Self { Self::one() / self }
            fn fract(self) -> Self { self - self.trunc() }
            fn log(self, base: Self) -> Self { self.ln() / base.ln() }
            fn sin_cos(self) -> (Self, Self) { (self.sin(), self.cos()) }
            fn is_nan(self) -> bool { self != self }
            fn is_infinite(self) -> bool { self.abs() == Self::infinity() }
            fn is_finite(self) -> bool { self.abs() < Self::infinity() }
            fn is_normal(self) -> bool { self.is_finite() && self.abs() >= Self::min_positive_value() }
            fn is_subnormal(self) -> bool { !self.is_zero() && self.abs() < Self::min_positive_value() }
            fn is_sign_negative(self) -> bool;
            fn is_sign_positive(self) -> bool { !self.is_sign_negative() }
            fn signum(self) -> Self { if self.is_nan() { self } else { Self::one().copysign(self) } }
            fn abs_sub(self, other: Self) -> Self { if self <= other { Self::zero() } else { self - other } }
            fn integer_decode(self) -> (u64, i16, i8);

            fn classify(self) -> FpCategory {
                if self.is_nan() {
                    FpCategory::Nan
                } else if self.is_infinite() {
                    FpCategory::Infinite
                } else if self.is_normal() {
                    FpCategory::Normal
                } else if self.is_zero() {
                    FpCategory::Zero
                } else {
                    FpCategory::Subnormal
                }
            }

            fn copysign(self, sign: Self) -> Self {
                if self.is_sign_negative() == sign.is_sign_negative() { self } else { -self }
            }

            fn to_degrees(self) -> Self {
                self * (Self::from(180u8).unwrap() / (-Self::one()).acos())
            }

            fn to_radians(self) -> Self {
                self * ((-Self::one()).acos() / Self::from(180u8).unwrap())
            }

            fn clamp(self, min: Self, max: Self) -> Self {
                assert!(min <= max, "min > max, or either was NaN. min = {min:?}, max = {max:?}");
                let raised = if self < min { min } else { self };
                if raised > max { max } else { raised }
            }

            /// Squares and multiplies in the host's order, and so rounds as it does.
            fn powi(self, exponent: i32) -> Self {
                let (mut result, mut square, mut rest) = (Self::one(), self, exponent.unsigned_abs());
                // Written out for small exponents, so that a constant one leaves no loop.
                if rest & 1 == 1 { result = square; }
                square = square * square;
                if rest & 2 == 2 { result = result * square; }
                rest >>= 2;
                while rest != 0 {
                    square = square * square;
                    if rest & 1 == 1 { result = result * square; }
                    rest >>= 1;
                }
                if exponent < 0 { result.recip() } else { result }
            }
        }

        macro_rules! floats {
            ($ty:ident) => {
                #[library]
                impl Float for $ty {
                    fn nan() -> Self { $ty::NAN }
                    fn infinity() -> Self { $ty::INFINITY }
                    fn neg_infinity() -> Self { $ty::NEG_INFINITY }
                    fn neg_zero() -> Self { -0.0 }
                    fn min_value() -> Self { $ty::MIN }
                    fn max_value() -> Self { $ty::MAX }
                    fn min_positive_value() -> Self { $ty::MIN_POSITIVE }
                    fn epsilon() -> Self { $ty::EPSILON }
                    fn is_sign_negative(self) -> bool { self.to_bits().cast_signed() < 0 }
                    fn copysign(self, sign: Self) -> Self { i::copysign(self, sign) }
                    fn to_degrees(self) -> Self { self * const { (1.0 as $ty).to_degrees() } }
                    fn to_radians(self) -> Self { self * const { (1.0 as $ty).to_radians() } }

                    fn integer_decode(self) -> (u64, i16, i8) {
                        let fraction_bits = $ty::MANTISSA_DIGITS - 1;
                        let (magnitude, leading_one) = (self.abs().to_bits() as u64, 1 << fraction_bits);
                        let (biased, fraction) = ((magnitude >> fraction_bits) as i16, magnitude & (leading_one - 1));
                        let mantissa = if biased == 0 { fraction << 1 } else { fraction | leading_one };
                        let bias = $ty::MAX_EXP as i16 - 1 + fraction_bits as i16;
                        (mantissa, biased - bias, if self.is_sign_negative() { -1 } else { 1 })
                    }
                }
            };
        }
    };
}

float_traits! {
    unary: abs floor ceil round trunc sqrt cbrt exp exp2 exp_m1 ln ln_1p log2 log10
        sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh;
    binary: atan2 powf hypot min max;
    constants: nan infinity neg_infinity neg_zero min_value max_value min_positive_value;
}

floats!(f32);
floats!(f64);

/// The methods that `f32` and `f64` have beyond `Float`.
#[library]
pub trait FloatBits: twin::Float + Number {
    type Bits: Integer;

    fn to_bits(self) -> Self::Bits {
        i::reinterpret(self)
    }

    fn from_bits(bits: Self::Bits) -> Self {
        i::reinterpret(bits)
    }

    fn round_ties_even(self) -> Self {
        i::round_ties_even(self)
    }

    fn rem_euclid(self, other: Self) -> Self {
        let remainder = self % other;
        if remainder < Self::zero() { remainder + other.abs() } else { remainder }
    }

    fn div_euclid(self, other: Self) -> Self {
        let quotient = (self / other).trunc();
        if self % other < Self::zero() { quotient - other.signum() } else { quotient }
    }

    fn midpoint(self, other: Self) -> Self {
        let (two, sum) = (Self::one() + Self::one(), self + other);
        if sum.is_finite() { sum / two } else { self / two + other / two }
    }

    fn total_cmp(&self, other: &Self) -> Ordering {
        let key = |value: Self| {
            let bits = value.to_bits().cast_signed();
            if bits.is_negative() { bits ^ <<Self::Bits as Integer>::AsSigned as Integer>::GREATEST } else { bits }
        };
        key(*self).cmp(&key(*other))
    }
}

impl FloatBits for f32 {
    type Bits = u32;
}

impl FloatBits for f64 {
    type Bits = u64;
}

macro_rules! constants {
    ($($name:ident $shadow:ident),*) => {
        #[allow(non_snake_case)]
        pub trait FloatConst: foreign::FloatConst + crate::DeviceType + std::ops::Add<Output = Self> + std::ops::Div<Output = Self> {
            $(#[doc(hidden)] fn $shadow() -> Sig<Self, impl Thunk, Shared> {
                on_host!(Self::$name())
            })*
        }
    };
}

constants!(
    E E_on_the_device, PI PI_on_the_device, TAU TAU_on_the_device, SQRT_2 SQRT_2_on_the_device,
    FRAC_1_PI FRAC_1_PI_on_the_device, FRAC_2_PI FRAC_2_PI_on_the_device, FRAC_2_SQRT_PI FRAC_2_SQRT_PI_on_the_device,
    FRAC_1_SQRT_2 FRAC_1_SQRT_2_on_the_device, FRAC_PI_2 FRAC_PI_2_on_the_device, FRAC_PI_3 FRAC_PI_3_on_the_device,
    FRAC_PI_4 FRAC_PI_4_on_the_device, FRAC_PI_6 FRAC_PI_6_on_the_device, FRAC_PI_8 FRAC_PI_8_on_the_device,
    LN_2 LN_2_on_the_device, LN_10 LN_10_on_the_device, LOG2_E LOG2_E_on_the_device, LOG10_E LOG10_E_on_the_device,
    LOG2_10 LOG2_10_on_the_device, LOG10_2 LOG10_2_on_the_device
);

impl FloatConst for f32 {}
impl FloatConst for f64 {}
