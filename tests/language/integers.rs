//! Every operator, method and cast of every integer type, at the edges of its range.

#![allow(clippy::unnecessary_cast, clippy::manual_checked_ops, clippy::cast_abs_to_unsigned)]

use cl_runtime::prelude::*;
use std::cmp::Ordering;

/// The groups in the braces are for this signedness alone.
macro_rules! methods {
    ($ty:ident, $signed:ident, $unsigned:ident, |$a:ident, $b:ident, $n:ident| { $($own:tt)* }) => {{
        let half: $ty = 1 << ($ty::BITS / 2);
        let edges = [0, 1, 3, half - 1, half, $ty::MAX / 2 + 1, $ty::MAX, $ty::MIN, $ty::MIN + 1, !0, !6];
        let counts = [0, 1, 2, 3, 7, $ty::BITS - 1, $ty::BITS, $ty::BITS + 1, 256, u32::MAX - 1, u32::MAX];
        let inputs = edges.into_iter().flat_map(|a| edges.into_iter().zip(counts).map(move |(b, n)| (a, b, n)));
        cases!(|$a: $ty, $b: $ty, $n: u32|
            operators: $ty [
                $a + $b, $a - $b, $a * $b, $a / $b, $a % $b, $a & $b, $a | $b, $a ^ $b, !$a, $a << $n, $a >> $n,
                $a << $b, $a >> $b,
            ]
            wrapping: $ty [
                $a.wrapping_add($b), $a.wrapping_sub($b), $a.wrapping_mul($b), $a.wrapping_div($b), $a.wrapping_rem($b),
                $a.wrapping_neg(), $a.wrapping_shl($n), $a.wrapping_shr($n), $a.wrapping_pow($n),
                $a.wrapping_div_euclid($b), $a.wrapping_rem_euclid($b),
            ]
            saturating: $ty [
                $a.saturating_add($b), $a.saturating_sub($b), $a.saturating_mul($b), $a.saturating_div($b),
                $a.saturating_pow($n),
            ]
            checked: Option<$ty> [
                $a.checked_add($b), $a.checked_sub($b), $a.checked_mul($b), $a.checked_div($b), $a.checked_rem($b),
                $a.checked_div_euclid($b), $a.checked_rem_euclid($b), $a.checked_neg(), $a.checked_shl($n),
                $a.checked_shr($n), $a.checked_pow($n),
            ]
            overflowing: ($ty, bool) [
                $a.overflowing_add($b), $a.overflowing_sub($b), $a.overflowing_mul($b), $a.overflowing_div($b),
                $a.overflowing_rem($b), $a.overflowing_neg(), $a.overflowing_shl($n), $a.overflowing_shr($n),
                $a.overflowing_pow($n),
            ]
            others: $ty [
                $a.pow($n), $a.div_euclid($b), $a.rem_euclid($b), $a.midpoint($b), $a.isqrt(), $a.min($b), $a.max($b),
                $a.clamp(1, $b), $a.rotate_left($n), $a.rotate_right($n), $a.swap_bytes(), $a.reverse_bits(),
            ]
            counts: u32 [
                $a.count_ones(), $a.count_zeros(), $a.leading_zeros(), $a.leading_ones(), $a.trailing_zeros(),
                $a.trailing_ones(), $a.ilog2(), $a.checked_ilog2().unwrap_or(99), $a.ilog10(),
            ]
            distance: $unsigned [$a.abs_diff($b)]
            compared: ([bool; 6], Ordering) [([$a < $b, $a <= $b, $a > $b, $a >= $b, $a == $b, $a != $b], $a.cmp(&$b))]
            cast: (i8, u8, i16, u16, i32, u32, i64, u64, f32, f64) [
                ($a as i8, $a as u8, $a as i16, $a as u16, $a as i32, $a as u32, $a as i64, $a as u64, $a as f32, $a as f64),
            ]
            $($own)*
        )
        .agree(inputs);
    }};
}

macro_rules! widths {
    ($($signed:ident $signed_test:ident, $unsigned:ident $unsigned_test:ident;)*) => {$(
        #[test]
        fn $signed_test() {
            methods!($signed, $signed, $unsigned, |a, b, n| {
                own: $signed [
                    -a, a.abs(), a.signum(), a.wrapping_abs(), a.saturating_abs(), a.saturating_neg(),
                    a.checked_abs().unwrap_or(5), a.overflowing_abs().0, a.unsigned_abs() as $signed,
                    a.cast_unsigned() as $signed,
                ]
                flags: [bool; 3] [[a.is_negative(), a.is_positive(), a.overflowing_abs().1]]
            });
        }

        #[test]
        fn $unsigned_test() {
            methods!($unsigned, $signed, $unsigned, |a, b, n| {
                own: $unsigned [
                    a.div_ceil(b), a.next_multiple_of(b), a.next_power_of_two(), a.wrapping_add_signed(b.cast_signed()),
                    a.saturating_add_signed(b.cast_signed()), a.checked_add_signed(b.cast_signed()).unwrap_or(5),
                    a.checked_next_power_of_two().unwrap_or(5),
                ]
                carried: ($unsigned, bool) [
                    a.overflowing_add_signed(b.cast_signed()), a.carrying_add(b, n > 2), a.borrowing_sub(b, n > 2),
                ]
                wide: ($unsigned, $unsigned) [a.carrying_mul(b, n as $unsigned)]
                flags: [bool; 2] [[a.is_power_of_two(), a.is_multiple_of(b)]]
            });
        }
    )*};
}

widths! {
    i8 signed_8, u8 unsigned_8;
    i16 signed_16, u16 unsigned_16;
    i32 signed_32, u32 unsigned_32;
    i64 signed_64, u64 unsigned_64;
    isize signed_size, usize unsigned_size;
}
