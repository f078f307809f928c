//! The methods of integers.

use super::intrinsics::{self as i, cast};
use super::number::Number;
use cl_macros::library;
use std::ops::{BitAnd, BitOr, BitXor, Not};

#[library]
pub trait Integer:
    Number + Ord + Not<Output = Self> + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    #[doc(hidden)]
    type AsUnsigned: Integer;
    #[doc(hidden)]
    type AsSigned: Integer;
    #[doc(hidden)]
    const LEAST: Self;
    #[doc(hidden)]
    const GREATEST: Self;
    #[doc(hidden)]
    const WIDTH: u32;

    fn min_value() -> Self {
        Self::LEAST
    }

    fn max_value() -> Self {
        Self::GREATEST
    }

    fn is_negative(self) -> bool {
        self < Self::zero()
    }

    fn is_positive(self) -> bool {
        self > Self::zero()
    }

    fn signum(self) -> Self {
        i::exact_sub(cast(self.is_positive()), cast(self.is_negative()))
    }

    fn cast_signed(self) -> Self::AsSigned {
        cast(self)
    }

    fn cast_unsigned(self) -> Self::AsUnsigned {
        cast(self)
    }

    fn wrapping_add(self, other: Self) -> Self {
        i::wrapping_add(self, other)
    }

    fn wrapping_sub(self, other: Self) -> Self {
        i::wrapping_sub(self, other)
    }

    fn wrapping_mul(self, other: Self) -> Self {
        i::wrapping_mul(self, other)
    }

    fn wrapping_div(self, other: Self) -> Self {
        if division_overflows(self, other) { self } else { self / other }
    }

    fn wrapping_rem(self, other: Self) -> Self {
        if division_overflows(self, other) { Self::zero() } else { self % other }
    }

    fn wrapping_div_euclid(self, other: Self) -> Self {
        if division_overflows(self, other) { self } else { self.div_euclid(other) }
    }

    fn wrapping_rem_euclid(self, other: Self) -> Self {
        if division_overflows(self, other) { Self::zero() } else { self.rem_euclid(other) }
    }

    fn wrapping_neg(self) -> Self {
        i::wrapping_sub(Self::zero(), self)
    }

    fn wrapping_abs(self) -> Self {
        i::select(self.is_negative(), self.wrapping_neg(), self)
    }

    fn wrapping_shl(self, count: u32) -> Self {
        i::shl(self, count & (Self::WIDTH - 1))
    }

    fn wrapping_shr(self, count: u32) -> Self {
        i::shr(self, count & (Self::WIDTH - 1))
    }

    fn wrapping_pow(self, exponent: u32) -> Self {
        self.overflowing_pow(exponent).0
    }

    fn wrapping_add_signed(self, other: Self::AsSigned) -> Self {
        // In signed arithmetic an offset of either sign has a short range, which proofs can use.
        cast(i::wrapping_add(cast(self), other))
    }

    fn overflowing_add(self, other: Self) -> (Self, bool) {
        (i::wrapping_add(self, other), i::add_overflows(self, other))
    }

    fn overflowing_sub(self, other: Self) -> (Self, bool) {
        (i::wrapping_sub(self, other), i::sub_overflows(self, other))
    }

    fn overflowing_mul(self, other: Self) -> (Self, bool) {
        (i::wrapping_mul(self, other), i::mul_overflows(self, other))
    }

    fn overflowing_div(self, other: Self) -> (Self, bool) {
        (self.wrapping_div(other), division_overflows(self, other))
    }

    fn overflowing_rem(self, other: Self) -> (Self, bool) {
        (self.wrapping_rem(other), division_overflows(self, other))
    }

    fn overflowing_neg(self) -> (Self, bool) {
        Self::zero().overflowing_sub(self)
    }

    fn overflowing_abs(self) -> (Self, bool) {
        (self.wrapping_abs(), self == Self::LEAST)
    }

    fn overflowing_shl(self, count: u32) -> (Self, bool) {
        (self.wrapping_shl(count), count >= Self::WIDTH)
    }

    fn overflowing_shr(self, count: u32) -> (Self, bool) {
        (self.wrapping_shr(count), count >= Self::WIDTH)
    }

    fn overflowing_pow(self, mut exponent: u32) -> (Self, bool) {
        let (mut result, mut square, mut overflowed) = (Self::one(), self, false);
        loop {
            if exponent & 1 == 1 {
                overflowed |= i::mul_overflows(result, square);
                result = i::wrapping_mul(result, square);
            }
            exponent >>= 1;
            if exponent == 0 {
                return (result, overflowed);
            }
            overflowed |= i::mul_overflows(square, square);
            square = i::wrapping_mul(square, square);
        }
    }

    fn overflowing_add_signed(self, other: Self::AsSigned) -> (Self, bool) {
        let (sum, carried) = self.overflowing_add(cast(other));
        (sum, carried != other.is_negative())
    }

    fn checked_add(self, other: Self) -> Option<Self> {
        if i::add_overflows(self, other) { None } else { Some(i::exact_add(self, other)) }
    }

    fn checked_sub(self, other: Self) -> Option<Self> {
        if i::sub_overflows(self, other) { None } else { Some(i::exact_sub(self, other)) }
    }

    fn checked_mul(self, other: Self) -> Option<Self> {
        if i::mul_overflows(self, other) { None } else { Some(i::exact_mul(self, other)) }
    }

    fn checked_div(self, other: Self) -> Option<Self> {
        if other.is_zero() || division_overflows(self, other) { None } else { Some(i::valid_div(self, other)) }
    }

    fn checked_rem(self, other: Self) -> Option<Self> {
        if other.is_zero() || division_overflows(self, other) { None } else { Some(i::valid_rem(self, other)) }
    }

    fn checked_div_euclid(self, other: Self) -> Option<Self> {
        self.checked_div(other).map(|_| self.div_euclid(other))
    }

    fn checked_rem_euclid(self, other: Self) -> Option<Self> {
        self.checked_rem(other).map(|_| self.rem_euclid(other))
    }

    fn checked_neg(self) -> Option<Self> {
        Self::zero().checked_sub(self)
    }

    fn checked_abs(self) -> Option<Self> {
        unless_overflowed(self.overflowing_abs())
    }

    fn checked_shl(self, count: u32) -> Option<Self> {
        unless_overflowed(self.overflowing_shl(count))
    }

    fn checked_shr(self, count: u32) -> Option<Self> {
        unless_overflowed(self.overflowing_shr(count))
    }

    fn checked_pow(self, exponent: u32) -> Option<Self> {
        unless_overflowed(self.overflowing_pow(exponent))
    }

    fn checked_add_signed(self, other: Self::AsSigned) -> Option<Self> {
        unless_overflowed(self.overflowing_add_signed(other))
    }

    fn saturating_add(self, other: Self) -> Self {
        saturated(self.overflowing_add(other), other.is_negative())
    }

    fn saturating_sub(self, other: Self) -> Self {
        match Self::LEAST.is_zero() {
            true => i::exact_sub(self.max(other), other),
            false => saturated(self.overflowing_sub(other), other.is_positive()),
        }
    }

    fn saturating_mul(self, other: Self) -> Self {
        saturated(self.overflowing_mul(other), self.is_negative() != other.is_negative())
    }

    fn saturating_div(self, other: Self) -> Self {
        saturated(self.overflowing_div(other), false)
    }

    fn saturating_neg(self) -> Self {
        saturated(self.overflowing_neg(), false)
    }

    fn saturating_abs(self) -> Self {
        saturated(self.overflowing_abs(), false)
    }

    fn saturating_pow(self, exponent: u32) -> Self {
        saturated(self.overflowing_pow(exponent), self.is_negative() && exponent & 1 == 1)
    }

    fn saturating_add_signed(self, other: Self::AsSigned) -> Self {
        saturated(self.overflowing_add_signed(other), other.is_negative())
    }

    fn abs(self) -> Self {
        assert!(!(i::overflow_checks() && self == Self::LEAST), "attempt to negate with overflow");
        self.wrapping_abs()
    }

    fn unsigned_abs(self) -> Self::AsUnsigned {
        cast(self.wrapping_abs())
    }

    fn abs_diff(self, other: Self) -> Self::AsUnsigned {
        cast(i::wrapping_sub(self.max(other), self.min(other)))
    }

    fn pow(self, exponent: u32) -> Self {
        let (power, overflowed) = self.overflowing_pow(exponent);
        assert!(!(i::overflow_checks() && overflowed), "attempt to multiply with overflow");
        power
    }

    fn div_euclid(self, other: Self) -> Self {
        let quotient = self / other;
        if (self % other).is_negative() { i::exact_sub(quotient, other.signum()) } else { quotient }
    }

    fn rem_euclid(self, other: Self) -> Self {
        let remainder = self % other;
        if remainder.is_negative() { i::wrapping_add(remainder, other.wrapping_abs()) } else { remainder }
    }

    fn div_ceil(self, other: Self) -> Self {
        i::exact_add(self / other, cast(!(self % other).is_zero()))
    }

    fn next_multiple_of(self, other: Self) -> Self {
        let remainder = self % other;
        if remainder.is_zero() { self } else { self + i::exact_sub(other, remainder) }
    }

    fn is_multiple_of(self, other: Self) -> bool {
        if other.is_zero() { self.is_zero() } else { (self % other).is_zero() }
    }

    fn midpoint(self, other: Self) -> Self {
        let floor = i::wrapping_add(i::shr(self ^ other, 1), self & other);
        i::wrapping_add(floor, cast::<bool, Self>(floor.is_negative()) & (self ^ other))
    }

    /// The low and high halves of `self * other + carry`.
    fn carrying_mul(self, other: Self, carry: Self) -> (Self, Self) {
        let (low, carried) = i::wrapping_mul(self, other).overflowing_add(carry);
        (low, i::wrapping_add(i::mul_high(self, other), cast(carried)))
    }

    fn carrying_add(self, other: Self, carry: bool) -> (Self, bool) {
        let (partial, first) = self.overflowing_add(other);
        let (sum, second) = partial.overflowing_add(cast(carry));
        (sum, first | second)
    }

    fn borrowing_sub(self, other: Self, borrow: bool) -> (Self, bool) {
        let (partial, first) = self.overflowing_sub(other);
        let (difference, second) = partial.overflowing_sub(cast(borrow));
        (difference, first | second)
    }

    fn isqrt(self) -> Self {
        assert!(!self.is_negative(), "argument of integer square root cannot be negative");
        let mut root = Self::zero();
        for bit in (0..Self::WIDTH / 2).rev() {
            let larger = root | i::shl(Self::one(), bit);
            if larger.checked_mul(larger).is_some_and(|square| square <= self) {
                root = larger;
            }
        }
        root
    }

    fn ilog2(self) -> u32 {
        assert!(self.is_positive(), "argument of integer logarithm must be positive");
        Self::WIDTH - 1 - self.leading_zeros()
    }

    fn checked_ilog2(self) -> Option<u32> {
        self.is_positive().then(|| self.ilog2())
    }

    fn ilog10(self) -> u32 {
        assert!(self.is_positive(), "argument of integer logarithm must be positive");
        let (mut rest, mut digits) = (self, 0u32);
        while rest >= cast(10u8) {
            (rest, digits) = (i::valid_div(rest, cast(10u8)), i::exact_add(digits, 1));
        }
        digits
    }

    fn is_power_of_two(self) -> bool {
        self.count_ones() == 1
    }

    fn next_power_of_two(self) -> Self {
        if self <= Self::one() {
            Self::one()
        } else {
            i::shr(Self::GREATEST, (self - Self::one()).leading_zeros()) + Self::one()
        }
    }

    fn checked_next_power_of_two(self) -> Option<Self> {
        (self <= i::shl(Self::one(), Self::WIDTH - 1)).then(|| self.next_power_of_two())
    }

    fn count_ones(self) -> u32 {
        i::count_ones(self)
    }

    fn count_zeros(self) -> u32 {
        i::count_ones(!self)
    }

    fn leading_zeros(self) -> u32 {
        i::leading_zeros(self)
    }

    fn leading_ones(self) -> u32 {
        i::leading_zeros(!self)
    }

    fn trailing_zeros(self) -> u32 {
        i::count_ones(!self & i::wrapping_sub(self, Self::one()))
    }

    fn trailing_ones(self) -> u32 {
        (!self).trailing_zeros()
    }

    fn rotate_left(self, count: u32) -> Self {
        let bits = self.cast_unsigned();
        cast(bits.wrapping_shl(count) | bits.wrapping_shr(count.wrapping_neg()))
    }

    fn rotate_right(self, count: u32) -> Self {
        self.rotate_left(count.wrapping_neg())
    }

    fn swap_bytes(self) -> Self {
        let bits = swap_groups(swap_groups(cast(self.cast_unsigned()), 8), 16).rotate_left(32);
        cast(bits >> (64 - Self::WIDTH))
    }

    fn reverse_bits(self) -> Self {
        cast(swap_groups(swap_groups(swap_groups(cast(self.swap_bytes()), 1), 2), 4))
    }
}

