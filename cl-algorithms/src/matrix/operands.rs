//! Buffers seen as matrices.

use super::layout::{Layout, MatrixSize};
use super::scalar::GemmScalar;
use cl_runtime::{Result, Slice, SliceMut, SliceRef};
use std::ops::RangeBounds;

/// A buffer seen as a matrix, for reading. Making one, or another view of one, moves no data.
///
/// ```
/// use cl_algorithms::{Matrix, MatrixSize};
///
/// let buffer = cl_runtime::Queue::new()?.buffer(&[1, 2, 3, 4, 5, 6])?;
/// let matrix = Matrix::new(&buffer, MatrixSize { rows: 2, columns: 3 })?;
/// assert_eq!(matrix.block(.., 1..2)?.transposed().size(), MatrixSize { rows: 1, columns: 2 });
/// # Ok::<(), cl_runtime::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Matrix<'a, T> {
    buffer: &'a Slice<T>,
    pub(super) layout: Layout,
}

/// A [`Matrix`] for writing.
#[derive(Debug)]
pub struct MatrixMut<'a, T> {
    buffer: &'a mut Slice<T>,
    pub(super) layout: Layout,
}

/// What [`gemm`](crate::gemm) multiplies: a [`Matrix`], or its [adjoint](Matrix::adjoint).
#[derive(Clone, Copy, Debug)]
pub struct GemmFactor<'a, T> {
    pub(super) matrix: Matrix<'a, T>,
    pub(super) conjugate: bool,
}

macro_rules! views {
    ($($name:ident: $buffer:ty),*) => {$(
        impl<'a, T> $name<'a, T> {
            /// Sees `buffer` as one row after another. It is an `Err` unless it has exactly `rows * columns` elements.
            ///
            /// For a buffer that holds one column after another, swap the two numbers and take the
            /// [transpose](Self::transposed). For padded rows, count the padding and take a [block](Self::block).
            pub fn new(buffer: $buffer, size: MatrixSize) -> Result<Self> {
                Self::batch(buffer, 1, size)
            }

            /// Sees `buffer` as `count` matrices, one after another. Every other view of it applies to each.
            pub fn batch(buffer: $buffer, count: usize, size: MatrixSize) -> Result<Self> {
                Ok(Self { layout: Layout::new(count, size, buffer.len())?, buffer })
            }

            /// The number of matrices, which is 1 unless this is a [batch](Self::batch).
            pub fn count(&self) -> usize {
                self.layout.count
            }

            /// The number of rows and columns.
            pub fn size(&self) -> MatrixSize {
                self.layout.size
            }

            /// The same elements, with rows for columns.
            #[must_use = "this makes a view, and leaves the elements where they are"]
            pub fn transposed(self) -> Self {
                Self { layout: self.layout.transposed(), ..self }
            }

            /// The part in the given rows and columns. It is an `Err` if either range is out of bounds.
            pub fn block(self, rows: impl RangeBounds<usize>, columns: impl RangeBounds<usize>) -> Result<Self> {
                Ok(Self { layout: self.layout.block(rows, columns)?, ..self })
            }
        }
    )*};
}

views!(Matrix: &'a Slice<T>, MatrixMut: &'a mut Slice<T>);

impl<'a, T> Matrix<'a, T> {
    /// The conjugate transpose, which for real numbers is the transpose.
    #[must_use = "this makes a view, and leaves the elements where they are"]
    pub fn adjoint(self) -> GemmFactor<'a, T>
    where
        T: GemmScalar,
    {
        GemmFactor { matrix: self.transposed(), conjugate: true }
    }

    pub(super) fn elements(&self) -> Result<SliceRef<'a, T>> {
        self.buffer.slice(self.layout.span())
    }
}

impl<T> MatrixMut<'_, T> {
    pub(super) fn elements(&mut self) -> Result<SliceMut<'_, T>> {
        self.buffer.slice_mut(self.layout.span())
    }
}

impl<T> GemmFactor<'_, T> {
    pub(super) fn transposed(self) -> Self {
        Self { matrix: self.matrix.transposed(), ..self }
    }
}

impl<'a, T> From<Matrix<'a, T>> for GemmFactor<'a, T> {
    fn from(matrix: Matrix<'a, T>) -> Self {
        Self { matrix, conjugate: false }
    }
}
