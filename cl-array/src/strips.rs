//! Running an expression with a transposed array on a CPU. Along a row of the result, each element of such an array comes
//! from another cache line and page. So here a vector of items goes down a strip of rows, and uses up those that it has.

use crate::frame::{EachStrides, Frame};
use crate::node::Reader;
use crate::storage::Unique;
use crate::store::Update;
use crate::walk::{Far, Grid, Index, Near, Pattern, Walk, place, with_slot};
use cl_runtime::prelude::*;
use cl_runtime::{Parallelism, Result};

const ROWS_IN_STRIP: usize = 256;
/// With shorter rows, the cache keeps each line until the next row needs it.
const SHORTEST_ROW: usize = 256;
/// A cache line has so many `f32`.
const FEWEST_ROWS: usize = 16;

pub fn suit(queue: &Queue, frame: &Frame, each_strides: EachStrides) -> bool {
    let [row_len, rows, _] = Grid::of(frame).range();
    let mut has_transposed = false;
    if queue.device().preferences().parallelism == Parallelism::Vectors
        && row_len >= SHORTEST_ROW
        && rows >= FEWEST_ROWS
    {
        each_strides(&mut |by_depth| {
            let strides = frame.strides(by_depth).map(isize::unsigned_abs);
            has_transposed |= strides[0] > 1 && strides[1] == 1;
        });
    }
    has_transposed
}

pub fn launch<T: DeviceType, V>(
    Unique { queue, elements }: Unique<T>,
    (frame, Walk(pattern, near, far)): (&Frame, Walk),
    read: impl Reader<V>,
    update: impl Update<T, V>,
) -> Result<()> {
    let (slots, grid) = (Specialized(frame.slots.len()), Grid::of(frame));
    let [row_len, rows, planes] = grid.range();
    let kernel = store_strips(slots, grid, rows, pattern, near, far, elements, read, update);
    queue.parallel_for([row_len, rows.div_ceil(ROWS_IN_STRIP), planes], kernel).map(drop)
}

#[kernel]
#[allow(clippy::too_many_arguments)]
fn store_strips<T: DeviceType, V>(
    it: Item,
    Specialized(slots): Specialized<usize>,
    grid: Grid,
    rows: usize,
    pattern: Specialized<Pattern>,
    near: Near,
    far: Far,
    target: &mut [T],
    read: impl Fn(Index) -> V,
    update: impl Fn(&T, V) -> T,
) {
    let (index, first_row) = (grid.index(it.global_ids(), slots), it.global_id(1) * ROWS_IN_STRIP);
    for row in first_row..rows.min(first_row + ROWS_IN_STRIP) {
        let index = with_slot(index, 1, row);
        let (at, value) = (place(pattern, near, far, index), read(index));
        target[at] = update(&target[at], value);
    }
}
