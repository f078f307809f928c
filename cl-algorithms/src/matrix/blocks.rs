//! The product on a CPU.
//!
//! One work-item computes a square block of the result. It copies a few terms of the factors into arrays that stay in
//! the cache, and sweeps the block with a patch of sums that stays in vector registers.

use super::product::{Factor, Product};
use super::scalar::Arithmetic;
use cl_runtime::Result;
use cl_runtime::prelude::*;

/// The terms that are copied at a time.
const DEPTH: usize = 64;
const PATCH_ROWS: usize = 4;

/// Fills the start of `panel` with the given lines and terms, reading in the order of memory.
#[device]
fn copy_panel<T: Arithmetic, const PITCH: usize>(
    panel: &mut [[T; PITCH]; DEPTH],
    elements: &[T],
    factor: Factor,
    (first_line, lines): (usize, usize),
    (first_term, terms): (usize, usize),
) {
    if factor.by_lines {
        for line in 0..lines {
            let source = &elements[(first_line + line) * factor.stride + first_term..][..terms];
            for term in 0..terms {
                panel[term][line] = source[term].conjugate_if(factor.conjugate);
            }
        }
    } else {
        for term in 0..terms {
            let source = &elements[(first_term + term) * factor.stride + first_line..][..lines];
            for line in 0..lines {
                panel[term][line] = source[line].conjugate_if(factor.conjugate);
            }
        }
    }
}

/// A block has `SIDE` x `SIDE` elements, and a patch is `WIDTH` wide. The rows of a panel are `PITCH` apart, since with a
/// power of two they would compete for a few sets of the cache.
#[kernel]
fn multiply_blocks<T: Arithmetic, const SIDE: usize, const PITCH: usize, const WIDTH: usize>(
    it: NdItem,
    product: Product<T>,
    a: &[T],
    b: &[T],
    c: &mut [T],
) {
    let (left, top, part) = (it.group_id(0) * SIDE, it.group_id(1) * SIDE, it.group_id(2));
    let (rows, columns) = ((product.a.lines - top).min(SIDE), (product.b.lines - left).min(SIDE));
    let (mut a_panel, mut b_panel) = ([[T::zero(); PITCH]; DEPTH], [[T::zero(); PITCH]; DEPTH]);
    let mut sums = [[T::zero(); SIDE]; SIDE];
    let (start, end) = product.terms(part);
    for first in (start..end).step_by(DEPTH) {
        let terms = (end - first).min(DEPTH);
        copy_panel(&mut a_panel, a, product.a, (top, rows), (first, terms));
        copy_panel(&mut b_panel, b, product.b, (left, columns), (first, terms));
        for x in (0..columns).step_by(WIDTH) {
            for y in (0..rows).step_by(PATCH_ROWS) {
                let mut patch = [[T::zero(); WIDTH]; PATCH_ROWS];
                each::<WIDTH>(|i, j| patch[i][j] = sums[y + i][x + j]);
                for term in 0..terms {
                    let (a, b) = (&a_panel[term], &b_panel[term]);
                    each::<WIDTH>(|i, j| patch[i][j] = patch[i][j].plus_product(a[y + i], b[x + j]));
                }
                each::<WIDTH>(|i, j| sums[y + i][x + j] = patch[i][j]);
            }
        }
    }
    for row in 0..rows {
        let out = &mut c[(part * product.a.lines + top + row) * product.update.stride + left..][..columns];
        for column in 0..columns {
            out[column] = product.update.applied(sums[row][column], out[column]);
        }
    }
}

/// Visits each row and column of a patch.
#[device]
fn each<const WIDTH: usize>(mut visit: impl FnMut(usize, usize)) {
    #[unroll]
    for i in 0..PATCH_ROWS {
        #[unroll]
        for j in 0..WIDTH {
            visit(i, j);
        }
    }
}

pub fn launch<T: Arithmetic, const SIDE: usize, const PITCH: usize, const WIDTH: usize>(
    queue: &Queue,
    product: Product<T>,
    a: &Slice<T>,
    b: &Slice<T>,
    c: &mut Slice<T>,
) -> Result<Event> {
    let blocks = [product.b.lines.div_ceil(SIDE), product.a.lines.div_ceil(SIDE), product.parts()];
    queue.parallel_for(NdRange::new(blocks, [1; 3]), multiply_blocks::<T, SIDE, PITCH, WIDTH>(product, a, b, c))
}