#[library]
fn division_overflows<T: Integer>(a: T, b: T) -> bool {
    T::LEAST.is_negative() & (a == T::LEAST) & (b == !T::zero())
}

#[library]
fn unless_overflowed<T>((value, overflowed): (T, bool)) -> Option<T> {
    if overflowed { None } else { Some(value) }
}

#[library]
fn saturated<T: Integer>((value, overflowed): (T, bool), downward: bool) -> T {
    i::select(overflowed, i::select(downward, T::LEAST, T::GREATEST), value)
}

/// Exchanges neighbouring groups of `size` bits.
#[library]
fn swap_groups(bits: u64, size: u32) -> u64 {
    let mask = u64::MAX / ((1 << size) + 1);
    (bits & mask) << size | (bits >> size) & mask
}

macro_rules! integers {
    ($($signed:ty, $unsigned:ty;)*) => {$(
        integers!($signed: $signed, $unsigned);
        integers!($unsigned: $signed, $unsigned);
    )*};
    ($ty:ty: $signed:ty, $unsigned:ty) => {
        impl Integer for $ty {
            type AsUnsigned = $unsigned;
            type AsSigned = $signed;
            const LEAST: Self = Self::MIN;
            const GREATEST: Self = Self::MAX;
            const WIDTH: u32 = Self::BITS;
        }
    };
}

integers!(i8, u8; i16, u16; i32, u32; i64, u64; isize, usize;);
