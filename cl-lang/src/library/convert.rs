//! Conversions, `Clone` and `Default`.

use super::integer::Integer;
use super::intrinsics::{self as i, cast, on_host};
use super::number::{Number, foreign};
use super::twin;
use crate::DeviceType;
use crate::probe::{Shared, Sig, Thunk};
use cl_macros::library;
use std::ops::{Range, RangeInclusive};

/// Under this path the macro adds no twin, which a twin's own supertrait must not have.
mod std_traits {
    pub use std::{clone::Clone, convert::From, convert::Into, convert::TryFrom, convert::TryInto, default::Default};
}

#[library]
#[diagnostic::on_unimplemented(
    message = "`{Self}::from({T})` is not available in device code",
    note = "mark the `From` impl `#[device]`"
)]
pub trait From<T>: std_traits::From<T> {
    fn from(value: T) -> Self;
}

#[library]
impl<T> From<T> for T {
    fn from(value: T) -> T {
        value
    }
}

#[library]
fn widen<T, U: crate::probe::Primitive>(value: T) -> U {
    cast(value)
}

macro_rules! lossless {
    ($($from:ty => $($to:ty),*;)*) => {$($(
        impl From<$from> for $to {
            fn from_on_the_device(value: $from) -> Sig<Self, impl Thunk, Shared> {
                widen::__device(value)
            }
        }
    )*)*};
}

lossless! {
    bool => u8, u16, u32, u64, usize, i8, i16, i32, i64, isize, f32, f64;
    u8 => u16, u32, u64, usize, i16, i32, i64, isize, f32, f64, char;
    i8 => i16, i32, i64, isize, f32, f64;
    u16 => u32, u64, usize, i32, i64, f32, f64;
    i16 => i32, i64, isize, f32, f64;
    u32 => u64, i64, f64;
    i32 => i64, f64;
    f32 => f64;
    char => u32, u64;
}

#[library]
impl<T> From<T> for Option<T> {
    fn from(value: T) -> Self {
        Some(value)
    }
}

#[library]
pub trait Into<T>: std_traits::Into<T> {
    fn into(self) -> T;
}

#[library]
impl<T, U: twin::From<T>> Into<U> for T {
    fn into(self) -> U {
        U::from(self)
    }
}

#[library]
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be cloned in device code",
    note = "make it `Copy`, or put `#[device]` above its derives"
)]
pub trait Clone: std_traits::Clone {
    fn clone(&self) -> Self;
}

#[library]
impl<T: Copy> Clone for T {
    fn clone(&self) -> T {
        *self
    }
}

/// Ranges are not `Copy`, yet could become so, and so cannot have the twin.
#[library]
pub trait CloneRange: Sized {
    fn clone(&self) -> Self {
        i::read(self)
    }
}

impl<T> CloneRange for Range<T> {}
impl<T> CloneRange for RangeInclusive<T> {}

/// The host evaluates `default` once, when the kernel is compiled.
pub trait Default: std_traits::Default + DeviceType {
    #[doc(hidden)]
    fn default_on_the_device() -> Sig<Self, impl Thunk, Shared> {
        on_host!(Self::default())
    }
}

impl<T: std_traits::Default + DeviceType> Default for T {}

/// Converts a number as num-traits does: to an integer only if its whole part fits.
#[library]
fn checked<T: Number, U: Number + Bounds>(value: T) -> Option<U> {
    let converted: U = cast(value);
    let fits = match (T::IS_FLOAT, U::IS_FLOAT) {
        (_, true) => true,
        (true, false) => i::trunc(value) >= cast(U::FLOOR) && value < cast(U::CEILING),
        (false, false) => cast::<U, T>(converted) == value && (value < T::zero()) == (converted < U::zero()),
    };
    if fits { Some(converted) } else { None }
}

/// Prints as std's, whose field is private.
#[library]
struct TryFromIntError(());

/// `TryFrom` between integers.
#[library]
pub trait FromInteger<T: Integer>: Integer + Bounds + std_traits::TryFrom<T> {
    fn try_from(value: T) -> Result<Self, Self::Error> {
        i::same(checked::<T, Self>(value).ok_or(TryFromIntError(())))
    }
}

impl<T: Integer, U: Integer + Bounds + std_traits::TryFrom<T>> FromInteger<T> for U {}

