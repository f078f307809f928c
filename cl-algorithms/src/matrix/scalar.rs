//! The numbers that matrices can be multiplied in.

use super::variants::{Compiled, Variants};
use cl_runtime::fragment::Tf32;
use cl_runtime::prelude::*;

/// A number that [`gemm`](crate::gemm) computes with: `f32`, `f64`, `Complex<f32>` or `Complex<f64>`.
#[diagnostic::on_unimplemented(
    message = "`gemm` takes `f32`, `f64` and their `Complex`, not `{Self}`",
    note = "for `f16`, `bf16`, `Tf32` and `i8` there is `gemm_mixed`"
)]
pub trait GemmScalar: DeviceNum + Compiled {}

impl GemmScalar for f32 {}
impl GemmScalar for f64 {}
impl GemmScalar for Complex<f32> {}
impl GemmScalar for Complex<f64> {}

/// What [`gemm_mixed`](crate::gemm_mixed) and [`gemm_map`](crate::gemm_map) multiply, with sums of the type `S`.
///
/// | `Self` | `S` |
/// |---|---|
/// | `f16` and `bf16`, with the feature `half-2`; [`Tf32`] | `f32` |
/// | `i8` | `i32`, which wraps |
/// | a [`GemmScalar`] | the same |
#[diagnostic::on_unimplemented(
    message = "matrices of `{Self}` cannot be multiplied into sums of `{S}`",
    note = "`f16`, `bf16` and `Tf32` give `f32`, `i8` gives `i32`, and `f32`, `f64` and their `Complex` give themselves"
)]
pub trait GemmElement<S>: Variants<GemmTotal = S> {}

impl<T: Variants> GemmElement<T::GemmTotal> for T {}

/// It spells out where to fuse, so that every kernel on every device rounds alike.
#[device]
pub trait Arithmetic: DeviceNum {
    #[doc(hidden)]
    fn plus_product(self, a: Self, b: Self) -> Self;
    #[doc(hidden)]
    fn conjugate_if(self, wanted: bool) -> Self;
    #[doc(hidden)]
    fn plus_gemm_part(self, part: Self) -> Self;
    #[doc(hidden)]
    fn times_gemm_factor(self, factor: Self) -> Self;
}

/// An element of a factor.
#[device]
pub trait Multiplicand: DeviceType {
    #[doc(hidden)]
    type GemmTotal: Arithmetic;

    #[doc(hidden)]
    fn widened_for_sum(self) -> Self::GemmTotal;
}

macro_rules! arithmetic {
    ($($real:ty),*) => {$(
        #[device]
        impl Arithmetic for $real {
            fn plus_product(self, a: Self, b: Self) -> Self {
                a.mul_add(b, self)
            }

            fn conjugate_if(self, _wanted: bool) -> Self {
                self
            }

            fn plus_gemm_part(self, part: Self) -> Self {
                self + part
            }

            fn times_gemm_factor(self, factor: Self) -> Self {
                factor * self
            }
        }

        #[device]
        impl Arithmetic for Complex<$real> {
            fn plus_product(self, a: Self, b: Self) -> Self {
                let (re, im) = (a.re.mul_add(b.re, self.re), a.re.mul_add(b.im, self.im));
                Complex::new((-a.im).mul_add(b.im, re), a.im.mul_add(b.re, im))
            }

            fn conjugate_if(self, wanted: bool) -> Self {
                if wanted { self.conj() } else { self }
            }

            fn plus_gemm_part(self, part: Self) -> Self {
                self + part
            }

            fn times_gemm_factor(self, factor: Self) -> Self {
                factor * self
            }
        }
    )*};
}

arithmetic!(f32, f64);

#[device]
impl Arithmetic for i32 {
    fn plus_product(self, a: Self, b: Self) -> Self {
        self.wrapping_add(a.wrapping_mul(b))
    }

    fn conjugate_if(self, _wanted: bool) -> Self {
        self
    }

    fn plus_gemm_part(self, part: Self) -> Self {
        self.wrapping_add(part)
    }

    fn times_gemm_factor(self, factor: Self) -> Self {
        self.wrapping_mul(factor)
    }
}

macro_rules! multiplicands {
    ($($ty:ty: $total:ty, |$value:ident| $widened:expr;)*) => {$(
        #[device]
        impl Multiplicand for $ty {
            type GemmTotal = $total;

            fn widened_for_sum(self) -> $total {
                let $value = self;
                $widened
            }
        }
    )*};
}

multiplicands! {
    f32: f32, |value| value;
    f64: f64, |value| value;
    Complex<f32>: Complex<f32>, |value| value;
    Complex<f64>: Complex<f64>, |value| value;
    Tf32: f32, |value| value.to_f32();
    i8: i32, |value| i32::from(value);
}

#[cfg(feature = "half-2")]
multiplicands! {
    half::f16: f32, |value| value.to_f32();
    half::bf16: f32, |value| value.to_f32();
}
