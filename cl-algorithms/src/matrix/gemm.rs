//! The product of two matrices: checking it, cutting it into parts, and choosing a kernel.

use super::layout::{Layout, MatrixSize};
use super::operands::{GemmFactor, MatrixMut};
use super::plain;
use super::product::{Factor, Product, Update};
use super::scalar::{Arithmetic, GemmScalar};
use super::variants::Variant;
use crate::refusal;
use crate::tiling::prefers_groups;
use cl_runtime::prelude::*;
use cl_runtime::{Error, Result};

/// A result of this many elements keeps any device busy. A smaller one is summed in parts, side by side.
const BUSY_ELEMENTS: usize = 1 << 20;
/// A work-group is busy with this many rows and columns even if the result has fewer.
const LEAST_SIDE: usize = 32;
/// A part's depth is a multiple of this, which keeps all the parts' sums smaller than the factors.
const PART_DEPTH: usize = 512;

/// With fewer multiplications, trying out kernels would cost more than it could gain.
const LEAST_TUNED: u64 = 1 << 26;
/// The tuner times a corner of the product with at most this many multiplications, unless that leaves too few terms.
const MOST_TUNED: u64 = 1 << 35;
const MOST_TUNED_ELEMENTS: usize = 1 << 26;

/// Under a watchdog, a launch has at most this many multiplications, which a slow GPU does within a second.
const MOST_WATCHED: u64 = 1 << 34;
/// A band of the result has a multiple of this many rows, so that it is made of whole tiles.
const BAND_STEP: usize = 128;

/// Computes `c = alpha * a * b + beta * c`.
///
/// Each factor is a [`Matrix`](crate::Matrix), perhaps [transposed](crate::Matrix::transposed), or an
/// [adjoint](crate::Matrix::adjoint). As in BLAS, what `c` holds is ignored if `beta` is zero, and what `a` and `b`
/// hold if `alpha` is, so a NaN there has no effect.
///
/// Sums are made by fused multiply-adds in the full precision of `T`, in an order that depends on the sizes alone.
/// On a GPU, the first large product of each rough size times a few kernels, and waits for that.
///
/// # Errors
///
/// [`Error::Shape`] unless `a` is `m x k`, `b` is `k x n` and `c` is `m x n`. Any of these may be zero.
///
/// ```
/// use cl_algorithms::{Matrix, MatrixMut, MatrixSize, gemm};
///
/// let queue = cl_runtime::Queue::new()?;
/// let (a, mut c) = (queue.buffer(&[1.0f32, 2.0, 3.0, 4.0, 5.0, 6.0])?, queue.zeroed(4)?);
/// let a = Matrix::new(&a, MatrixSize { rows: 2, columns: 3 })?;
/// gemm(&queue, 1.0, a, a.transposed(), 0.0, MatrixMut::new(&mut c, MatrixSize { rows: 2, columns: 2 })?)?;
/// assert_eq!(c.to_vec()?, [14.0, 32.0, 32.0, 77.0]);
/// # Ok::<(), cl_runtime::Error>(())
/// ```
pub fn gemm<'a, 'b, T: GemmScalar>(
    queue: &Queue,
    alpha: T,
    a: impl Into<GemmFactor<'a, T>>,
    b: impl Into<GemmFactor<'b, T>>,
    beta: T,
    c: MatrixMut<'_, T>,
) -> Result<()> {
    T::__compiled_gemm(queue, alpha, [a.into(), b.into()], beta, c)
}

pub(super) fn gemm_with_best<T: GemmScalar>(
    queue: &Queue,
    alpha: T,
    factors: [GemmFactor<T>; 2],
    beta: T,
    c: MatrixMut<T>,
) -> Result<()> {
    let most_multiplications = if queue.device().has_watchdog() { MOST_WATCHED } else { u64::MAX };
    gemm_with(queue, None, most_multiplications, alpha, factors, beta, c)
}

