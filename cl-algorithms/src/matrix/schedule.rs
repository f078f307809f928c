//! From a product to launches: checking it, cutting it into parts and bands, and choosing a kernel.

use super::finish::{Finish, MatrixPosition, updating};
use super::layout::{Layout, MatrixSize};
use super::operands::{GemmFactor, MatrixMut};
use super::plain;
use super::product::{Factor, Output, Product};
use super::scalar::Arithmetic;
use super::variants::{Kind, Variant, Variants};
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

/// What a product's launches keep to.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    /// The place of the only variant to use, among the type's.
    pub variant: Option<usize>,
    /// In one launch, as far as possible.
    pub multiplications: u64,
}

impl Limits {
    pub fn of(queue: &Queue) -> Self {
        Self { variant: None, multiplications: if queue.device().has_watchdog() { MOST_WATCHED } else { u64::MAX } }
    }
}

pub(super) fn multiply<T: Variants, U: DeviceType, F: Finish<T::GemmTotal, U>>(
    queue: &Queue,
    limits: Limits,
    [a, b]: [GemmFactor<T>; 2],
    mut c: MatrixMut<U>,
    finish: F,
) -> Result<()> {
    let depth = a.matrix.size().columns;
    if depth == 0 || c.layout.is_empty() {
        return without_terms(queue, [a, b], c, finish);
    }
    check_sizes([a.matrix.layout, b.matrix.layout, c.layout])?;
    // The kernels write rows, and the transpose of a product is that of the transposes in the other order.
    let (a, b) = if c.layout.by_columns { (b.transposed(), a.transposed()) } else { (a, b) };
    let (output, size) = output_of(c.layout);
    let (a_factor, b_factor) =
        (factor(a.matrix.layout, a.conjugate), factor(b.matrix.layout.transposed(), b.conjugate));
    let whole =
        Product { a: a_factor, b: b_factor, matrices: c.count(), depth, part_depth: part_depth(size, depth), output };
    let (a, b, mut c) = (a.matrix.elements()?, b.matrix.elements()?, c.elements()?);
    let variant = limits.variant.map_or_else(|| choose(queue, whole, [&a, &b]), Ok)?;
    for band in bands(whole, limits.multiplications) {
        let Output { first_matrix, first_row, .. } = band.output;
        let a = a.slice(whole.a.index(first_matrix, first_row, 0)..)?;
        let b = b.slice(whole.b.index(first_matrix, 0, 0)..)?;
        let start = output.index(first_matrix, first_row, 0);
        let mut c = c.slice_mut(start..start + output.index(band.matrices - 1, band.a.lines - 1, size.columns))?;
        if band.parts() == 1 {
            launch(queue, variant, band, [&a, &b], &mut c, finish)?;
            continue;
        }
        let (in_parts, mut sums) = into_scratch::<T::GemmTotal>(queue, band)?;
        launch(queue, variant, in_parts, [&a, &b], &mut sums, plain_sums())?;
        let range = [size.columns, band.a.lines, band.matrices];
        queue.parallel_for(range, add_parts(band.output, band.parts(), &sums, &mut c, finish))?;
    }
    Ok(())
}

/// Finishes each element with a sum of zero.
pub(super) fn without_terms<T: Variants, U: DeviceType>(
    queue: &Queue,
    [a, b]: [GemmFactor<T>; 2],
    mut c: MatrixMut<U>,
    finish: impl Finish<T::GemmTotal, U>,
) -> Result<()> {
    check_sizes([a.matrix.layout, b.matrix.layout, c.layout])?;
    if c.layout.is_empty() {
        return Ok(());
    }
    let (output, size) = output_of(c.layout);
    let (range, none) = ([size.columns, size.rows, c.count()], queue.scratch::<T::GemmTotal>(0)?);
    queue.parallel_for(range, add_parts(output, 0, &none, &mut *c.elements()?, finish)).map(drop)
}

fn plain_sums<S: Arithmetic>() -> impl Finish<S, S> {
    updating(S::one(), S::zero())
}

fn launch<T: Variants, U: DeviceType, F: Finish<T::GemmTotal, U>>(
    queue: &Queue,
    variant: usize,
    product: Product,
    factors: [&Slice<T>; 2],
    c: &mut Slice<U>,
    finish: F,
) -> Result<Event> {
    match (T::__variants()[variant].launch)(queue, product, factors, c, finish) {
        Err(error) if refusal::is_about_groups(&error) => plain::launch(queue, product, factors, c, finish),
        outcome => outcome,
    }
}

fn multiplications(product: Product) -> u64 {
    (product.matrices as u64 * product.a.lines as u64 * product.b.lines as u64).saturating_mul(product.depth as u64)
}

/// The launches: each makes whole matrices, or else some rows of one.
fn bands(whole: Product, most_multiplications: u64) -> impl Iterator<Item = Product> {
    let rows = most_multiplications / (whole.b.lines as u64).saturating_mul(whole.depth as u64);
    let rows = usize::try_from(rows).unwrap_or(usize::MAX);
    let (matrices, rows) = match rows / whole.a.lines {
        0 => (1, (rows / BAND_STEP).max(1) * BAND_STEP),
        matrices => (matrices, whole.a.lines),
    };
    (0..whole.matrices).step_by(matrices).flat_map(move |first_matrix| {
        (0..whole.a.lines).step_by(rows).map(move |first_row| Product {
            a: Factor { lines: rows.min(whole.a.lines - first_row), ..whole.a },
            matrices: matrices.min(whole.matrices - first_matrix),
            output: Output { first_matrix, first_row, ..whole.output },
            ..whole
        })
    })
}

