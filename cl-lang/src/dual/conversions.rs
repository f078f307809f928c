//! From plain numbers, which become constants, and to them, which drops the gradient.

use super::Dual;
use crate::DeviceType;
use crate::library::convert::Bounds;
use crate::library::number::Number;
use crate::library::twin;
use cl_macros::{device, library};
use num_traits::{Float, FloatConst, FromPrimitive, NumCast, ToPrimitive};

#[device(crate = crate)]
impl<T: Float, const N: usize> NumCast for Dual<T, N> {
    fn from<P: ToPrimitive>(number: P) -> Option<Self> {
        Some(Self::constant(<T as NumCast>::from(number)?))
    }
}

macro_rules! primitives {
    ($($ty:ty, $to:ident, $from:ident;)*) => {
        impl<T: Float, const N: usize> ToPrimitive for Dual<T, N> {
            $(fn $to(&self) -> Option<$ty> { self.value.$to() })*
        }

        #[device(crate = crate)]
        impl<T: Float + FromPrimitive + DeviceType, const N: usize> FromPrimitive for Dual<T, N> {
            $(fn $from(number: $ty) -> Option<Self> { Some(Self::constant(T::$from(number)?)) })*
        }
    };
}

primitives! {
    i8, to_i8, from_i8; i16, to_i16, from_i16; i32, to_i32, from_i32; i64, to_i64, from_i64; isize, to_isize, from_isize;
    u8, to_u8, from_u8; u16, to_u16, from_u16; u32, to_u32, from_u32; u64, to_u64, from_u64; usize, to_usize, from_usize;
    f32, to_f32, from_f32; f64, to_f64, from_f64;
}

#[library]
impl<T: Float, const N: usize> twin::ToPrimitive for Dual<T, N> {
    fn convert<U: Number + Bounds>(&self) -> Option<U> {
        self.value.convert()
    }
}

impl<T, const N: usize> Bounds for Dual<T, N> {}

macro_rules! constants {
    ($($name:ident)*) => {
        impl<T: Float + FloatConst, const N: usize> FloatConst for Dual<T, N> {
            $(fn $name() -> Self { Self::constant(T::$name()) })*
        }
    };
}

constants! {
    E PI TAU SQRT_2 FRAC_1_PI FRAC_2_PI FRAC_2_SQRT_PI FRAC_1_SQRT_2 FRAC_PI_2 FRAC_PI_3 FRAC_PI_4 FRAC_PI_6 FRAC_PI_8
    LN_2 LN_10 LOG2_E LOG10_E LOG2_10 LOG10_2
}

impl<T: Float + FloatConst + DeviceType, const N: usize> twin::FloatConst for Dual<T, N> {}
