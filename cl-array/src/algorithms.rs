//! Gathers, and the algorithms of `cl-algorithms` along any axis.

use crate::array::{Array, ArrayBase, ArrayView};
use crate::expression::{Expr, Expression, Formula};
use crate::layout::Layout;
use crate::node::Places;
use crate::shape::{self, Axis, Shape};
use crate::statistics;
use crate::storage::Storage;
use cl_algorithms::{Fft, GemmScalar, Matrix, MatrixMut, MatrixSize, SortKey};
use cl_runtime::prelude::*;
use cl_runtime::{Error, KernelClosure, Result};

/// Algorithms. Those along an axis copy the elements into lines and back, unless that axis is the last and they lie side by side.
impl<T: DeviceType, S: Storage<Elem = T>> ArrayBase<S> {
    /// The parts at the given indices of an axis, as a lazy expression. An index outside the axis is a fault.
    ///
    /// ```
    /// use cl_array::prelude::*;
    ///
    /// let queue = cl_runtime::Queue::new()?;
    /// let (a, rows) = (Array::from_shape_vec(&queue, [2, 2], vec![1, 2, 3, 4])?, Array::from_vec(&queue, vec![1u32, 1, 0])?);
    /// assert_eq!(a.select(Axis(0), &rows)?.eval()?.to_vec()?, [3, 4, 3, 4, 1, 2]);
    /// # Ok::<(), cl_runtime::Error>(())
    /// ```
    pub fn select<'a, I: DeviceInt, R: Storage<Elem = I>>(
        &'a self,
        axis: Axis,
        indices: &'a ArrayBase<R>,
    ) -> Result<Expr<impl Formula<Elem = T> + use<'a, T, S, I, R>>> {
        let along = axis.within("select", self.shape())?;
        let &[count] = indices.shape() else {
            let problem = format_args!("the indices need one axis, but have the shape {:?}", indices.shape());
            return Err(Error::shape("select", problem));
        };
        let (mut starts, elements) = (self.layout, self.storage.shared().elements);
        let (len, stride) = (starts.shape[along], starts.strides[along]);
        (starts.shape[along], starts.strides[along]) = (count, 0);
        shape::checked("select", &starts.shape[..])?;
        let mut indices = indices.view();
        for _ in along + 1..self.ndim() {
            indices = indices.insert_axis(Axis(1))?;
        }
        let pick = closure!(|index: I, start: usize| {
            let Some(at) = index.to_usize().filter(|at| *at < len) else {
                panic!("an axis of length {len} has no index {index:?}")
            };
            elements[start.wrapping_add_signed((at as isize).wrapping_mul(stride))]
        });
        Ok(indices.zip(Expr(Places(starts)), pick))
    }

    /// The product of two matrices, of a matrix and a vector, or of two vectors, by [`gemm`](cl_algorithms::gemm).
    pub fn dot(&self, other: &ArrayBase<impl Storage<Elem = T>>) -> Result<Array<T>>
    where
        T: GemmScalar,
    {
        let (a, b) = (self.shape(), other.shape());
        if !(1..=2).contains(&a.len()) || !(1..=2).contains(&b.len()) || a.last() != b.first() {
            return Err(Error::shape("dot", format_args!("the shapes {a:?} and {b:?} have no product")));
        }
        let shape = Shape::from_iter(a[..a.len() - 1].iter().chain(&b[1..]).copied());
        let mut product = Array::blank(self.queue(), Layout::standard(shape::checked("dot", &shape[..])?))?;
        let a = if a.len() == 1 { self.view().insert_axis(Axis(0))? } else { self.view() };
        let b = if b.len() == 1 { other.view().insert_axis(Axis(1))? } else { other.view() };
        let (queue, size) = (self.queue(), MatrixSize { rows: a.shape()[0], columns: b.shape()[1] });
        let c = &mut product.storage.buffer;
        with_matrix(a, |a| match size.columns {
            1 => b.with_slice(|x| cl_algorithms::gemv(queue, T::one(), a, x, T::zero(), c)),
            _ => with_matrix(b, |b| cl_algorithms::gemm(queue, T::one(), a, b, T::zero(), MatrixMut::new(c, size)?)),
        })?;
        Ok(product)
    }

    /// A copy in which each line along the axis is in [rising order](cl_algorithms::sort()). As with `total_cmp`, the sign
    /// of a NaN decides whether it comes first or last, and devices may differ in the sign of one that they compute.
    pub fn sorted(&self, axis: Axis) -> Result<Array<T>>
    where
        T: SortKey,
    {
        self.by_lines("sorted", axis, |len, lines, sorted| {
            sorted.copy_from(lines)?;
            match len == lines.len() {
                true => cl_algorithms::sort(self.queue(), sorted),
                false => {
                    cl_algorithms::segmented_sort(self.queue(), sorted, &*offsets(self.queue(), len, lines.len())?)
                }
            }
        })
    }

    /// Combines each element with those before it along the axis. The `closure!` must be associative.
    pub fn scan(&self, axis: Axis, op: impl KernelClosure<Native: Fn(T, T) -> T>) -> Result<Array<T>> {
        let queue = self.queue();
        self.by_lines("scan", axis, |len, lines, totals| match len == lines.len() {
            true => cl_algorithms::inclusive_scan(queue, lines, totals, op),
            false => {
                cl_algorithms::segmented_inclusive_scan(queue, lines, &*offsets(queue, len, lines.len())?, totals, op)
            }
        })
    }

    /// The running sums along the axis.
    pub fn cumsum(&self, axis: Axis) -> Result<Array<T>>
    where
        T: DeviceNum,
    {
        self.scan(axis, statistics::plus())
    }

    /// `run` gets the length of the lines along the axis, those lines one after another, and room for its results.
    fn by_lines(
        &self,
        operation: &'static str,
        axis: Axis,
        run: impl FnOnce(usize, &Slice<T>, &mut Slice<T>) -> Result<()>,
    ) -> Result<Array<T>> {
        let along = axis.within(operation, self.shape())?;
        let order = Shape::from_iter((0..self.ndim()).filter(|other| *other != along).chain([along]));
        let mut result = Array::blank(self.queue(), Layout::dense(self.layout.shape, order.iter().rev().copied()))?;
        if !self.is_empty() {
            let lines = self.view().permuted_axes(&order[..])?;
            lines.with_slice(|lines| run(self.shape()[along], lines, &mut result.storage.buffer))?;
        }
        result.in_standard_order()
    }
}

