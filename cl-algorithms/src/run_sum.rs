//! The sum of a tile that is one work-item's long run.
//!
//! The error of a float grows with the number of additions that it takes in turn. So the run is read as rows of
//! `WIDTH` elements, and each column is added up in three short stages: rows in a block, blocks in a stack, and stacks.

use crate::tile::Tile;
use cl_runtime::prelude::*;
use std::ops::Range;

/// A CPU adds a row as one vector.
const WIDTH: usize = 16;
const ROWS_IN_BLOCK: usize = 8;
const BLOCK_LEN: usize = ROWS_IN_BLOCK * WIDTH;
const BLOCKS_IN_STACK: usize = 8;

/// `load` gives an element of a part of the whole array. Given whole rows, the host checks bounds once for each.
#[device]
pub(crate) fn sum_of_run<T: DeviceNum>(tile: Tile, load: impl Fn(Range<usize>, usize) -> T) -> T {
    if tile.is_whole() && tile.run.is_multiple_of(BLOCK_LEN) {
        // A block has a row from each eighth of the run, since a core fetches several pages faster than one.
        return sum_of_blocks(tile.run / BLOCK_LEN, |block, row, column| {
            let start = tile.start + row * (tile.run / ROWS_IN_BLOCK) + block * WIDTH;
            load(start..start + WIDTH, column)
        });
    }
    sum_of_blocks(tile.count.div_ceil(BLOCK_LEN), |block, row, column| {
        let place = block * BLOCK_LEN + row * WIDTH + column;
        if place < tile.count { load(0..tile.len, tile.index(place)) } else { T::zero() }
    })
}

#[device]
fn sum_of_blocks<T: DeviceNum>(blocks: usize, load: impl Fn(usize, usize, usize) -> T) -> T {
    let mut totals = [T::zero(); WIDTH];
    for first in (0..blocks).step_by(BLOCKS_IN_STACK) {
        let mut stack = [T::zero(); WIDTH];
        for block in first..blocks.min(first + BLOCKS_IN_STACK) {
            for (column, total) in stack.iter_mut().enumerate() {
                *total += sum_of_eight(|row| load(block, row, column));
            }
        }
        for (column, total) in totals.iter_mut().enumerate() {
            *total += stack[column];
        }
    }
    sum_of_eight(|pair| totals[2 * pair] + totals[2 * pair + 1])
}

#[device]
fn sum_of_eight<T: DeviceNum>(term: impl Fn(usize) -> T) -> T {
    let pair = |first: usize| term(first) + term(first + 1);
    (pair(0) + pair(2)) + (pair(4) + pair(6))
}