/// `TryInto` between integers.
#[library]
pub trait IntoInteger<U: Integer + Bounds>: Integer + std_traits::TryInto<U> {
    fn try_into(self) -> Result<U, Self::Error> {
        i::same(checked::<Self, U>(self).ok_or(TryFromIntError(())))
    }
}

impl<T: Integer + std_traits::TryInto<U>, U: Integer + Bounds> IntoInteger<U> for T {}

/// An integer type holds `FLOOR..CEILING`. Both are powers of two or zero, and so exact.
pub trait Bounds {
    #[doc(hidden)]
    const FLOOR: f32 = 0.0;
    #[doc(hidden)]
    const CEILING: f32 = 0.0;
}

impl Bounds for f32 {}
impl Bounds for f64 {}

macro_rules! numeric {
    ($($ty:ty, $to:ident, $from:ident;)*) => {
        #[library]
        pub trait ToPrimitive: foreign::ToPrimitive + Sized {
            fn convert<U: Number + Bounds>(&self) -> Option<U> {
                if U::IS_FLOAT { checked(self.to_f64()?) } else { checked(self.to_i64()?) }
            }

            $(fn $to(&self) -> Option<$ty> { self.convert() })*
        }

        #[library]
        pub trait FromPrimitive: foreign::FromPrimitive + twin::Num + twin::PartialOrd + DeviceType + Bounds {
            $(fn $from(value: $ty) -> Option<Self>;)*
        }

        #[library]
        impl<T: Number + Bounds + foreign::FromPrimitive> FromPrimitive for T {
            $(fn $from(value: $ty) -> Option<Self> { checked(value) })*
        }
    };
}

numeric! {
    i8, to_i8, from_i8; i16, to_i16, from_i16; i32, to_i32, from_i32; i64, to_i64, from_i64; isize, to_isize, from_isize;
    u8, to_u8, from_u8; u16, to_u16, from_u16; u32, to_u32, from_u32; u64, to_u64, from_u64; usize, to_usize, from_usize;
    f32, to_f32, from_f32; f64, to_f64, from_f64;
}

macro_rules! integer_bounds {
    ($($ty:ty),*) => {$(
        impl Bounds for $ty {
            const FLOOR: f32 = <$ty as Integer>::LEAST as f32;
            const CEILING: f32 = (<$ty as Integer>::GREATEST / 2 + 1) as f32 * 2.0;
        }
    )*};
}

integer_bounds!(i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);

#[library]
impl<T: Number + foreign::ToPrimitive> ToPrimitive for T {
    fn convert<U: Number + Bounds>(&self) -> Option<U> {
        checked(*self)
    }
}

pub use num_cast::NumCast;

/// In a module of its own, where it is not in scope beside `From`.
mod num_cast {
    use super::{Bounds, Number, foreign, library, twin};

    #[library]
    pub trait NumCast: foreign::NumCast + twin::ToPrimitive {
        fn from<N: twin::ToPrimitive>(number: N) -> Option<Self>;
    }

    #[library]
    impl<T: Number + Bounds + foreign::NumCast> NumCast for T {
        fn from<N: twin::ToPrimitive>(number: N) -> Option<T> {
            number.convert()
        }
    }
}

#[library(extension = CharMethods)]
impl char {
    fn from_u32(code: u32) -> Option<char> {
        (code <= 0x10ffff && !(0xd800..0xe000).contains(&code)).then(|| cast(code))
    }

    fn is_ascii(&self) -> bool {
        *self <= '\x7f'
    }

    fn is_ascii_digit(&self) -> bool {
        matches!(*self, '0'..='9')
    }

    fn is_ascii_lowercase(&self) -> bool {
        matches!(*self, 'a'..='z')
    }

    fn is_ascii_uppercase(&self) -> bool {
        matches!(*self, 'A'..='Z')
    }

    fn is_ascii_alphabetic(&self) -> bool {
        self.is_ascii_lowercase() || self.is_ascii_uppercase()
    }

    fn to_ascii_uppercase(&self) -> char {
        if self.is_ascii_lowercase() { cast(*self as u32 ^ 0x20) } else { *self }
    }

    fn to_ascii_lowercase(&self) -> char {
        if self.is_ascii_uppercase() { cast(*self as u32 ^ 0x20) } else { *self }
    }
}
