//! How each type of number becomes fragments.

use super::slab::Slab;
use crate::matrix::scalar::{Arithmetic, Multiplicand};
use cl_runtime::fragment::{self, Element, Fragment, Left, Right, Swizzled, Tf32};
use cl_runtime::prelude::*;

pub const MOST_PARTS: usize = 2;

/// A number that matrix units multiply, as one real part or as two.
#[device]
pub trait InUnits: Multiplicand {
    type Real: fragment::Factor;
    /// A fragment holds `SIDE / PARTS` terms, and each part of the sums has fragments of its own.
    const PARTS: usize;
    const ZERO: Self;
    const ZERO_SUM: SumOf<Self>;

    fn left(it: NdItem, memory: &mut Local<[Self]>, slab: Slab, line: usize, term: usize)
    -> Fragment<Self::Real, Left>;
    fn right(
        it: NdItem,
        memory: &mut Local<[Self]>,
        slab: Slab,
        line: usize,
        term: usize,
        part: usize,
    ) -> Fragment<Self::Real, Right>;
    fn from_parts(parts: [SumOf<Self>; MOST_PARTS]) -> Self::GemmTotal;
}

pub type SumOf<T> = <<T as InUnits>::Real as fragment::Factor>::Sum;

/// The fragment from a line and a term on, with the terms along its rows or along its columns.
#[device]
fn load<T: Element, R: fragment::Role>(
    it: NdItem,
    memory: &mut Local<[T]>,
    slab: Slab,
    origin: [usize; 2],
    lines_are_rows: bool,
) -> Fragment<T, R> {
    let view = slab.view(&memory[..]);
    match (slab.is_swizzled, slab.access.by_lines == lines_are_rows) {
        (false, true) => it.load_fragment(view, origin),
        (false, false) => it.load_transposed_fragment(view, origin),
        (true, true) => it.load_fragment(Swizzled::new(view), origin),
        (true, false) => it.load_transposed_fragment(Swizzled::new(view), origin),
    }
}

macro_rules! real {
    ($($ty:ty: $zero:expr, $zero_sum:expr;)*) => {$(
        #[device]
        impl InUnits for $ty {
            type Real = Self;
            const PARTS: usize = 1;
            const ZERO: Self = $zero;
            const ZERO_SUM: SumOf<Self> = $zero_sum;

            fn left(it: NdItem, memory: &mut Local<[Self]>, slab: Slab, line: usize, term: usize) -> Fragment<Self, Left> {
                load(it, memory, slab, slab.position(line, term), true)
            }

            fn right(it: NdItem, memory: &mut Local<[Self]>, slab: Slab, line: usize, term: usize, _part: usize) -> Fragment<Self, Right> {
                load(it, memory, slab, slab.position(line, term), false)
            }

            fn from_parts(parts: [SumOf<Self>; MOST_PARTS]) -> Self::GemmTotal {
                parts[0]
            }
        }
    )*};
}

real!(f64: 0.0, 0.0; Tf32: Tf32::ZERO, 0.0; i8: 0, 0;);
#[cfg(feature = "half-2")]
real!(half::f16: half::f16::ZERO, 0.0; half::bf16: half::bf16::ZERO, 0.0;);

/// Each complex term is two real ones, in the order of [`Arithmetic::plus_product`].
#[device]
impl InUnits for Complex<f64> {
    type Real = f64;
    const PARTS: usize = 2;
    const ZERO: Self = Complex::new(0.0, 0.0);
    const ZERO_SUM: f64 = 0.0;

    fn left(it: NdItem, memory: &mut Local<[Self]>, slab: Slab, line: usize, term: usize) -> Fragment<f64, Left> {
        let view = slab.view(&memory[..]);
        it.fragment_from_fn(|[x, y]| {
            let a = view[slab.position(line + y, term + x / 2)].conjugate_if(slab.access.conjugate);
            if x % 2 == 0 { a.re } else { a.im }
        })
    }

    fn right(
        it: NdItem,
        memory: &mut Local<[Self]>,
        slab: Slab,
        line: usize,
        term: usize,
        part: usize,
    ) -> Fragment<f64, Right> {
        let view = slab.view(&memory[..]);
        it.fragment_from_fn(|[x, y]| {
            let b = view[slab.position(line + x, term + y / 2)].conjugate_if(slab.access.conjugate);
            // A negation would take its turn in the units that multiply.
            let negated = f64::from_bits(b.im.to_bits() ^ (-0.0f64).to_bits());
            let (for_real, for_imaginary) = if part == 0 { (b.re, negated) } else { (b.im, b.re) };
            if y % 2 == 0 { for_real } else { for_imaginary }
        })
    }

    fn from_parts(parts: [f64; MOST_PARTS]) -> Self {
        Complex::new(parts[0], parts[1])
    }
}
