//! The types that fragments hold.

use super::Tf32;
use crate::DeviceType;
use cl_codegen::definition::Factors;
use cl_macros::device;

/// What a [`Fragment`](super::Fragment) can hold: a [`Factor`], or an `f32` or `i32` for their sums.
#[diagnostic::on_unimplemented(
    message = "a fragment cannot hold `{Self}`",
    note = "factors are `f16`, `bf16`, `Tf32`, `i8` or `f64`, and their sums are `f32`, `i32` or `f64`"
)]
pub trait Element: Packing {}

/// What matrix units multiply: `f16` and `bf16` with the feature `half-2`, [`Tf32`], `i8` and `f64`.
#[diagnostic::on_unimplemented(
    message = "matrix units do not multiply `{Self}`",
    note = "they take `f16`, `bf16`, `i8`, `f64`, and an `f32` that is rounded by `Tf32::from_f32`"
)]
#[device(crate = crate)]
pub trait Factor: Element {
    /// The type that products are added in.
    type Sum: Element;

    #[doc(hidden)]
    const FACTORS: Factors;

    #[doc(hidden)]
    fn plus_product(sum: Self::Sum, a: Self, b: Self) -> Self::Sum;
}

/// How elements lie in a lane's registers.
#[device(crate = crate)]
pub trait Packing: DeviceType {
    #[doc(hidden)]
    type Word: DeviceType;
    #[doc(hidden)]
    const EMPTY_WORD: Self::Word;
    #[doc(hidden)]
    const PER_WORD: usize;

    /// If the word has several slots, this one must be empty.
    #[doc(hidden)]
    fn packed_into(self, word: Self::Word, slot: usize) -> Self::Word;
    #[doc(hidden)]
    fn unpacked_from(word: Self::Word, slot: usize) -> Self;
}

macro_rules! whole_words {
    ($($ty:ty: $zero:literal),*) => {$(
        impl Element for $ty {}

        #[device(crate = crate)]
        impl Packing for $ty {
            type Word = $ty;
            const EMPTY_WORD: $ty = $zero;
            const PER_WORD: usize = 1;

            fn packed_into(self, _word: $ty, _slot: usize) -> $ty {
                self
            }

            fn unpacked_from(word: $ty, _slot: usize) -> $ty {
                word
            }
        }
    )*};
}

whole_words!(f32: 0.0, f64: 0.0, i32: 0);

macro_rules! packed {
    ($ty:ty, |$value:ident| $to_bits:expr, |$bits:ident| $from_bits:expr) => {
        impl Element for $ty {}

        #[device(crate = crate)]
        impl Packing for $ty {
            type Word = u32;
            const EMPTY_WORD: u32 = 0;
            const PER_WORD: usize = size_of::<u32>() / size_of::<$ty>();

            fn packed_into(self, word: u32, slot: usize) -> u32 {
                let $value = self;
                word | $to_bits.wrapping_shl((slot * 8 * size_of::<$ty>()) as u32)
            }

            fn unpacked_from(word: u32, slot: usize) -> $ty {
                let $bits = word.wrapping_shr((slot * 8 * size_of::<$ty>()) as u32);
                $from_bits
            }
        }
    };
}

macro_rules! factor {
    ($ty:ty, $factors:ident, $sum_type:ty, |$sum:ident, $a:ident, $b:ident| $plus_product:expr) => {
        #[device(crate = crate)]
        impl Factor for $ty {
            type Sum = $sum_type;
            const FACTORS: Factors = Factors::$factors;

            fn plus_product($sum: $sum_type, $a: $ty, $b: $ty) -> $sum_type {
                $plus_product
            }
        }
    };
}

packed!(i8, |value| u32::from(value as u8), |bits| bits as i8);
packed!(Tf32, |value| value.bits, |bits| Tf32 { bits });
factor!(i8, I8, i32, |sum, a, b| sum.wrapping_add(i32::from(a) * i32::from(b)));
factor!(Tf32, Tf32, f32, |sum, a, b| a.to_f32().mul_add(b.to_f32(), sum));
factor!(f64, F64, f64, |sum, a, b| a.mul_add(b, sum));

#[cfg(feature = "half-2")]
mod halves {
    use super::*;
    use half::{bf16 as Brain, f16 as Half};

    packed!(Half, |value| u32::from(value.to_bits()), |bits| Half::from_bits(bits as u16));
    packed!(Brain, |value| u32::from(value.to_bits()), |bits| Brain::from_bits(bits as u16));
    factor!(Half, F16, f32, |sum, a, b| a.to_f32().mul_add(b.to_f32(), sum));
    factor!(Brain, Bf16, f32, |sum, a, b| a.to_f32().mul_add(b.to_f32(), sum));
}
