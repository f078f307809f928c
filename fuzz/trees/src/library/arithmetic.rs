//! The methods of numbers. Each gives the same bits on every device.

use super::Chain;
use crate::number::{Number, with_type};
use cl_runtime::__private::shadows::*;

/// All operands of these have the type of the result.
#[derive(Clone, Copy, PartialEq)]
pub enum Integer {
    WrappingAdd,
    WrappingSub,
    WrappingMul,
    WrappingNeg,
    SaturatingAdd,
    SaturatingSub,
    /// Takes the value for an overflow last.
    CheckedAddOr,
    CheckedSubOr,
    CheckedMulOr,
    Min,
    Max,
    Clamp,
    Midpoint,
    RemEuclid,
}

impl Integer {
    pub fn of(self, ty: Number) -> Chain {
        with_type!(integer T = ty => match self {
            Self::WrappingAdd => chain!(T, wrapping_add(T)),
            Self::WrappingSub => chain!(T, wrapping_sub(T)),
            Self::WrappingMul => chain!(T, wrapping_mul(T)),
            Self::WrappingNeg => chain!(T, wrapping_neg()),
            Self::SaturatingAdd => chain!(T, saturating_add(T)),
            Self::SaturatingSub => chain!(T, saturating_sub(T)),
            Self::CheckedAddOr => chain!(T, checked_add(T), unwrap_or(T)),
            Self::CheckedSubOr => chain!(T, checked_sub(T), unwrap_or(T)),
            Self::CheckedMulOr => chain!(T, checked_mul(T), unwrap_or(T)),
            Self::Min => chain!(T, min(T)),
            Self::Max => chain!(T, max(T)),
            Self::Clamp => chain!(T, clamp(T, T)),
            Self::Midpoint => chain!(T, midpoint(T)),
            Self::RemEuclid => chain!(T, rem_euclid(T)),
        })
    }
}

/// Those that give a `u32` of at most the type's width.
pub fn bit_counts(ty: Number) -> [Chain; 3] {
    with_type!(integer T = ty => [chain!(T, count_ones()), chain!(T, leading_zeros()), chain!(T, trailing_zeros())])
}

pub fn rotate_left(ty: Number) -> Chain {
    with_type!(integer T = ty => chain!(T, rotate_left(u32)))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Float {
    Abs,
    Floor,
    Round,
    Sqrt,
    MulAdd,
    Clamp,
    /// Of two zeros, this and the next may give either.
    Min,
    Max,
}

impl Float {
    pub fn of(self, ty: Number) -> Chain {
        with_type!(float T = ty => match self {
            Self::Abs => chain!(T, abs()),
            Self::Floor => chain!(T, floor()),
            Self::Round => chain!(T, round()),
            Self::Sqrt => chain!(T, sqrt()),
            Self::MulAdd => chain!(T, mul_add(T, T)),
            Self::Clamp => chain!(T, clamp(T, T)),
            Self::Min => chain!(T, min(T)),
            Self::Max => chain!(T, max(T)),
        })
    }
}

pub fn min(ty: Number) -> Chain {
    if ty.is_float() { Float::Min.of(ty) } else { Integer::Min.of(ty) }
}

pub fn max(ty: Number) -> Chain {
    if ty.is_float() { Float::Max.of(ty) } else { Integer::Max.of(ty) }
}
