//! The functions that work on a float's representation, and so give the same bits everywhere.

#![allow(non_camel_case_types)]

use super::function::{number, widened};
use crate::DeviceFloat;
use crate::library::intrinsics as i;
use crate::probe::{Shared, Sig, Thunk};
use cl_macros::library;

/// Scaling by a larger power of two would take any float out of range just the same.
const MAX_EXPONENT: i32 = 4096;

/// Defines a function by its code for the host, and gives it the companion of another.
macro_rules! with_companion {
    ($($(#[$doc:meta])* fn $name:ident($($argument:ident: $ty:ty),*) -> $result:ty $host:block = $($device:ident)::+;)*) => {$(
        $(#[$doc])*
        pub fn $name<T: DeviceFloat>($($argument: $ty),*) -> $result $host

        #[doc(hidden)]
        pub enum $name {}

        impl $name {
            #[doc(hidden)]
            pub fn __device<T: DeviceFloat>($($argument: $ty),*) -> Sig<$result, impl Thunk, Shared> {
                $($device)::+::__device($($argument),*)
            }
        }
    )*};
}

with_companion! {
    /// `x` times 2 to the power of `exponent`, rounded once.
    fn ldexp(x: T, exponent: i32) -> T {
        number(libm::ldexp(widened(x), exponent))
    } = scale;

    /// The fraction and the exponent from which [`ldexp()`] makes `x`. The fraction's magnitude is at least 0.5 and below 1.
    /// Zero, infinity and NaN come back as they are, with the exponent 0.
    fn frexp(x: T) -> (T, i32) {
        let (fraction, exponent) = libm::frexp(widened(x));
        (number(fraction), exponent)
    } = split;

    /// The float next to `x` on the way to `target`, or `target` if they are equal.
    fn next_after(x: T, target: T) -> T {
        let (x, target) = (widened(x), widened(target));
        let is_single = size_of::<T>() == size_of::<f32>();
        number(if is_single { libm::nextafterf(x as f32, target as f32).into() } else { libm::nextafter(x, target) })
    } = i::next_after;

    /// `x` less the nearest multiple of `divisor`, exactly. Of two that are equally near, it takes the even multiple.
    fn remainder(x: T, divisor: T) -> T {
        number(libm::remainder(widened(x), widened(divisor)))
    } = i::remainder;
}

#[library]
fn scale<T: DeviceFloat>(x: T, exponent: i32) -> T {
    i::ldexp(x, i::cast(exponent.clamp(-MAX_EXPONENT, MAX_EXPONENT)))
}

#[library]
fn split<T: DeviceFloat>(x: T) -> (T, i32) {
    let exponent = if x.is_finite() && !x.is_zero() { i::logb(x) + T::one() } else { T::zero() };
    (i::ldexp(x, -exponent), i::cast(exponent))
}
