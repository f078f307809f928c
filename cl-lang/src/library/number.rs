//! The twins of num-traits' basic traits.

use super::intrinsics::on_host;
use super::twin;
use crate::probe::{Primitive, Shared, Sig, Thunk};
use cl_macros::library;

/// Under this path the macro adds no twin, which a twin's own supertrait must not have.
pub(super) mod foreign {
    pub use num_traits::{Float, FloatConst, FromPrimitive, Num, NumAssign, NumCast, One, Signed, ToPrimitive, Zero};
}

#[library]
pub trait Zero: foreign::Zero + twin::Add {
    fn zero() -> Self;
    fn is_zero(&self) -> bool;
}

#[library]
pub trait One: foreign::One + twin::Mul {
    fn one() -> Self;

    fn is_one(&self) -> bool
    where
        Self: PartialEq,
    {
        *self == Self::one()
    }
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a number in device code",
    note = "in generic host code, bound it by `DeviceNum` or `DeviceFloat`; for a type of your own, mark its impls `#[device]`"
)]
pub trait Num: foreign::Num + twin::PartialEq + Zero + One + twin::Sub + twin::Div + twin::Rem {
    #[doc(hidden)]
    fn from_str_radix_on_the_device(_: &str, _: u32) -> Sig<Result<Self, Self::FromStrRadixErr>, impl Thunk, Shared> {
        Sig::new(crate::probe::undefined)
    }
}

pub trait NumAssign:
    foreign::NumAssign + Num + twin::AddAssign + twin::SubAssign + twin::MulAssign + twin::DivAssign + twin::RemAssign
{
}

impl<T> NumAssign for T where
    T: foreign::NumAssign
        + Num
        + twin::AddAssign
        + twin::SubAssign
        + twin::MulAssign
        + twin::DivAssign
        + twin::RemAssign
{
}

#[library]
pub trait Signed: foreign::Signed + twin::Num + twin::Neg {
    fn abs(&self) -> Self;
    fn signum(&self) -> Self;
    fn is_positive(&self) -> bool;
    fn is_negative(&self) -> bool;
    fn abs_sub(&self, other: &Self) -> Self;
}

/// An integer or a float.
pub trait Number: Primitive + Num + twin::PartialOrd {
    #[doc(hidden)]
    const IS_FLOAT: bool;
}

#[library]
fn equals_zero<T: Number>(value: &T) -> bool {
    *value == T::zero()
}

macro_rules! numbers {
    ($is_float:literal: $($ty:ty),*) => {$(
        impl Zero for $ty {
            fn zero_on_the_device() -> Sig<Self, impl Thunk, Shared> {
                on_host!(0 as $ty)
            }

            fn is_zero_on_the_device(&self) -> Sig<bool, impl Thunk, Shared> {
                equals_zero::__device(self)
            }
        }

        impl One for $ty {
            fn one_on_the_device() -> Sig<Self, impl Thunk, Shared> {
                on_host!(1 as $ty)
            }
        }

        impl Num for $ty {}

        impl Number for $ty {
            const IS_FLOAT: bool = $is_float;
        }
    )*};
}

numbers!(false: i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);
numbers!(true: f32, f64);

macro_rules! signed {
    ($positive:ident $negative:ident: $($ty:ty),*) => {$(
        // By value, these names find the types' own methods first.
        #[library]
        impl Signed for $ty {
            fn abs(&self) -> Self { (*self).abs() }
            fn abs_sub(&self, other: &Self) -> Self { if *self <= *other { 0 as $ty } else { *self - *other } }
            fn signum(&self) -> Self { (*self).signum() }
            fn is_positive(&self) -> bool { (*self).$positive() }
            fn is_negative(&self) -> bool { (*self).$negative() }
        }
    )*};
}

signed!(is_positive is_negative: i8, i16, i32, i64, isize);
signed!(is_sign_positive is_sign_negative: f32, f64);