/// Runs the given variant, or else the best one. It keeps to `most_multiplications` in a launch, as far as it can.
pub(super) fn gemm_with<T: GemmScalar>(
    queue: &Queue,
    variant: Option<Variant<T>>,
    most_multiplications: u64,
    alpha: T,
    [a, b]: [GemmFactor<T>; 2],
    beta: T,
    c: MatrixMut<T>,
) -> Result<()> {
    check_sizes(a.matrix.size(), b.matrix.size(), c.size())?;
    // The kernels write rows, and the transpose of a product is that of the transposes in the other order.
    let (a, b, mut c) = if c.layout.by_columns { (b.transposed(), a.transposed(), c.transposed()) } else { (a, b, c) };
    let (size, depth) = (c.size(), a.matrix.size().columns);
    let update = Update { alpha, beta, stride: c.layout.stride };
    let (range, mut c) = ([size.columns, size.rows], c.elements()?);
    if size.is_empty() {
        return Ok(());
    } else if depth == 0 || alpha == T::zero() {
        return queue.parallel_for(range, scale(beta, update.stride, &mut c)).map(drop);
    }

    let (a_factor, b_factor) =
        (factor(a.matrix.layout, a.conjugate), factor(b.matrix.layout.transposed(), b.conjugate));
    let product = Product { a: a_factor, b: b_factor, depth, part_depth: part_depth(size, depth), update };
    let (a, b) = (a.matrix.elements()?, b.matrix.elements()?);
    let variant = variant.map_or_else(|| choose(queue, product, &a, &b), Ok)?;
    let band_rows = band_rows(product, most_multiplications);
    for top in (0..size.rows).step_by(band_rows) {
        let band = Product { a: Factor { lines: band_rows.min(size.rows - top), ..product.a }, ..product };
        let a_start = if product.a.by_lines { top * product.a.stride } else { top };
        let c_start = top * update.stride;
        let c_end = c_start + (band.a.lines - 1) * update.stride + size.columns;
        multiply(queue, variant, band, &*a.slice(a_start..)?, &b, &mut *c.slice_mut(c_start..c_end)?)?;
    }
    Ok(())
}

fn multiplications<T: GemmScalar>(product: Product<T>) -> u64 {
    (product.a.lines as u64 * product.b.lines as u64).saturating_mul(product.depth as u64)
}

/// How many rows of the result one launch computes.
fn band_rows<T: GemmScalar>(product: Product<T>, most_multiplications: u64) -> usize {
    if multiplications(product) <= most_multiplications {
        return product.a.lines;
    }
    let rows = most_multiplications / (product.b.lines as u64 * product.depth as u64);
    (rows as usize / BAND_STEP).max(1) * BAND_STEP
}

fn multiply<T: GemmScalar>(
    queue: &Queue,
    variant: Variant<T>,
    product: Product<T>,
    a: &Slice<T>,
    b: &Slice<T>,
    c: &mut Slice<T>,
) -> Result<Event> {
    let launch = |product, sums: &mut Slice<T>| match (variant.launch)(queue, product, a, b, sums) {
        Err(error) if refusal::is_about_groups(&error) => plain::launch(queue, product, a, b, sums),
        outcome => outcome,
    };
    if product.parts() == 1 {
        return launch(product, c);
    }
    let (in_parts, mut sums) = into_scratch(queue, product)?;
    launch(in_parts, &mut sums)?;
    queue.parallel_for([product.b.lines, product.a.lines], add_parts(product.update, product.parts(), &sums, c))
}

fn check_sizes(a: MatrixSize, b: MatrixSize, c: MatrixSize) -> Result<()> {
    let wanted = MatrixSize { rows: a.rows, columns: b.columns };
    if a.columns != b.rows {
        Err(Error::shape("gemm", format_args!("`a` is {a} and `b` is {b}, but `b` needs a row for each column of `a`")))
    } else if c != wanted {
        Err(Error::shape(
            "gemm",
            format_args!("`a` is {a} and `b` is {b}, so their product is {wanted}, but `c` is {c}"),
        ))
    } else {
        Ok(())
    }
}

