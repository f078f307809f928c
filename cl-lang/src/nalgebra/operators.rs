//! Operators, indexing and conversions.

use super::{Entry, at, build, columns, fold};
use crate::library::twin;
use crate::{DeviceType, Plain};
use cl_macros::library;
use nalgebra::{SMatrix, SVector, Scalar};
use std::ops::Neg;

#[library]
fn product<T: Entry, const R: usize, const K: usize, const C: usize>(
    left: &SMatrix<T, R, K>,
    right: &SMatrix<T, K, C>,
) -> SMatrix<T, R, C> {
    build(|row, column| {
        let term = |k: usize| at(left, row, k) * at(right, k, column);
        if const { K == 0 } { T::zero() } else { (1..K).fold(term(0), |sum, k| term(k) + sum) }
    })
}

/// Each `$left` and `$right` is nothing or a `&`.
macro_rules! between_matrices {
    ($([$($left:tt)?] [$($right:tt)?])*) => {$(
        #[library]
        impl<T: Entry, const R: usize, const C: usize> twin::Add<$($right)? SMatrix<T, R, C>> for $($left)? SMatrix<T, R, C> {
            fn add(self, other: $($right)? SMatrix<T, R, C>) -> SMatrix<T, R, C> {
                build(|row, column| at::<T, R, C>(&self, row, column) + at::<T, R, C>(&other, row, column))
            }
        }

        #[library]
        impl<T: Entry, const R: usize, const C: usize> twin::Sub<$($right)? SMatrix<T, R, C>> for $($left)? SMatrix<T, R, C> {
            fn sub(self, other: $($right)? SMatrix<T, R, C>) -> SMatrix<T, R, C> {
                build(|row, column| at::<T, R, C>(&self, row, column) - at::<T, R, C>(&other, row, column))
            }
        }

        #[library]
        impl<T: Entry, const R: usize, const K: usize, const C: usize> twin::Mul<$($right)? SMatrix<T, K, C>>
            for $($left)? SMatrix<T, R, K>
        {
            fn mul(self, other: $($right)? SMatrix<T, K, C>) -> SMatrix<T, R, C> {
                product::<T, R, K, C>(&self, &other)
            }
        }
    )*};
}

between_matrices!([] [] [] [&] [&] [] [&] [&]);

macro_rules! with_one_matrix {
    ($([$($reference:tt)?])*) => {$(
        #[library]
        impl<T: Entry, const R: usize, const C: usize> twin::Mul<T> for $($reference)? SMatrix<T, R, C> {
            fn mul(self, number: T) -> SMatrix<T, R, C> {
                build(|row, column| at::<T, R, C>(&self, row, column) * number)
            }
        }

        #[library]
        impl<T: Entry, const R: usize, const C: usize> twin::Div<T> for $($reference)? SMatrix<T, R, C> {
            fn div(self, number: T) -> SMatrix<T, R, C> {
                build(|row, column| at::<T, R, C>(&self, row, column) / number)
            }
        }

        #[library]
        impl<T: Entry + Neg<Output = T>, const R: usize, const C: usize> twin::Neg for $($reference)? SMatrix<T, R, C> {
            fn neg(self) -> SMatrix<T, R, C> {
                build(|row, column| -at::<T, R, C>(&self, row, column))
            }
        }

        #[library]
        impl<T: Entry, const R: usize, const C: usize> twin::AddAssign<$($reference)? SMatrix<T, R, C>> for SMatrix<T, R, C> {
            fn add_assign(&mut self, other: $($reference)? SMatrix<T, R, C>) {
                *self = *self + other;
            }
        }

        #[library]
        impl<T: Entry, const R: usize, const C: usize> twin::SubAssign<$($reference)? SMatrix<T, R, C>> for SMatrix<T, R, C> {
            fn sub_assign(&mut self, other: $($reference)? SMatrix<T, R, C>) {
                *self = *self - other;
            }
        }

        #[library]
        impl<T: Entry, const R: usize, const C: usize> twin::MulAssign<$($reference)? SMatrix<T, C, C>> for SMatrix<T, R, C> {
            fn mul_assign(&mut self, other: $($reference)? SMatrix<T, C, C>) {
                *self = product::<T, R, C, C>(self, &other);
            }
        }

        number_first!([$($reference)?] f32);
        number_first!([$($reference)?] f64);
        number_first!([$($reference)?] i32);
        number_first!([$($reference)?] u32);
    )*};
}

