//! A pass for sums of long rows on a CPU. Going down a column reads from many rows at once, which a CPU is slow to fetch.
//! So here a vector of items sweeps along one row after another, and keeps the totals in memory.

use super::Operator;
use super::cut::{Cut, Lines, MOST_TERMS, NEIGHBOURS_ON_CPU, Shares};
use crate::frame;
use crate::node::Reader;
use crate::storage::Unique;
use crate::walk::{Far, Grid, Index, Near, Pattern, Walk, in_slot, place, with_slot};
use cl_runtime::prelude::*;
use cl_runtime::{Parallelism, Result};
use std::ops::RangeInclusive;

/// Shorter rows lie close together, and the totals of longer ones would leave the cache.
const ROW_LENGTHS: RangeInclusive<usize> = 256..=1 << 18;
/// So many rows can be fetched at once.
const FEW_TERMS: usize = 4;
/// With fewer, the launch would be too small to become vector code.
const LEAST_SWEEPS: usize = 16;

pub fn suits(queue: &Queue, cut: &Cut, each_strides: frame::EachStrides) -> bool {
    let [row_len, rows, planes] = Grid::of(&cut.frame).range();
    let mut lie_side_by_side = true;
    each_strides(&mut |strides| lie_side_by_side &= cut.frame.strides(strides)[0].unsigned_abs() <= 1);
    queue.device().preferences().parallelism != Parallelism::WorkItems
        && (cut.slot > 0 && cut.shares.lanes == 1 && cut.shares.terms > FEW_TERMS)
        && (lie_side_by_side && ROW_LENGTHS.contains(&row_len))
        && rows * planes >= LEAST_SWEEPS.max(queue.device().compute_units())
}

/// A sweep can take more rows than an item that goes down a column, and so leave fewer totals. It does if that still
/// gives each core several sweeps.
pub fn lengthened(queue: &Queue, lines: Lines, cut: Cut) -> Cut {
    let longer = Cut::for_neighbours(lines, NEIGHBOURS_ON_CPU, MOST_TERMS);
    let [_, rows, planes] = Grid::of(&longer.frame).range();
    let wanted = queue.device().preferences().groups_per_unit * queue.device().compute_units();
    if rows * planes >= wanted.max(LEAST_SWEEPS) { longer } else { cut }
}

pub fn launch<T: DeviceType>(
    Unique { queue, elements }: Unique<T>,
    cut: &Cut,
    read: impl Reader<T>,
    op: impl Operator<T>,
) -> Result<()> {
    let (slots, grid) = (Specialized((cut.frame.slots.len(), cut.slot)), Grid::of(&cut.frame));
    let ([row_len, rows, planes], Walk(pattern, near, far)) = (grid.range(), cut.walk());
    let kernel = sweep_rows(slots, grid, row_len, cut.shares, pattern, near, far, elements, read, op);
    queue.parallel_for([NEIGHBOURS_ON_CPU, rows, planes], kernel).map(drop)
}

#[kernel]
#[allow(clippy::too_many_arguments)]
fn sweep_rows<T: DeviceType>(
    it: Item,
    Specialized((slots, slot)): Specialized<(usize, usize)>,
    grid: Grid,
    row_len: usize,
    shares: Shares,
    pattern: Specialized<Pattern>,
    near: Near,
    far: Far,
    totals: &mut [T],
    read: impl Fn(Index) -> T,
    op: impl Fn(T, T) -> T,
) {
    let index = grid.index(it.global_ids(), slots);
    let block = in_slot(index, slot + 1);
    let mut sweep = |row: usize, is_first: bool| {
        let mut add = |column: usize| {
            let index = with_slot(index, 0, column);
            let at = place(pattern, near, far, index);
            let term = read(with_slot(with_slot(index, slot + 1, 0), slot, row));
            totals[at] = if is_first { term } else { op(totals[at], term) };
        };
        let whole_rounds = row_len / NEIGHBOURS_ON_CPU;
        for round in 0..whole_rounds {
            add(round * NEIGHBOURS_ON_CPU + it.global_id(0));
        }
        let last = whole_rounds * NEIGHBOURS_ON_CPU + it.global_id(0);
        if last < row_len {
            add(last);
        }
    };
    for step in 0..shares.terms {
        sweep(block * shares.terms + step, step == 0);
    }
    if shares.shared_evenly + block < shares.len {
        sweep(shares.shared_evenly + block, false);
    }
}
