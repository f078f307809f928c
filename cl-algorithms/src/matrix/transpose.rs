//! Copying a matrix into its transpose.

use super::layout::Layout;
use super::operands::{Matrix, MatrixMut};
use crate::refusal;
use crate::tiling::prefers_groups;
use cl_runtime::prelude::*;
use cl_runtime::{Error, Result};

/// A GPU's group turns a square of this side.
const SIDE: usize = 32;
const GROUP_ROWS: usize = 4;
/// A larger element makes good use of memory by itself, and would crowd local memory.
const LARGEST_TILED: usize = 16;
/// A matrix with fewer rows or columns would leave most of each square empty.
const THINNEST_TILED: usize = 8;

/// A CPU's work-item copies a square of this side, in strips that are this wide.
const BLOCK: usize = 128;
const STRIP: usize = 16;

/// Copies `from` into `to`, with rows for columns.
///
/// To multiply by a transpose there is no need for this: [`gemm`](crate::gemm) takes [`Matrix::transposed`].
///
/// # Errors
///
/// [`Error::Shape`] unless `from` is `m x n` and `to` is `n x m`, and both are as many.
///
/// ```
/// use cl_algorithms::{Matrix, MatrixMut, MatrixSize, transpose};
///
/// let queue = cl_runtime::Queue::new()?;
/// let (wide, mut tall) = (queue.buffer(&[1, 2, 3, 4, 5, 6])?, queue.zeroed(6)?);
/// let from = Matrix::new(&wide, MatrixSize { rows: 2, columns: 3 })?;
/// transpose(&queue, from, MatrixMut::new(&mut tall, MatrixSize { rows: 3, columns: 2 })?)?;
/// assert_eq!(tall.to_vec()?, [1, 4, 2, 5, 3, 6]);
/// # Ok::<(), cl_runtime::Error>(())
/// ```
pub fn transpose<T: DeviceType>(queue: &Queue, from: Matrix<'_, T>, to: MatrixMut<'_, T>) -> Result<()> {
    transpose_as(queue, prefers_groups(queue), from, to)
}

pub(super) fn transpose_as<T: DeviceType>(
    queue: &Queue,
    on_gpu: bool,
    from: Matrix<T>,
    mut to: MatrixMut<T>,
) -> Result<()> {
    let (source, target) = (from.layout.transposed(), to.layout);
    if source.size != target.size {
        let (from, wanted, to) = (from.size(), source.size, target.size);
        let problem = format_args!("`from` is {from}, so its transpose is {wanted}, but `to` is {to}");
        return Err(Error::shape("transpose", problem));
    } else if source.count != target.count {
        let problem = format_args!("`from` is a batch of {}, but `to` is one of {}", source.count, target.count);
        return Err(Error::shape("transpose", problem));
    } else if target.is_empty() || size_of::<T>() == 0 {
        return Ok(());
    }
    let (source, target) =
        if target.by_columns { (source.transposed(), target.transposed()) } else { (source, target) };
    let (grid, from, mut to) = (Grid::new(source, target), from.elements()?, to.elements()?);
    let squares = |side: usize| [grid.columns.div_ceil(side), grid.rows.div_ceil(side), target.count];
    if !on_gpu {
        return queue.parallel_for(NdRange::new(squares(BLOCK), [1; 3]), copy_blocks(grid, &from, &mut to)).map(drop);
    }
    if source.by_columns && size_of::<T>() <= LARGEST_TILED && grid.rows.min(grid.columns) >= THINNEST_TILED {
        let [across, down, matrices] = squares(SIDE);
        let range = NdRange::new([across * SIDE, down * GROUP_ROWS, matrices], [SIDE, GROUP_ROWS, 1]);
        match queue.parallel_for(range, turn_tiles(grid, &from, &mut to)) {
            Err(error) if refusal::is_about_groups(&error) => {}
            outcome => return outcome.map(drop),
        }
    }
    queue.parallel_for([grid.columns, grid.rows, target.count], copy_elements(grid, &from, &mut to)).map(drop)
}

/// A copy into a matrix that is stored by rows.
#[derive(Clone, Copy, DeviceType)]
struct Grid {
    rows: usize,
    columns: usize,
    /// In the source, from one row to the next and from one column to the next.
    source_steps: (usize, usize),
    target_stride: usize,
    /// From one matrix to the next, in the source and in the target.
    matrix_strides: (usize, usize),
}

impl Grid {
    fn new(source: Layout, target: Layout) -> Self {
        let source_steps = if source.by_columns { (1, source.stride) } else { (source.stride, 1) };
        let (size, matrix_strides) = (target.size, (source.matrix_stride, target.matrix_stride));
        Self { rows: size.rows, columns: size.columns, source_steps, target_stride: target.stride, matrix_strides }
    }
}

#[device]
fn copy<T: DeviceType>(grid: Grid, [column, row, matrix]: [usize; 3], from: &[T], to: &mut [T]) {
    let source = matrix * grid.matrix_strides.0 + row * grid.source_steps.0 + column * grid.source_steps.1;
    to[matrix * grid.matrix_strides.1 + row * grid.target_stride + column] = from[source];
}

#[kernel]
fn copy_elements<T: DeviceType>(it: Item, grid: Grid, from: &[T], to: &mut [T]) {
    copy(grid, it.global_ids(), from, to);
}

#[kernel]
fn copy_blocks<T: DeviceType>(it: NdItem, grid: Grid, from: &[T], to: &mut [T]) {
    let (left, top) = (it.group_id(0) * BLOCK, it.group_id(1) * BLOCK);
    for strip in (left..(left + BLOCK).min(grid.columns)).step_by(STRIP) {
        for row in top..(top + BLOCK).min(grid.rows) {
            for column in strip..(strip + STRIP).min(grid.columns) {
                copy(grid, [column, row, it.group_id(2)], from, to);
            }
        }
    }
}

/// Goes through local memory, so that both reads and writes run along memory. The source is stored by columns.
#[kernel]
fn turn_tiles<T: DeviceType>(it: NdItem, grid: Grid, from: &[T], to: &mut [T], mut tile: Local<[[T; SIDE + 1]; SIDE]>) {
    let (x, y) = (it.local_id(0), it.local_id(1));
    let (left, top) = (it.group_id(0) * SIDE, it.group_id(1) * SIDE);
    #[unroll]
    for step in 0..SIDE / GROUP_ROWS {
        let y = y + step * GROUP_ROWS;
        // With no branch around them, the loads are all under way at once.
        let (row, column) = ((top + x).min(grid.rows - 1), (left + y).min(grid.columns - 1));
        tile[y][x] = from[it.group_id(2) * grid.matrix_strides.0 + column * grid.source_steps.1 + row];
    }
    it.barrier();
    #[unroll]
    for step in 0..SIDE / GROUP_ROWS {
        let y = y + step * GROUP_ROWS;
        let (row, column) = (top + y, left + x);
        if row < grid.rows && column < grid.columns {
            to[it.group_id(2) * grid.matrix_strides.1 + row * grid.target_stride + column] = tile[x][y];
        }
    }
}
