//! `f16` and `bf16`. As in the crate `half`, each operation computes in `f32` and rounds, so it needs no extension.

use crate::library::{intrinsics as i, twin};
use crate::nominal::{nominal, record};
use crate::{DeviceType, Plain};
use cl_codegen::{Field, Type};
use cl_macros::library;
use half::{bf16, bf16 as Brain, f16, f16 as Half};
use std::cmp::Ordering;
use std::num::FpCategory;

const SIGN: u16 = 0x8000;

pub mod in_scope {
    pub use super::{BrainMethods as _, HalfMethods as _};
}

/// A `bf16` is the upper half of an `f32`.
#[library]
fn from_brain(bits: u16) -> f32 {
    f32::from_bits(u32::from(bits) << 16)
}

/// Rounds to nearest, and a tie to even. A NaN gets its quiet bit, so that it cannot become infinity.
#[library]
fn to_brain(value: f32) -> u16 {
    let bits = value.to_bits();
    let is_nan = bits & 0x7fff_ffff > 0x7f80_0000;
    let rounded = if is_nan { bits | 0x0040_0000 } else { bits.wrapping_add(0x7fff + (bits >> 16 & 1)) };
    (rounded >> 16) as u16
}

macro_rules! operators {
    ($ty:ident: $($name:ident $method:ident $op:tt $assign:ident $assign_method:ident),*) => {$(
        operators!(@forms $ty: $name $method $op $assign $assign_method $ty);
        operators!(@forms $ty: $name $method $op $assign $assign_method &$ty);
    )*};
    (@forms $ty:ident: $name:ident $method:ident $op:tt $assign:ident $assign_method:ident $right:ty) => {
        #[library]
        impl twin::$name<$right> for $ty {
            fn $method(self, other: $right) -> $ty { $ty::from_f32(self.to_f32() $op other.to_f32()) }
        }

        #[library]
        impl twin::$name<$right> for &$ty {
            fn $method(self, other: $right) -> $ty { *self $op other }
        }

        #[library]
        impl twin::$assign<$right> for $ty {
            fn $assign_method(&mut self, other: $right) { *self = *self $op other; }
        }
    };
}

/// A sum or a product is rounded once, at its end.
macro_rules! folds {
    ($ty:ident: $([$($lifetime:lifetime)?] $item:ty;)*) => {$(
        #[library]
        impl<$($lifetime)?> twin::Sum<$item> for $ty {
            fn sum<I: Iterator<Item = $item>>(items: I) -> Self { $ty::from_f32(items.map(|item| item.to_f32()).sum()) }
        }

        #[library]
        impl<$($lifetime)?> twin::Product<$item> for $ty {
            fn product<I: Iterator<Item = $item>>(items: I) -> Self {
                $ty::from_f32(items.map(|item| item.to_f32()).product())
            }
        }
    )*};
}

