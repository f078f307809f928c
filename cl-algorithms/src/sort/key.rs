//! The types that a radix sort can order.

use cl_runtime::prelude::*;
use std::cmp::Ordering;

/// A key for [`sort`](crate::sort), [`sort_by_key`](crate::sort_by_key) and [`sort_pairs`](crate::sort_pairs): an
/// integer, a float, `bool` or `char`. Floats are ordered as by [`f32::total_cmp`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a key that can be sorted by its bits",
    note = "integers, floats, `bool` and `char` are; for anything else use `sort_by`"
)]
pub trait SortKey: DeviceType + Digits {}

/// A key as a number in base 256.
#[device]
pub trait Digits: Sized {
    /// How many digits there are.
    #[doc(hidden)]
    const DIGITS: u32;

    /// The digit that starts at bit `shift`.
    #[doc(hidden)]
    fn digit(self, shift: u32) -> u8;

    /// The order that the digits give.
    #[doc(hidden)]
    fn __cmp_by_digits(self, other: Self) -> Ordering;
}

macro_rules! keys {
    ($($ty:ty: $digits:expr, |$key:ident| $ordered:expr;)*) => {$(
        impl SortKey for $ty {}

        #[device]
        impl Digits for $ty {
            const DIGITS: u32 = $digits;

            fn digit(self, shift: u32) -> u8 {
                let $key = self;
                $ordered.wrapping_shr(shift) as u8
            }

            fn __cmp_by_digits(self, other: Self) -> Ordering {
                // A signed key has its sign flipped, and so counts as unsigned.
                let bits = |$key: Self| ($ordered) as u64 & (u64::MAX >> (64 - 8 * $digits));
                bits(self).cmp(&bits(other))
            }
        }
    )*};
}

keys! {
    bool: 1, |key| u32::from(key);
    char: 3, |key| key as u32;
    u8: 1, |key| key;
    u16: 2, |key| key;
    u32: 4, |key| key;
    u64: 8, |key| key;
    usize: usize::BITS / 8, |key| key;
    i8: 1, |key| key ^ i8::MIN;
    i16: 2, |key| key ^ i16::MIN;
    i32: 4, |key| key ^ i32::MIN;
    i64: 8, |key| key ^ i64::MIN;
    isize: isize::BITS / 8, |key| key ^ isize::MIN;
    // The sign is flipped, and in a negative number the other bits too.
    f32: 4, |key| key.to_bits() ^ ((key.to_bits() as i32 >> 31) | i32::MIN) as u32;
    f64: 8, |key| key.to_bits() ^ ((key.to_bits() as i64 >> 63) | i64::MIN) as u64;
}