fn check_sizes(layouts: [Layout; 3]) -> Result<()> {
    let ([a, b, c], count) = (layouts.map(|layout| layout.size), layouts[2].count);
    let wanted = MatrixSize { rows: a.rows, columns: b.columns };
    let misfit = ["a", "b"].into_iter().zip(layouts).find(|(_, layout)| layout.count != 1 && layout.count != count);
    let problem = if a.columns != b.rows {
        format!("`a` is {a} and `b` is {b}, but `b` needs a row for each column of `a`")
    } else if c != wanted {
        format!("`a` is {a} and `b` is {b}, so their product is {wanted}, but `c` is {c}")
    } else if let Some((name, layout)) = misfit {
        format!("`{name}` is a batch of {}, but `c` is one of {count}", layout.count)
    } else {
        return Ok(());
    };
    Err(Error::shape("gemm", problem))
}

/// The factor whose lines are the layout's rows.
pub(super) fn factor(Layout { size, stride, matrix_stride, by_columns, .. }: Layout, conjugate: bool) -> Factor {
    Factor { lines: size.rows, stride, matrix_stride, by_lines: !by_columns, conjugate }
}

/// The result as the kernels write it, and its size to them.
fn output_of(Layout { size, stride, matrix_stride, by_columns, .. }: Layout) -> (Output, MatrixSize) {
    let output =
        Output { stride, layer_stride: matrix_stride, first_matrix: 0, first_row: 0, is_transposed: by_columns };
    (output, if by_columns { size.transposed() } else { size })
}

/// It must not depend on the device or the variant, since it decides the order of the sums.
fn part_depth(size: MatrixSize, depth: usize) -> usize {
    let parts = BUSY_ELEMENTS / size.rows.max(LEAST_SIDE).saturating_mul(size.columns.max(LEAST_SIDE));
    depth.div_ceil(parts.min(depth / PART_DEPTH).max(1)).next_multiple_of(PART_DEPTH)
}

/// The same product, with its sums going to a new buffer.
fn into_scratch<S: DeviceType>(queue: &Queue, product: Product) -> Result<(Product, Buffer<S>)> {
    let area = product.a.lines * product.b.lines;
    let output = Output { stride: product.b.lines, layer_stride: area, ..product.output };
    Ok((Product { output, ..product }, queue.scratch(product.layers().saturating_mul(area))?))
}

pub(super) fn variants_for<T: Variants, F: Finish<T::GemmTotal, T::GemmTotal>>(
    _: F,
) -> Vec<Variant<T, T::GemmTotal, F>> {
    T::__variants()
}

/// The place of the best variant among the type's.
fn choose<T: Variants>(queue: &Queue, product: Product, factors: [&Slice<T>; 2]) -> Result<usize> {
    let (device, finish) = (queue.device(), plain_sums::<T::GemmTotal>());
    let variants = variants_for::<T, _>(finish);
    let suits = |variant: &Variant<T, _, _>| match variant.kind {
        Kind::Panels => !prefers_groups(queue),
        Kind::Tiles => prefers_groups(queue) && !(T::GEMM_IS_REDUCED && device.has(Aspect::MatrixUnits)),
        Kind::Units => {
            prefers_groups(queue)
                && device.has(if T::GEMM_IS_REDUCED { Aspect::MatrixUnits } else { Aspect::Fp64MatrixUnits })
        }
    };
    let candidates: Vec<_> = variants.iter().enumerate().filter(|(_, variant)| suits(variant)).collect();
    let (first, _) = candidates[0];
    if multiplications(product) < LEAST_TUNED {
        return Ok(first);
    }
    let trial = corner(product, if device.has_watchdog() { MOST_WATCHED } else { MOST_TUNED });
    // Two classes for each doubling.
    let class = |len: usize| len.saturating_mul(len).next_power_of_two().ilog2();
    let sizes = [trial.a.lines, trial.b.lines, trial.layers()].map(class);
    let key = ("gemm", std::any::type_name::<T>(), sizes, trial.depth.ilog2(), trial.a.by_lines, trial.b.by_lines);
    let run = |(_, variant): &(usize, &Variant<T, _, _>)| {
        let (trial, mut sums) = into_scratch(queue, trial)?;
        (variant.launch)(queue, trial, factors, &mut sums, finish)
    };
    match queue.tune(key, &candidates, run) {
        // There may be room for the product but not for the trial.
        Err(Error::TooLarge { .. }) => Ok(first),
        chosen => chosen.map(|(place, _)| *place),
    }
}

/// A part of the product that is quick to time, and that suits the same variant.
fn corner(mut product: Product, most_multiplications: u64) -> Product {
    let elements = |product: Product| product.matrices * product.a.lines * product.b.lines;
    while product.matrices > 1
        && (elements(product) > MOST_TUNED_ELEMENTS || multiplications(product) > most_multiplications)
    {
        product.matrices /= 2;
    }
    while elements(product) > MOST_TUNED_ELEMENTS {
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
    len / 32 * 16 + len % 16
}

/// Runs over `[columns, rows, matrices]`.
#[kernel]
fn add_parts<S: Arithmetic, U: DeviceType>(
    it: Item,
    output: Output,
    parts: usize,
    sums: &[S],
    c: &mut [U],
    finish: impl Fn(S, &U, MatrixPosition) -> U,
) {
    let ([column, row, matrix], columns, rows) = (it.global_ids(), it.global_size(0), it.global_size(1));
    let each = (0..parts).map(|part| sums[((matrix * parts + part) * rows + row) * columns + column]);
    output.put(c, [matrix, row, column], each.fold(S::zero(), |sum, part| sum.plus_gemm_part(part)), finish);
}