impl<T: DeviceFloat, S: Storage<Elem = Complex<T>>> ArrayBase<S> {
    /// The Fourier transform along the axis. Each call makes a plan, so in a loop keep an [`Fft`] and use [`as_slice`](Self::as_slice).
    pub fn fft(&self, axis: Axis) -> Result<Array<Complex<T>>> {
        self.by_lines("fft", axis, |len, lines, spectra| Fft::new(self.queue(), [len])?.forward_into(lines, spectra))
    }

    /// It undoes [`fft`](Self::fft).
    pub fn ifft(&self, axis: Axis) -> Result<Array<Complex<T>>> {
        self.by_lines("ifft", axis, |len, spectra, lines| Fft::new(self.queue(), [len])?.inverse_into(spectra, lines))
    }
}

/// The bounds of the lines of `len` among `total` elements.
fn offsets(queue: &Queue, len: usize, total: usize) -> Result<Buffer<usize>> {
    Array::from_shape_fn(queue, [total / len + 1], closure!(|[line]: [usize; 1]| line * len))?.into_buffer()
}

/// A matrix that is stored by rows or by columns is not copied.
fn with_matrix<T: DeviceType>(array: ArrayView<T>, visit: impl FnOnce(Matrix<T>) -> Result<()>) -> Result<()> {
    let (rows, columns) = (array.shape()[0], array.shape()[1]);
    match array.t().as_slice() {
        Some(elements) => visit(Matrix::new(&elements, MatrixSize { rows: columns, columns: rows })?.transposed()),
        None => array.with_slice(|elements| visit(Matrix::new(elements, MatrixSize { rows, columns })?)),
    }
}
