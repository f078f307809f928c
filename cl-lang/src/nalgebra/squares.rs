//! Square matrices of orders 2 to 4.

use super::{Entry, at, build, columns};
use crate::DeviceFloat;
use cl_macros::library;
use nalgebra::{Matrix2, Matrix3, Matrix4, SMatrix, SVector};

#[library]
fn from_rows<T: Entry, const N: usize>(rows: [[T; N]; N]) -> SMatrix<T, N, N> {
    build(|row, column| rows[row][column])
}

#[library(extension = SquareMethods)]
impl<T: Entry, const N: usize> SMatrix<T, N, N> {
    fn from_diagonal(diagonal: &SVector<T, N>) -> Self {
        build(|row, column| if row == column { at(diagonal, row, 0) } else { T::zero() })
    }

    fn diagonal(&self) -> SVector<T, N> {
        build(|row, _| at(self, row, row))
    }
}

#[library(extension = NewMatrix2)]
impl<T: Entry> Matrix2<T> {
    fn new(m11: T, m12: T, m21: T, m22: T) -> Self {
        from_rows([[m11, m12], [m21, m22]])
    }
}

#[library(extension = NewMatrix3)]
impl<T: Entry> Matrix3<T> {
    fn new(m11: T, m12: T, m13: T, m21: T, m22: T, m23: T, m31: T, m32: T, m33: T) -> Self {
        from_rows([[m11, m12, m13], [m21, m22, m23], [m31, m32, m33]])
    }
}

#[library(extension = NewMatrix4)]
impl<T: Entry> Matrix4<T> {
    #[rustfmt::skip]
    fn new(
        m11: T, m12: T, m13: T, m14: T, m21: T, m22: T, m23: T, m24: T,
        m31: T, m32: T, m33: T, m34: T, m41: T, m42: T, m43: T, m44: T,
    ) -> Self {
        from_rows([[m11, m12, m13, m14], [m21, m22, m23, m24], [m31, m32, m33, m34], [m41, m42, m43, m44]])
    }
}

#[library(extension = Matrix2Methods)]
impl<T: Entry + DeviceFloat> Matrix2<T> {
    fn determinant(&self) -> T {
        self.m11 * self.m22 - self.m21 * self.m12
    }

    fn try_inverse(self) -> Option<Self> {
        let determinant = self.determinant();
        (determinant != T::zero()).then(|| from_rows([[self.m22, -self.m12], [-self.m21, self.m11]]) / determinant)
    }
}

/// The other two of three indices, going round from this one.
#[library]
fn next_two(index: usize) -> (usize, usize) {
    ((index + 1) % 3, (index + 2) % 3)
}

#[library(extension = Matrix3Methods)]
impl<T: Entry + DeviceFloat> Matrix3<T> {
    fn determinant(&self) -> T {
        let minor = |a: usize, b: usize| at(self, 1, a) * at(self, 2, b) - at(self, 2, a) * at(self, 1, b);
        self.m11 * minor(1, 2) - self.m12 * minor(0, 2) + self.m13 * minor(0, 1)
    }

    fn try_inverse(self) -> Option<Self> {
        let cofactor = |row: usize, column: usize| {
            let ((r, s), (c, d)) = (next_two(row), next_two(column));
            let (kept, taken) = (at(&self, r, c) * at(&self, s, d), at(&self, r, d) * at(&self, s, c));
            // nalgebra negates this one minor, which shows in the sign of a zero.
            if row == 0 && column == 1 { -(taken - kept) } else { kept - taken }
        };
        let determinant = self.determinant();
        (determinant != T::zero()).then(|| build(|row, column| cofactor(column, row) / determinant))
    }
}

#[library(extension = Matrix4Methods)]
impl<T: Entry + DeviceFloat> Matrix4<T> {
    /// By elimination with partial pivoting.
    fn determinant(&self) -> T {
        let (mut m, mut sign) = (*columns(self), T::one());
        for step in 0..4 {
            let pivot =
                (step + 1..4).fold(step, |best, row| if m[step][row].abs() > m[step][best].abs() { row } else { best });
            if m[step][pivot] == T::zero() {
                continue;
            }
            if pivot != step {
                sign = -sign;
                m.iter_mut().for_each(|column| column.swap(step, pivot));
            }
            let inverse = T::one() / m[step][step];
            for column in step + 1..4 {
                for row in step + 1..4 {
                    m[column][row] = -m[column][step] * (m[step][row] * inverse) + m[column][row];
                }
            }
        }
        m[0][0] * m[1][1] * m[2][2] * m[3][3] * sign
    }

    fn try_inverse(self) -> Option<Self> {
        let adjugate: Self = build(|row, column| cofactor_of_four(&self, column, row));
        let determinant = (1..4).fold(self.m11 * adjugate.m11, |sum, k| sum + at(&self, k, 0) * at(&adjugate, 0, k));
        (determinant != T::zero()).then(|| adjugate * (T::one() / determinant))
    }
}

#[library]
fn cofactor_of_four<T: Entry + DeviceFloat>(matrix: &Matrix4<T>, row: usize, column: usize) -> T {
    let skipping = |index: usize, left_out: usize| index + usize::from(index >= left_out);
    let kept = |k: usize| [0, 1, 2].map(|j| at(matrix, skipping(j, row), skipping(k, column)));
    let (p, q, r) = (kept(0), kept(1), kept(2));
    let [p0, q0, r0] = if (row + column) % 2 == 0 { [p[0], q[0], r[0]] } else { [-p[0], -q[0], -r[0]] };
    p0 * q[1] * r[2] - p0 * q[2] * r[1] - q0 * p[1] * r[2] + q0 * p[2] * r[1] + r0 * p[1] * q[2] - r0 * p[2] * q[1]
}

pub mod in_scope {
    pub use super::{Matrix2Methods as _, Matrix3Methods as _, Matrix4Methods as _, SquareMethods as _};
    pub use super::{NewMatrix2 as _, NewMatrix3 as _, NewMatrix4 as _};
}
