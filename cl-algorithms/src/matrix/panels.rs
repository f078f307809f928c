//! The product on a CPU.
//!
//! Both factors are first copied into *panels* of a few lines, which hold one term after another. Neighbouring items then
//! run as the lanes of a vector, and each keeps a patch of `R` x `C` sums in registers. A core goes down the panels of `A`
//! with one of `B`, which stays in its cache.

use super::finish::{Finish, MatrixPosition};
use super::plain::{self, element};
use super::product::{Factor, Product};
use super::scalar::{Arithmetic, Multiplicand};
use cl_runtime::prelude::*;
use cl_runtime::{Error, Result};

/// The items that share a panel of `B`. They fill the widest vector.
const LANES: usize = 16;

/// How many terms of a panel one work-item copies.
const TERMS_CUT: usize = 256;

/// With fewer lines, a factor's panels would be mostly padding.
const FEWEST_ROWS: usize = 2;
const FEWEST_COLUMNS: usize = 8;

/// Runs over `[depth / TERMS_CUT, panels, matrices]`. The last line fills the rest of its panel.
#[kernel]
#[allow(clippy::needless_range_loop, reason = "the index is also the line's place in the panel")]
fn cut_panels<T: Multiplicand<GemmTotal = S>, S: Arithmetic>(
    it: NdItem,
    factor: Factor,
    Specialized(width): Specialized<usize>,
    depth: usize,
    elements: &[T],
    panels: &mut [S],
) {
    let (panel, matrix) = (it.group_id(1), it.group_id(2));
    let (first_term, first_line) = (it.group_id(0) * TERMS_CUT, panel * width);
    for term in first_term..depth.min(first_term + TERMS_CUT) {
        let to = &mut panels[((matrix * it.group_count(1) + panel) * depth + term) * width..][..width];
        if !factor.by_lines && first_line + width <= factor.lines {
            let from = &elements[factor.index(matrix, first_line, term)..][..width];
            for line in 0..width {
                to[line] = from[line].widened_for_sum().conjugate_if(factor.conjugate);
            }
        } else {
            for line in 0..width {
                to[line] = element(elements, factor, [matrix, (first_line + line).min(factor.lines - 1), term]);
            }
        }
    }
}

/// Runs over `[LANES, panels of A, layers * panels of B]`.
#[kernel]
#[allow(clippy::needless_range_loop, reason = "an index is also the sum's place in the patch")]
fn multiply_panels<S: Arithmetic, U: DeviceType, const R: usize, const C: usize>(
    it: Item,
    product: Product,
    a: &[S],
    b: &[S],
    c: &mut [U],
    finish: impl Fn(S, &U, MatrixPosition) -> U,
) {
    let (lane, a_panels, b_panels) = (it.global_id(0), it.global_size(1), product.b.lines.div_ceil(C * LANES));
    let (a_panel, b_panel, layer) = (it.global_id(1), it.global_id(2) % b_panels, it.global_id(2) / b_panels);
    let (matrix, start, end) = product.layer(layer);
    let a_start = (matrix * product.a.matrix_stride.min(1) * a_panels + a_panel) * product.depth;
    let b_start = (matrix * product.b.matrix_stride.min(1) * b_panels + b_panel) * product.depth;

    let mut sums = [[S::zero(); C]; R];
    for term in start..end {
        let b: [S; C] = std::array::from_fn(|j| b[((b_start + term) * C + j) * LANES + lane]);
        for i in 0..R {
            for j in 0..C {
                sums[i][j] = sums[i][j].plus_product(a[(a_start + term) * R + i], b[j]);
            }
        }
    }
    for i in 0..R {
        for j in 0..C {
            let (row, column) = (a_panel * R + i, (b_panel * C + j) * LANES + lane);
            if row < product.a.lines && column < product.b.lines {
                product.output.put(c, [layer, row, column], sums[i][j], &finish);
            }
        }
    }
}

fn panels_of<T: Multiplicand>(
    queue: &Queue,
    product: Product,
    factor: Factor,
    elements: &Slice<T>,
    width: usize,
) -> Result<Buffer<T::GemmTotal>> {
    let (count, matrices) =
        (factor.lines.div_ceil(width), if factor.matrix_stride == 0 { 1 } else { product.matrices });
    let mut panels = queue.scratch(matrices * count * product.depth * width)?;
    let range = NdRange::new([product.depth.div_ceil(TERMS_CUT), count, matrices], [1; 3]);
    queue.parallel_for(range, cut_panels(factor, Specialized(width), product.depth, elements, &mut panels))?;
    Ok(panels)
}

pub fn launch<T: Multiplicand, U: DeviceType, F: Finish<T::GemmTotal, U>, const R: usize, const C: usize>(
    queue: &Queue,
    product: Product,
    [a, b]: [&Slice<T>; 2],
    c: &mut Slice<U>,
    finish: F,
) -> Result<Event> {
    if product.a.lines >= FEWEST_ROWS && product.b.lines >= FEWEST_COLUMNS {
        let range = [LANES, product.a.lines.div_ceil(R), product.layers() * product.b.lines.div_ceil(C * LANES)];
        let mut through_panels = || {
            let a = panels_of(queue, product, product.a, a, R)?;
            let b = panels_of(queue, product, product.b, b, C * LANES)?;
            queue.parallel_for(range, multiply_panels::<T::GemmTotal, U, R, C, _>(product, &a, &b, c, finish))
        };
        match through_panels() {
            // There may be room for the product but not for the panels.
            Err(Error::TooLarge { .. }) => {}
            outcome => return outcome,
        }
    }
    plain::launch(queue, product, [a, b], c, finish)
}
