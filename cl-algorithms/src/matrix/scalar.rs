//! The numbers that matrices can be multiplied in.

use super::variants::Variants;
use cl_runtime::prelude::*;

/// A number that [`gemm`](crate::gemm) computes with: `f32`, `f64`, `Complex<f32>` or `Complex<f64>`.
#[diagnostic::on_unimplemented(message = "`gemm` takes `f32`, `f64` and their `Complex`, not `{Self}`")]
pub trait GemmScalar: DeviceNum + Variants {}

impl GemmScalar for f32 {}
impl GemmScalar for f64 {}
impl GemmScalar for Complex<f32> {}
impl GemmScalar for Complex<f64> {}

/// It spells out where to fuse, so that every kernel on every device rounds alike.
#[device]
pub trait Arithmetic: DeviceNum {
    #[doc(hidden)]
    fn plus_product(self, a: Self, b: Self) -> Self;
    #[doc(hidden)]
    fn conjugate_if(self, wanted: bool) -> Self;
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
        }
    )*};
}

arithmetic!(f32, f64);
