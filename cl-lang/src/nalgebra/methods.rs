//! The methods of matrices of any shape, and of vectors.

use super::{Entry, at, build, columns, fold};
use crate::library::iter::Elements;
use crate::{DeviceFloat, Plain};
use cl_macros::library;
use nalgebra::{SMatrix, SVector, Vector2, Vector3, Vector4};

/// Adds the products of two columns to a sum, in eight partial sums as far as those go.
#[library]
fn add_products<T: Entry, const R: usize>(mut sum: T, a: &[T; R], b: &[T; R]) -> T {
    let mut partial = [T::zero(); 8];
    for row in 0..R / 8 * 8 {
        partial[row % 8] = partial[row % 8] + a[row] * b[row];
    }
    for lane in 0..4 {
        sum = sum + (partial[lane] + partial[lane + 4]);
    }
    (R / 8 * 8..R).fold(sum, |sum, row| sum + a[row] * b[row])
}

#[library]
fn dot_columns<T: Entry, const R: usize>(a: &[T; R], b: &[T; R]) -> T {
    let term = |row: usize| a[row] * b[row];
    match R {
        2 => term(0) + term(1),
        3 => term(0) + term(1) + term(2),
        4 => (term(0) + term(2)) + (term(1) + term(3)),
        _ => add_products(T::zero(), a, b),
    }
}

#[library(extension = MatrixMethods)]
impl<T: Entry, const R: usize, const C: usize> SMatrix<T, R, C> {
    fn zeros() -> Self {
        build(|_, _| T::zero())
    }

    fn repeat(element: T) -> Self {
        build(|_, _| element)
    }

    fn from_element(element: T) -> Self {
        build(|_, _| element)
    }

    fn identity() -> Self {
        build(|row, column| if row == column { T::one() } else { T::zero() })
    }

    fn from_fn<F: FnMut(usize, usize) -> T>(element: F) -> Self {
        build(element)
    }

    fn from_columns(given: &[SVector<T, R>]) -> Self {
        assert!(!given.is_empty(), "At least one column must be given.");
        assert!(given.len() == C, "Invalid number of columns provided to build this matrix.");
        build(|row, column| at(&given[column], row, 0))
    }

    fn nrows(&self) -> usize {
        R
    }

    fn ncols(&self) -> usize {
        C
    }

    fn len(&self) -> usize {
        R * C
    }

    fn transpose(&self) -> SMatrix<T, C, R> {
        build(|row, column| at(self, column, row))
    }

    fn map<U: Plain, F: FnMut(T) -> U>(&self, mut f: F) -> SMatrix<U, R, C> {
        build(|row, column| f(at(self, row, column)))
    }

    fn zip_map<U: Copy, V: Plain, F: FnMut(T, U) -> V>(&self, other: &SMatrix<U, R, C>, mut f: F) -> SMatrix<V, R, C> {
        build(|row, column| f(at(self, row, column), at(other, row, column)))
    }

    fn component_mul(&self, other: &Self) -> Self {
        build(|row, column| at(self, row, column) * at(other, row, column))
    }

    fn component_div(&self, other: &Self) -> Self {
        build(|row, column| at(self, row, column) / at(other, row, column))
    }

    fn add_scalar(&self, number: T) -> Self {
        build(|row, column| at(self, row, column) + number)
    }

    fn sum(&self) -> T {
        fold::<_, R, C, _>(T::zero(), |sum, row, column| sum + at(self, row, column))
    }

    fn dot(&self, other: &Self) -> T {
        let (a, b) = (columns(self), columns(other));
        if const { C == 1 } {
            dot_columns(&a[0], &b[0])
        } else {
            (0..C).fold(T::zero(), |sum, column| add_products(sum, &a[column], &b[column]))
        }
    }

    fn trace(&self) -> T {
        (0..R).fold(T::zero(), |sum, k| sum + at(self, k, k))
    }
}

#[library(extension = FloatMatrixMethods)]
impl<T: Entry + DeviceFloat, const R: usize, const C: usize> SMatrix<T, R, C> {
    fn abs(&self) -> Self {
        build(|row, column| at(self, row, column).abs())
    }

    fn scale(&self, factor: T) -> Self {
        *self * factor
    }

    fn unscale(&self, divisor: T) -> Self {
        *self / divisor
    }

    fn norm_squared(&self) -> T {
        (0..C).fold(T::zero(), |sum, column| sum + dot_columns(&columns(self)[column], &columns(self)[column]))
    }

    fn magnitude_squared(&self) -> T {
        self.norm_squared()
    }

    fn norm(&self) -> T {
        self.norm_squared().sqrt()
    }

    fn magnitude(&self) -> T {
        self.norm()
    }

    fn normalize(&self) -> Self {
        *self / self.norm()
    }

    fn try_normalize(&self, least_norm: T) -> Option<Self> {
        let norm = self.norm();
        if norm <= least_norm { None } else { Some(*self / norm) }
    }
}

#[library(extension = VectorMethods)]
impl<T: Entry, const N: usize> SVector<T, N> {
    fn iter(&self) -> Elements<'_, T, &T> {
        columns(self)[0].iter()
    }

    fn x() -> Self {
        axis(0)
    }

    fn y() -> Self {
        axis(1)
    }

    fn z() -> Self {
        axis(2)
    }

    fn lerp(&self, other: &Self, t: T) -> Self {
        let rest = T::one() - t;
        // At the far end, nalgebra does not read this vector, which may not be finite.
        if rest == T::zero() { *other * t } else { *other * t + *self * rest }
    }
}

#[library]
fn axis<T: Entry, const N: usize>(axis: usize) -> SVector<T, N> {
    build(|row, _| if row == axis { T::one() } else { T::zero() })
}

#[library(extension = Vector2Methods)]
impl<T: Entry> Vector2<T> {
    fn new(x: T, y: T) -> Self {
        Self::from([x, y])
    }

    fn perp(&self, other: &Self) -> T {
        self.x * other.y - self.y * other.x
    }
}

#[library(extension = Vector3Methods)]
impl<T: Entry> Vector3<T> {
    fn new(x: T, y: T, z: T) -> Self {
        Self::from([x, y, z])
    }

    fn cross(&self, other: &Self) -> Self {
        let (a, b) = (self, other);
        Self::from([a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x])
    }
}

#[library(extension = Vector4Methods)]
impl<T: Entry> Vector4<T> {
    fn new(x: T, y: T, z: T, w: T) -> Self {
        Self::from([x, y, z, w])
    }
}

pub mod in_scope {
    pub use super::{FloatMatrixMethods as _, MatrixMethods as _, VectorMethods as _};
    pub use super::{Vector2Methods as _, Vector3Methods as _, Vector4Methods as _};
}
