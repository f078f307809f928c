//! A pass for long lines on a GPU. The lanes of a block are in one group, which joins their totals. So one pass shortens
//! a line by hundreds or thousands of times, and yet no work-item runs for long.

use super::Operator;
use super::cut::{Cut, Lines, NEIGHBOURS, Shares, Sizes};
use crate::array::Array;
use crate::node::Reader;
use crate::walk::{Far, Grid, Index, Near, Pattern, Walk, in_slot, place, with_slot};
use cl_runtime::prelude::*;
use cl_runtime::{Parallelism, Result};

/// The terms for each work-item. With fewer than the least, joining the lanes would cost more than it saves.
const LEAST_TERMS: usize = 8;
const USUAL_TERMS: usize = 16;
const MOST_TERMS: usize = 64;
/// So many terms are loaded at once.
const BATCH: usize = 4;
/// The most lines that a group takes side by side.
const WIDEST_GROUP: usize = 64;

/// The cut and the shape of its groups, if such a pass suits the device and the lines.
pub fn cut<T: DeviceType>(queue: &Queue, lines: Lines) -> Option<(Cut, [usize; 3])> {
    let (preferences, len) = (queue.device().preferences(), lines.len());
    let largest = (2 * preferences.group_size).min(1 << queue.device().max_group_size().ilog2());
    let fits_local_memory = largest * T::size_on_device() <= preferences.working_set_bytes;
    if preferences.parallelism != Parallelism::WorkItems || !fits_local_memory {
        return None;
    }
    let group = match lines.slot {
        0 => [(len / USUAL_TERMS).next_power_of_two().max(NEIGHBOURS).min(largest), 1, 1],
        1 => {
            let width = lines.abreast().min(WIDEST_GROUP).next_power_of_two().min(largest);
            [width, largest / width, 1]
        }
        _ => return None,
    };
    let lanes = group[lines.slot];
    let sizes = Sizes { lanes, most_terms: MOST_TERMS, batch: BATCH, totals_in_block: 1 };
    (len >= LEAST_TERMS * lanes).then(|| (Cut::new(lines, sizes), group))
}

pub fn launch<T: DeviceType>(
    queue: &Queue,
    cut: &Cut,
    group: [usize; 3],
    read: impl Reader<T>,
    op: impl Operator<T>,
) -> Result<Array<T>> {
    let mut totals = Array::blank(queue, cut.totals)?;
    let (slots, grid) = (Specialized((cut.frame.slots.len(), cut.slot)), Grid::of(&cut.frame));
    let ([row_len, rows, planes], Walk(pattern, near, far)) = (grid.range(), cut.walk());
    let staged = if cut.slot == 0 { 1 } else { group[0] * group[1] };
    let elements = &mut totals.storage.buffer;
    let kernel = reduce_blocks(slots, grid, row_len, cut.shares, pattern, near, far, elements, read, op, staged);
    queue.parallel_for(NdRange::new([row_len.next_multiple_of(group[0]), rows, planes], group), kernel)?;
    Ok(totals)
}

#[kernel]
#[allow(clippy::too_many_arguments)]
fn reduce_blocks<T: DeviceType>(
    it: NdItem,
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
    mut staged: Local<[T]>,
) {
    // Past the end of a row, work-items repeat its last line, since `op` might panic on anything else.
    let [column, row, plane] = it.global_ids();
    let index = grid.index([column.min(row_len - 1), row, plane], slots);
    let term = |at: usize| read(with_slot(with_slot(index, slot + 1, 0), slot, at));
    let (lane, block) = (in_slot(index, slot), in_slot(index, slot + 1));
    let own = fold_batches(term, &op, lane, block, Shares { lanes: it.local_size(slot), ..shares });
    let total = if slot == 0 { it.group_reduce(own, &op) } else { reduce_columns(it, own, &op, &mut staged) };
    if it.local_id(slot) == 0 && column < row_len {
        totals[place(pattern, near, far, with_slot(index, slot, 0))] = total;
    }
}

/// Each work-item in the group's first row gets the total of its column. The number of rows is a power of two.
#[device]
fn reduce_columns<T: DeviceType>(it: NdItem, own: T, op: impl Fn(T, T) -> T, staged: &mut Local<[T]>) -> T {
    let (item, size) = (it.local_linear_id(), it.local_linear_size());
    let mut total = own;
    #[unroll]
    for level in 0..it.local_size(1).ilog2() {
        let half = size >> (level + 1);
        if half <= item && item < 2 * half {
            staged[item] = total;
        }
        it.barrier();
        if item < half {
            total = op(total, staged[item + half]);
        }
    }
    total
}

/// The total of a lane. With single terms, a driver would run the remainder of its own unrolled loop one load at a time.
#[device]
fn fold_batches<T: DeviceType>(
    term: impl Fn(usize) -> T,
    op: impl Fn(T, T) -> T,
    lane: usize,
    block: usize,
    Shares { len, lanes, terms, shared_evenly }: Shares,
) -> T {
    let first = block * terms * lanes + lane;
    let mut total = term(first);
    #[unroll]
    for step in 1..BATCH {
        total = op(total, term(first + step * lanes));
    }
    #[unroll(1)]
    for round in 1..terms / BATCH {
        #[unroll]
        for step in 0..BATCH {
            total = op(total, term(first + (round * BATCH + step) * lanes));
        }
    }
    let first_extra = shared_evenly + block * BATCH * lanes + lane;
    if first_extra < len {
        #[unroll]
        for step in 0..BATCH {
            let at = first_extra + step * lanes;
            let extra = term(at.min(len - 1));
            if at < len {
                total = op(total, extra);
            }
        }
    }
    total
}
