//! The fixed-size vectors and matrices of nalgebra. Each function rounds in the same steps as nalgebra's.
//!
//! To the compiler a matrix is a struct around an array of columns. It also knows the names `x` and `m12` of the elements.

#![allow(missing_docs)]

mod methods;
mod operators;
mod squares;

/// The traits that hold the methods.
pub mod in_scope {
    pub use super::methods::in_scope::*;
    pub use super::squares::in_scope::*;
}

use crate::library::intrinsics as i;
use crate::nominal::{Nominal, record};
use crate::std_types::{decode_field, encode_field};
use crate::{DeviceNum, DeviceType, Plain};
use cl_codegen::definition::RustType;
use cl_codegen::{Adt, AdtKind, Field, Type, Variant};
use cl_macros::library;
use nalgebra::{ArrayStorage, ClosedAddAssign, ClosedDivAssign, ClosedMulAssign, ClosedSubAssign, SMatrix, Scalar};

/// A number that nalgebra and device code can both compute with.
pub trait Entry:
    DeviceNum + Plain + Scalar + ClosedAddAssign + ClosedSubAssign + ClosedMulAssign + ClosedDivAssign
{
}

impl<T> Entry for T where
    T: DeviceNum + Plain + Scalar + ClosedAddAssign + ClosedSubAssign + ClosedMulAssign + ClosedDivAssign
{
}

#[diagnostic::do_not_recommend]
impl<T, const R: usize, const C: usize> Nominal for SMatrix<T, R, C> {
    const ADT: &'static Adt = &Adt {
        name: "Matrix",
        kind: AdtKind::Matrix,
        variants: &[Variant { name: "Matrix", fields: &["columns"], discriminant: 0 }],
    };

    fn variant(&self) -> usize {
        0
    }

    fn field_types(_: usize) -> Vec<RustType> {
        vec![RustType::of::<[[T; R]; C]>()]
    }
}

// SAFETY: the matrix is `repr(C)`, and its only bytes are those of its array of columns.
unsafe impl<T: DeviceType, const R: usize, const C: usize> DeviceType for SMatrix<T, R, C> {
    const PLAIN: bool = T::PLAIN;

    fn device_type() -> Type {
        record::<Self>(vec![Field { ty: <[[T; R]; C]>::device_type(), offset: 0 }])
    }

    fn encode(&self, ty: &Type, bytes: &mut [u8]) {
        encode_field(&self.data.0, ty, 0, 0, bytes);
    }

    fn decode(ty: &Type, bytes: &[u8]) -> Self {
        Self::from_array_storage(ArrayStorage(decode_field(ty, 0, 0, bytes)))
    }
}

// SAFETY: as above.
unsafe impl<T: Plain, const R: usize, const C: usize> Plain for SMatrix<T, R, C> {}

/// Any value, whose elements are then replaced.
trait Blank {
    const BLANK: Self;
}

impl<T: Plain> Blank for T {
    // SAFETY: any bytes are a value.
    const BLANK: Self = unsafe { std::mem::zeroed() };
}

#[library]
fn columns<'a, T, const R: usize, const C: usize>(matrix: &'a SMatrix<T, R, C>) -> &'a mut [[T; R]; C] {
    i::first_field(matrix)
}

#[library]
fn at<T: Copy, const R: usize, const C: usize>(matrix: &SMatrix<T, R, C>, row: usize, column: usize) -> T {
    columns(matrix)[column][row]
}

/// `element` gets a row and a column, and is called for one column after another.
#[library]
fn build<T: Plain, const R: usize, const C: usize, F: FnMut(usize, usize) -> T>(mut element: F) -> SMatrix<T, R, C> {
    let mut matrix = <SMatrix<T, R, C>>::BLANK;
    let target: &mut [[T; R]; C] = i::first_field(&mut matrix);
    for column in 0..C {
        for row in 0..R {
            target[column][row] = element(row, column);
        }
    }
    matrix
}

/// Goes through the elements in the order in which they are stored.
#[library]
fn fold<S, const R: usize, const C: usize, F: FnMut(S, usize, usize) -> S>(start: S, mut step: F) -> S {
    let mut state = start;
    for column in 0..C {
        for row in 0..R {
            state = step(state, row, column);
        }
    }
    state
}
