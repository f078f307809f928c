//! The product of a matrix and a vector.
//!
//! Memory is what limits it. Several *workers* share each row, so that neighbouring items read neighbouring elements
//! and there are enough of them. Their sums are then added up.

use super::finish::updated;
use super::gemm::scaled;
use super::operands::GemmFactor;
use super::product::Factor;
use super::scalar::{Arithmetic, GemmScalar};
use super::schedule::factor;
use cl_runtime::prelude::*;
use cl_runtime::{Error, Result};

/// This many items keep any device busy.
const BUSY_ITEMS: usize = 1 << 18;
/// The workers of a row that lies side by side, unless it is short.
const NEIGHBOURS: usize = 32;
/// A worker has at least this many terms, unless it is alone.
const LEAST_TERMS: usize = 16;
/// The most sums that one item adds up.
const FAN_IN: usize = 64;

/// Computes `y = alpha * a * x + beta * y`.
///
/// `a` and the zeros are as in [`gemm`](crate::gemm). The order of the sums depends only on the size of `a` and on
/// whether it is transposed, so every device gives the same bits.
///
/// # Errors
///
/// [`Error::Shape`] unless `a` is one matrix, with a column for each element of `x` and a row for each of `y`.
///
/// ```
/// use cl_algorithms::{Matrix, MatrixSize, gemv};
///
/// let queue = cl_runtime::Queue::new()?;
/// let (a, x, mut y) = (queue.buffer(&[1.0f32, 2.0, 3.0, 4.0])?, queue.buffer(&[10.0, 1.0])?, queue.zeroed(2)?);
/// gemv(&queue, 1.0, Matrix::new(&a, MatrixSize { rows: 2, columns: 2 })?, &x, 0.0, &mut y)?;
/// assert_eq!(y.to_vec()?, [12.0, 34.0]);
/// # Ok::<(), cl_runtime::Error>(())
/// ```
pub fn gemv<'a, T: GemmScalar>(
    queue: &Queue,
    alpha: T,
    a: impl Into<GemmFactor<'a, T>>,
    x: &Slice<T>,
    beta: T,
    y: &mut Slice<T>,
) -> Result<()> {
    let GemmFactor { matrix, conjugate } = a.into();
    let (size, rows) = (matrix.size(), y.len());
    if matrix.count() != 1 {
        return Err(Error::shape(
            "gemv",
            format_args!("`a` is a batch of {}, which only `gemm` takes", matrix.count()),
        ));
    } else if (size.rows, size.columns) != (rows, x.len()) {
        let problem = format_args!("`a` is {size}, but `x` has {} elements and `y` has {rows}", x.len());
        return Err(Error::shape("gemv", problem));
    } else if size.is_empty() || alpha == T::zero() {
        return queue.parallel_for(rows, scale(beta, y)).map(drop);
    }
    let (a, elements) = (factor(matrix.layout, conjugate), matrix.elements()?);
    let wanted = (BUSY_ITEMS / rows).max(if a.by_lines { NEIGHBOURS } else { 1 });
    let workers = 1 << wanted.min(x.len() / LEAST_TERMS).max(1).ilog2();
    let mut sums = queue.scratch(workers * rows)?;
    let range = if a.by_lines { [workers, rows] } else { [rows, workers] };
    let access = Specialized((a.by_lines, conjugate));
    queue.parallel_for(range, multiply_shares(access, a, &elements, x, &mut sums))?;
    while sums.len() > FAN_IN * rows {
        let mut fewer = queue.scratch(sums.len() / FAN_IN)?;
        queue.parallel_for(fewer.len(), add_shares(&sums, &mut fewer))?;
        sums = fewer;
    }
    queue.parallel_for(rows, update(alpha, &sums, beta, y)).map(drop)
}

/// `sums` gets one for each row from each worker in turn.
#[kernel]
fn multiply_shares<T: Arithmetic>(
    it: Item,
    Specialized((by_lines, conjugate)): Specialized<(bool, bool)>,
    a: Factor,
    elements: &[T],
    x: &[T],
    sums: &mut [T],
) {
    let (worker, row, workers) = match by_lines {
        true => (it.global_id(0), it.global_id(1), it.global_size(0)),
        false => (it.global_id(1), it.global_id(0), it.global_size(1)),
    };
    let a = Factor { by_lines, ..a };
    let plus_term =
        |sum: T, term: usize| sum.plus_product(elements[a.index(0, row, term)].conjugate_if(conjugate), x[term]);
    let steps = x.len() / workers;
    let sum = (0..steps).fold(T::zero(), |sum, step| plus_term(sum, step * workers + worker));
    let last = steps * workers + worker;
    sums[worker * a.lines + row] = if last < x.len() { plus_term(sum, last) } else { sum };
}

/// The total of the sums that lie a multiple of `stride` after the `first`.
#[device]
fn total<T: Arithmetic>(sums: &[T], first: usize, stride: usize) -> T {
    (0..sums.len() / stride).map(|step| sums[first + step * stride]).sum()
}

#[kernel]
fn add_shares<T: Arithmetic>(it: Item, sums: &[T], fewer: &mut [T]) {
    fewer[it.global_id(0)] = total(sums, it.global_id(0), fewer.len());
}

#[kernel]
fn update<T: Arithmetic>(it: Item, alpha: T, sums: &[T], beta: T, y: &mut [T]) {
    let row = it.global_id(0);
    y[row] = updated(alpha, total(sums, row, y.len()), beta, &y[row]);
}

#[kernel]
fn scale<T: Arithmetic>(it: Item, beta: T, y: &mut [T]) {
    y[it.global_id(0)] = scaled(beta, y[it.global_id(0)]);
}