/// The factor whose lines are the layout's rows.
fn factor(layout: Layout, conjugate: bool) -> Factor {
    Factor { lines: layout.size.rows, stride: layout.stride, by_lines: !layout.by_columns, conjugate }
}

/// It must not depend on the device or the variant, since it decides the order of the sums.
fn part_depth(size: MatrixSize, depth: usize) -> usize {
    let parts = BUSY_ELEMENTS / size.rows.max(LEAST_SIDE).saturating_mul(size.columns.max(LEAST_SIDE));
    depth.div_ceil(parts.min(depth / PART_DEPTH).max(1)).next_multiple_of(PART_DEPTH)
}

/// The same product, with its plain sums going to a new buffer.
fn into_scratch<T: GemmScalar>(queue: &Queue, product: Product<T>) -> Result<(Product<T>, Buffer<T>)> {
    let update = Update { alpha: T::one(), beta: T::zero(), stride: product.b.lines };
    Ok((Product { update, ..product }, queue.scratch(product.parts() * product.a.lines * product.b.lines)?))
}

fn choose<T: GemmScalar>(queue: &Queue, product: Product<T>, a: &Slice<T>, b: &Slice<T>) -> Result<Variant<T>> {
    if !prefers_groups(queue) {
        return Ok(T::FOR_CPU);
    } else if multiplications(product) < LEAST_TUNED {
        return Ok(T::FOR_GPU[0]);
    }
    let trial = corner(product, if queue.device().has_watchdog() { MOST_WATCHED } else { MOST_TUNED });
    // Two classes for each doubling.
    let class = |len: usize| len.saturating_mul(len).next_power_of_two().ilog2();
    let sizes = [trial.a.lines, trial.b.lines, trial.parts()].map(class);
    let key = ("gemm", std::any::type_name::<T>(), sizes, trial.depth.ilog2(), trial.a.by_lines, trial.b.by_lines);
    let run = |variant: &Variant<T>| {
        let (trial, mut sums) = into_scratch(queue, trial)?;
        (variant.launch)(queue, trial, a, b, &mut sums)
    };
    match queue.tune(key, T::FOR_GPU, run) {
        // There may be room for the product but not for the trial.
        Err(Error::TooLarge { .. }) => Ok(T::FOR_GPU[0]),
        chosen => chosen.copied(),
    }
}

/// A part of the product that is quick to time, and that suits the same variant.
fn corner<T: GemmScalar>(mut product: Product<T>, most_multiplications: u64) -> Product<T> {
    while product.a.lines * product.b.lines > MOST_TUNED_ELEMENTS {
        let longer = if product.a.lines > product.b.lines { &mut product.a } else { &mut product.b };
        longer.lines = halved(longer.lines);
    }
    while product.parts() == 1 && multiplications(product) > most_multiplications {
        product.depth = halved(product.depth);
    }
    product
}

/// About half, with the remainder that decides whether loads can be wide.
fn halved(len: usize) -> usize {
    len / 8 * 4 + len % 4
}

#[kernel]
fn scale<T: Arithmetic>(it: Item, beta: T, stride: usize, c: &mut [T]) {
    let element = &mut c[it.global_id(1) * stride + it.global_id(0)];
    if beta != T::one() {
        *element = if beta == T::zero() { T::zero() } else { beta * *element };
    }
}

#[kernel]
fn add_parts<T: Arithmetic>(it: Item, update: Update<T>, parts: usize, sums: &[T], c: &mut [T]) {
    let (column, row, columns, rows) = (it.global_id(0), it.global_id(1), it.global_size(0), it.global_size(1));
    let sum = (0..parts).map(|part| sums[(part * rows + row) * columns + column]).sum();
    let at = row * update.stride + column;
    c[at] = update.applied(sum, c[at]);
}
