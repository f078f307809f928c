//! The kernels that each type of number can be multiplied with. They all give the same bits.

use super::gemm::gemm_with_best;
use super::operands::{GemmFactor, MatrixMut};
use super::product::Product;
use super::scalar::Arithmetic;
use super::{blocks, tiles};
use cl_runtime::Result;
use cl_runtime::prelude::*;
use std::fmt;

type Launcher<T> = fn(&Queue, Product<T>, &Slice<T>, &Slice<T>, &mut Slice<T>) -> Result<Event>;

#[derive(Clone, Copy)]
pub struct Variant<T> {
    name: &'static str,
    #[doc(hidden)]
    pub launch: Launcher<T>,
}

impl<T> fmt::Debug for Variant<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

pub trait Variants: Arithmetic {
    #[doc(hidden)]
    const FOR_CPU: Variant<Self>;
    /// The first is for small products, and needs the least of a GPU.
    #[doc(hidden)]
    const FOR_GPU: &'static [Variant<Self>];

    /// It is not generic, so the kernels are compiled once in this crate, and not with each edit of a user's.
    #[doc(hidden)]
    fn __compiled_gemm(
        queue: &Queue,
        alpha: Self,
        factors: [GemmFactor<Self>; 2],
        beta: Self,
        c: MatrixMut<Self>,
    ) -> Result<()>;
}

macro_rules! variants {
    ($($ty:ty: blocks $block:tt, tiles $($tile:tt),*;)*) => {$(
        impl Variants for $ty {
            const FOR_CPU: Variant<Self> = variants!(@one blocks $block);
            const FOR_GPU: &'static [Variant<Self>] = &[$(variants!(@one tiles $tile)),*];

            #[inline(never)]
            fn __compiled_gemm(queue: &Queue, alpha: Self, factors: [GemmFactor<Self>; 2], beta: Self, c: MatrixMut<Self>) -> Result<()> {
                gemm_with_best(queue, alpha, factors, beta, c)
            }
        }
    )*};
    (@one $kernel:ident ($($size:literal),*)) => {
        Variant { name: stringify!($kernel($($size),*)), launch: $kernel::launch::<Self, $($size),*> }
    };
}

// The numbers are the const parameters of each module's kernel.
variants! {
    f32: blocks(128, 144, 16), tiles(32, 32, 16, 4, 4), (64, 64, 16, 4, 4), (64, 128, 16, 8, 8), (128, 128, 16, 8, 16);
    f64: blocks(64, 72, 8), tiles(32, 32, 16, 4, 2), (64, 64, 8, 8, 4), (64, 128, 8, 8, 8);
    Complex<f32>: blocks(64, 80, 8), tiles(32, 32, 16, 4, 2), (64, 64, 8, 8, 4);
    Complex<f64>: blocks(64, 72, 4), tiles(32, 32, 8, 4, 4);
}
