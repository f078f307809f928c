//! The numbers that can be atomic.

use crate::Plain;
use crate::library::integer::Integer;
use crate::library::number::Number;
use cl_macros::device;

/// An integer or a float of 32 or 64 bits, `usize` and `isize` among them. The trait is sealed.
#[diagnostic::on_unimplemented(message = "`{Self}` cannot be atomic", note = "32- and 64-bit integers and floats can")]
pub trait AtomicNumber: Plain + Arithmetic + Number {}

/// What the operations do to a value. Generic code sees these names, so they must not collide with a user's.
#[device(crate = crate)]
pub trait Arithmetic: Sized {
    /// The integer that the device keeps the bits in.
    #[doc(hidden)]
    type AtomicWord: Integer;
    #[doc(hidden)]
    const ATOMIC_LEAST: Self;
    #[doc(hidden)]
    const ATOMIC_GREATEST: Self;
    #[doc(hidden)]
    const ATOMIC_GREATEST_FINITE: Self;

    #[doc(hidden)]
    fn atomic_sum(self, other: Self) -> Self;
    #[doc(hidden)]
    fn atomic_difference(self, other: Self) -> Self;
    #[doc(hidden)]
    fn atomic_product(self, other: Self) -> Self;
    #[doc(hidden)]
    fn atomic_lesser(self, other: Self) -> Self;
    #[doc(hidden)]
    fn atomic_greater(self, other: Self) -> Self;
    #[doc(hidden)]
    fn atomic_equals(self, other: Self) -> bool;
}

macro_rules! numbers {
    ($($ty:ty: $word:ty, $bottom:ident, $top:ident, |$a:ident, $b:ident| $plus:expr, $minus:expr, $times:expr, $same:expr;)*) => {$(
        impl AtomicNumber for $ty {}

        #[device(crate = crate)]
        impl Arithmetic for $ty {
            type AtomicWord = $word;
            const ATOMIC_LEAST: Self = Self::$bottom;
            const ATOMIC_GREATEST: Self = Self::$top;
            const ATOMIC_GREATEST_FINITE: Self = Self::MAX;

            fn atomic_sum(self, $b: Self) -> Self { let $a = self; $plus }
            fn atomic_difference(self, $b: Self) -> Self { let $a = self; $minus }
            fn atomic_product(self, $b: Self) -> Self { let $a = self; $times }
            fn atomic_lesser(self, other: Self) -> Self { self.min(other) }
            fn atomic_greater(self, other: Self) -> Self { self.max(other) }
            fn atomic_equals(self, $b: Self) -> bool { let $a = self; $same }
        }
    )*};
}

numbers!(u32: u32, MIN, MAX, |a, b| a.wrapping_add(b), a.wrapping_sub(b), a.wrapping_mul(b), a == b;);
numbers!(i32: i32, MIN, MAX, |a, b| a.wrapping_add(b), a.wrapping_sub(b), a.wrapping_mul(b), a == b;);
numbers!(u64: u64, MIN, MAX, |a, b| a.wrapping_add(b), a.wrapping_sub(b), a.wrapping_mul(b), a == b;);
numbers!(i64: i64, MIN, MAX, |a, b| a.wrapping_add(b), a.wrapping_sub(b), a.wrapping_mul(b), a == b;);
numbers!(usize: usize, MIN, MAX, |a, b| a.wrapping_add(b), a.wrapping_sub(b), a.wrapping_mul(b), a == b;);
numbers!(isize: isize, MIN, MAX, |a, b| a.wrapping_add(b), a.wrapping_sub(b), a.wrapping_mul(b), a == b;);
numbers!(f32: u32, NEG_INFINITY, INFINITY, |a, b| a + b, a - b, a * b, a.to_bits() == b.to_bits(););
numbers!(f64: u64, NEG_INFINITY, INFINITY, |a, b| a + b, a - b, a * b, a.to_bits() == b.to_bits(););