macro_rules! number_first {
    ([$($reference:tt)?] $number:ident) => {
        #[library]
        impl<const R: usize, const C: usize> twin::Mul<$($reference)? SMatrix<$number, R, C>> for $number {
            fn mul(self, matrix: $($reference)? SMatrix<$number, R, C>) -> SMatrix<$number, R, C> {
                matrix * self
            }
        }
    };
}

with_one_matrix!([] [&]);

#[library]
impl<T: Entry, const R: usize, const C: usize> twin::MulAssign<T> for SMatrix<T, R, C> {
    fn mul_assign(&mut self, number: T) {
        *self = *self * number;
    }
}

#[library]
impl<T: Entry, const R: usize, const C: usize> twin::DivAssign<T> for SMatrix<T, R, C> {
    fn div_assign(&mut self, number: T) {
        *self = *self / number;
    }
}

#[library]
impl<T: Entry, const R: usize, const C: usize> twin::PartialEq for SMatrix<T, R, C> {
    fn eq(&self, other: &Self) -> bool {
        fold::<_, R, C, _>(true, |equal, row, column| equal && at(self, row, column) == at(other, row, column))
    }
}

#[library]
impl<T: Entry, const R: usize, const C: usize> twin::Sum for SMatrix<T, R, C> {
    fn sum<I: Iterator<Item = Self>>(items: I) -> Self {
        items.fold(build(|_, _| T::zero()), |sum: Self, item| sum + item)
    }
}

#[library]
impl<'a, T: Entry, const R: usize, const C: usize> twin::Sum<&'a Self> for SMatrix<T, R, C> {
    fn sum<I: Iterator<Item = &'a Self>>(items: I) -> Self {
        items.copied().sum()
    }
}

#[library]
fn element<'a, T, const R: usize, const C: usize>(
    matrix: &'a SMatrix<T, R, C>,
    row: usize,
    column: usize,
) -> &'a mut T {
    assert!(row < R && column < C, "Matrix index out of bounds.");
    &mut columns(matrix)[column][row]
}

/// A single index counts down one column after another.
#[library]
fn nth<'a, T, const R: usize, const C: usize>(matrix: &'a SMatrix<T, R, C>, index: usize) -> &'a mut T {
    if const { R == 1 } {
        element(matrix, 0, index)
    } else if const { C == 1 } {
        element(matrix, index, 0)
    } else {
        element(matrix, index % R, index / R)
    }
}

#[library]
impl<T, const R: usize, const C: usize> twin::Index<(usize, usize)> for SMatrix<T, R, C> {
    fn index(&self, (row, column): (usize, usize)) -> &T {
        element(self, row, column)
    }
}

#[library]
impl<T, const R: usize, const C: usize> twin::IndexMut<(usize, usize)> for SMatrix<T, R, C> {
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut T {
        element(self, row, column)
    }
}

#[library]
impl<T, const R: usize, const C: usize> twin::Index<usize> for SMatrix<T, R, C> {
    fn index(&self, index: usize) -> &T {
        nth(self, index)
    }
}

#[library]
impl<T, const R: usize, const C: usize> twin::IndexMut<usize> for SMatrix<T, R, C> {
    fn index_mut(&mut self, index: usize) -> &mut T {
        nth(self, index)
    }
}

#[library]
impl<T: Plain + Scalar, const N: usize> twin::From<[T; N]> for SVector<T, N> {
    fn from(elements: [T; N]) -> Self {
        build(|row, _| elements[row])
    }
}

#[library]
impl<T: DeviceType + Scalar, const N: usize> twin::From<SVector<T, N>> for [T; N] {
    fn from(vector: SVector<T, N>) -> Self {
        columns(&vector)[0]
    }
}

#[library]
impl<T: Plain + Scalar, const R: usize, const C: usize> twin::From<[[T; R]; C]> for SMatrix<T, R, C> {
    fn from(columns: [[T; R]; C]) -> Self {
        build(|row, column| columns[column][row])
    }
}
