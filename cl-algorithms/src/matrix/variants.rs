//! The kernels that each type of number can be multiplied with. In full precision they all give the same bits.

use super::finish::Finish;
use super::gemm::update;
use super::operands::{GemmFactor, MatrixMut};
use super::product::Product;
use super::scalar::{Arithmetic, Multiplicand};
use super::{panels, tiles, units};
use cl_runtime::Result;
use cl_runtime::fragment::Tf32;
use cl_runtime::prelude::*;
use std::fmt;

type Launcher<T, U, F> = fn(&Queue, Product, [&Slice<T>; 2], &mut Slice<U>, F) -> Result<Event>;

/// The module that a kernel is from.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Panels,
    Tiles,
    Units,
}

pub struct Variant<T, U, F> {
    name: &'static str,
    #[doc(hidden)]
    pub kind: Kind,
    #[doc(hidden)]
    pub launch: Launcher<T, U, F>,
}

impl<T, U, F> fmt::Debug for Variant<T, U, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

pub trait Variants: Multiplicand {
    /// Its sums have more bits. Matrix units may round those otherwise, so a device that has them uses nothing else.
    #[doc(hidden)]
    const GEMM_IS_REDUCED: bool;

    /// The first of each kind is for small products, and needs the least of a device.
    #[doc(hidden)]
    fn __variants<U: DeviceType, F: Finish<Self::GemmTotal, U>>() -> Vec<Variant<Self, U, F>>;
}

type WholeGemm<T> = fn(&Queue, T, [GemmFactor<T>; 2], T, MatrixMut<T>) -> Result<()>;

/// What `FOR_CPU` and `FOR_GPU` hold. Nothing here uses them, but a released program can name them through `GemmScalar`.
#[derive(Clone, Copy, Debug)]
pub struct Entry<T> {
    #[doc(hidden)]
    pub launch: WholeGemm<T>,
}

pub trait Compiled: Arithmetic + Variants<GemmTotal = Self> {
    #[doc(hidden)]
    const FOR_CPU: Entry<Self> = Entry { launch: Self::__compiled_gemm };
    #[doc(hidden)]
    const FOR_GPU: &'static [Entry<Self>] = &[Self::FOR_CPU];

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

macro_rules! compiled {
    ($($ty:ty),*) => {$(
        impl Compiled for $ty {
            #[inline(never)]
            fn __compiled_gemm(queue: &Queue, alpha: Self, factors: [GemmFactor<Self>; 2], beta: Self, c: MatrixMut<Self>) -> Result<()> {
                update(queue, alpha, factors, beta, c)
            }
        }
    )*};
}

compiled!(f32, f64, Complex<f32>, Complex<f64>);

/// The numbers are the const parameters of each module's kernel.
macro_rules! variants {
    ($ty:ty, reduced: $is_reduced:literal, $($kernel:ident($($size:literal),*)),* $(,)?) => {
        impl Variants for $ty {
            const GEMM_IS_REDUCED: bool = $is_reduced;

            fn __variants<U: DeviceType, F: Finish<Self::GemmTotal, U>>() -> Vec<Variant<Self, U, F>> {
                vec![$(Variant {
                    name: stringify!($kernel($($size),*)),
                    kind: variants!(@kind $kernel),
                    launch: $kernel::launch::<Self, U, F, $($size),*>,
                }),*]
            }
        }
    };
    (@kind panels) => { Kind::Panels };
    (@kind tiles) => { Kind::Tiles };
    (@kind units) => { Kind::Units };
}

variants! {
    f32, reduced: false, panels(6, 2),
    tiles(32, 32, 16, 4, 4), tiles(64, 64, 16, 4, 4), tiles(64, 128, 16, 8, 8), tiles(128, 128, 16, 8, 16), tiles(128, 128, 16, 16, 8),
}
variants! {
    f64, reduced: false, panels(6, 1),
    tiles(32, 32, 16, 4, 2), tiles(64, 64, 8, 8, 4), tiles(64, 128, 8, 8, 8),
    units(64, 64, 16, 2, 2, 1), units(64, 128, 16, 2, 4, 1), units(128, 128, 16, 2, 4, 2),
}
variants! { Complex<f32>, reduced: false, panels(4, 1), tiles(32, 32, 16, 4, 2), tiles(64, 64, 8, 8, 4) }
variants! {
    Complex<f64>, reduced: false, panels(2, 1),
    tiles(32, 32, 8, 4, 4), units(64, 64, 8, 2, 2, 2), units(128, 64, 8, 2, 2, 2), units(128, 64, 16, 2, 2, 1),
}

macro_rules! reduced {
    ($($ty:ty: $depth:literal),*) => {$(
        variants! {
            $ty, reduced: true, panels(6, 2),
            tiles(32, 32, 16, 4, 4), tiles(64, 128, 16, 8, 8),
            units(64, 64, 32, 2, 2, 0), units(128, 128, $depth, 4, 4, 1), units(128, 256, $depth, 4, 4, 1),
        }
    )*};
}

reduced!(Tf32: 32, i8: 64);
#[cfg(feature = "half-2")]
reduced!(half::f16: 64, half::bf16: 64);