/// `$ty` is a capitalised name for the type, by which device code tells it from a module.
macro_rules! half_float {
    ($name:ident as $ty:ident, $methods:ident, $widen:path, $narrow:path) => {
        nominal!([] $name { 0: u16 });

        // SAFETY: it is a transparent `u16`.
        unsafe impl DeviceType for $ty {
            const PLAIN: bool = true;

            fn device_type() -> Type {
                record::<Self>(vec![Field { ty: u16::device_type(), offset: 0 }])
            }

            fn encode(&self, ty: &Type, bytes: &mut [u8]) {
                self.to_bits().encode(ty, bytes);
            }

            fn decode(ty: &Type, bytes: &[u8]) -> Self {
                Self::from_bits(u16::decode(ty, bytes))
            }
        }

        // SAFETY: as above.
        unsafe impl Plain for $ty {}

        #[library(extension = $methods)]
        impl $ty {
            fn to_bits(self) -> u16 { *i::first_field(&self) }
            fn to_f32(self) -> f32 { $widen(self.to_bits()) }
            fn to_f64(self) -> f64 { self.to_f32() as f64 }
            fn from_f32(value: f32) -> $ty { $ty::from_bits($narrow(value)) }

            fn from_bits(bits: u16) -> $ty {
                let mut value = $ty::ZERO;
                *i::first_field(&value) = bits;
                value
            }

            fn is_nan(self) -> bool { self.to_bits() & !SIGN > $ty::INFINITY.to_bits() }
            fn is_infinite(self) -> bool { self.to_bits() & !SIGN == $ty::INFINITY.to_bits() }
            fn is_finite(self) -> bool { self.to_bits() & !SIGN < $ty::INFINITY.to_bits() }
            fn is_normal(self) -> bool { self.is_finite() && self.to_bits() & !SIGN >= $ty::MIN_POSITIVE.to_bits() }
            fn is_sign_negative(self) -> bool { self.to_bits() & SIGN != 0 }
            fn is_sign_positive(self) -> bool { !self.is_sign_negative() }
            fn copysign(self, sign: $ty) -> $ty { $ty::from_bits(self.to_bits() & !SIGN | sign.to_bits() & SIGN) }
            fn signum(self) -> $ty { if self.is_nan() { self } else { $ty::ONE.copysign(self) } }
            fn min(self, other: $ty) -> $ty { if self.is_nan() || other < self { other } else { self } }
            fn max(self, other: $ty) -> $ty { if self.is_nan() || other > self { other } else { self } }

            fn clamp(self, min: $ty, max: $ty) -> $ty {
                assert!(min <= max);
                let raised = if self < min { min } else { self };
                if raised > max { max } else { raised }
            }

            fn classify(self) -> FpCategory {
                if self.is_normal() || !self.is_finite() {
                    self.to_f32().classify()
                } else if self.to_bits() & !SIGN == 0 {
                    FpCategory::Zero
                } else {
                    FpCategory::Subnormal
                }
            }

            fn total_cmp(&self, other: &$ty) -> Ordering {
                let key = |bits: u16| if bits & SIGN == 0 { bits | SIGN } else { !bits };
                key(self.to_bits()).cmp(&key(other.to_bits()))
            }
        }

        operators!($ty: Add add + AddAssign add_assign, Sub sub - SubAssign sub_assign, Mul mul * MulAssign mul_assign);
        operators!($ty: Div div / DivAssign div_assign, Rem rem % RemAssign rem_assign);
        folds!($ty: [] $ty; ['a] &'a $ty;);

        #[library]
        impl twin::Neg for $ty {
            fn neg(self) -> $ty { $ty::from_bits(self.to_bits() ^ SIGN) }
        }

        #[library]
        impl twin::Neg for &$ty {
            fn neg(self) -> $ty { -*self }
        }

        #[library]
        impl twin::PartialEq for $ty {
            fn eq(&self, other: &$ty) -> bool { self.to_f32() == other.to_f32() }
        }

        #[library]
        impl twin::PartialOrd for $ty {
            fn partial_cmp(&self, other: &$ty) -> Option<Ordering> { self.to_f32().partial_cmp(&other.to_f32()) }
            fn lt(&self, other: &$ty) -> bool { self.to_f32() < other.to_f32() }
            fn le(&self, other: &$ty) -> bool { self.to_f32() <= other.to_f32() }
            fn gt(&self, other: &$ty) -> bool { self.to_f32() > other.to_f32() }
            fn ge(&self, other: &$ty) -> bool { self.to_f32() >= other.to_f32() }
        }

        #[library]
        impl twin::Zero for $ty {
            fn zero() -> $ty { $ty::ZERO }
            fn is_zero(&self) -> bool { self.to_bits() & !SIGN == 0 }
        }

        #[library]
        impl twin::One for $ty {
            fn one() -> $ty { $ty::ONE }
        }

        impl twin::Num for $ty {}

        #[library]
        impl twin::From<$ty> for f32 {
            fn from(value: $ty) -> f32 { value.to_f32() }
        }

        #[library]
        impl twin::From<$ty> for f64 {
            fn from(value: $ty) -> f64 { value.to_f64() }
        }

        #[library]
        impl twin::From<u8> for $ty {
            fn from(value: u8) -> $ty { $ty::from_f32(value as f32) }
        }

        #[library]
        impl twin::From<i8> for $ty {
            fn from(value: i8) -> $ty { $ty::from_f32(value as f32) }
        }
    };
}

half_float!(f16 as Half, HalfMethods, i::from_half, i::to_half);
half_float!(bf16 as Brain, BrainMethods, from_brain, to_brain);
