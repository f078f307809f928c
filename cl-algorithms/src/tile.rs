//! What a work-group does with its tile of an array. `load` gives the element at an index of the whole array.
//!
//! An operator is applied only to real elements, never to padding, on which it might panic.

use cl_runtime::prelude::*;

/// Independent running totals, which a CPU keeps in vector registers.
const LANES: usize = 32;

/// This group's part of an array that is not empty.
#[device]
#[derive(Clone, Copy)]
pub(crate) struct Tile {
    pub(crate) start: usize,
    pub(crate) count: usize,
    pub(crate) run: usize,
    /// The work-items of the group.
    pub(crate) items: usize,
    pub(crate) item: usize,
    last: usize,
}

#[device]
impl Tile {
    pub(crate) fn new(it: NdItem, run: usize, len: usize) -> Self {
        let (items, item) = (it.local_size(0), it.local_id(0));
        let start = it.group_id(0) * items * run;
        Self { start, count: (len - start).min(items * run), run, items, item, last: len - 1 }
    }

    /// The `step`th place of this work-item, when neighbouring work-items take neighbouring places.
    pub(crate) fn strided(self, step: usize) -> usize {
        step * self.items + self.item
    }

    /// The `step`th place of this work-item's own run.
    pub(crate) fn blocked(self, step: usize) -> usize {
        self.item * self.run + step
    }

    /// The index in the array of a place. The clamp spares a branch, and proves the index in bounds.
    pub(crate) fn index(self, place: usize) -> usize {
        (self.start + place).min(self.last)
    }
}

/// `op`, for operands that may be missing.
#[device]
pub(crate) fn join<T>(first: Option<T>, second: Option<T>, op: impl Fn(T, T) -> T) -> Option<T> {
    match (first, second) {
        (Some(first), Some(second)) => Some(op(first, second)),
        (only, None) | (None, only) => only,
    }
}

/// `op`, for a first operand that may be missing.
#[device]
pub(crate) fn append<T: Copy>(first: Option<T>, second: T, op: impl Fn(T, T) -> T) -> T {
    first.map_or(second, |first| op(first, second))
}

/// Copies the tile to local memory, so that reads are coalesced and yet each work-item can take a run.
#[device]
pub(crate) fn stage<T: DeviceType>(it: NdItem, tile: Tile, load: impl Fn(usize) -> T, staged: &mut Local<[T]>) {
    #[unroll]
    for step in 0..tile.run {
        staged[tile.strided(step)] = load(tile.index(tile.strided(step)));
    }
    it.barrier();
}

/// The total of this work-item's run of a staged tile, unless the array ends before it.
#[device]
pub(crate) fn fold_run<T: DeviceType>(tile: Tile, op: impl Fn(T, T) -> T, staged: &Local<[T]>) -> Option<T> {
    let mut total = staged[tile.blocked(0)];
    #[unroll]
    for step in 1..tile.run {
        if tile.blocked(step) < tile.count {
            total = op(total, staged[tile.blocked(step)]);
        }
    }
    (tile.blocked(0) < tile.count).then_some(total)
}

/// The total of the tile, with the operands in order.
#[device]
pub(crate) fn fold_in_order<T: DeviceType>(
    it: NdItem,
    tile: Tile,
    load: impl Fn(usize) -> T,
    op: impl Fn(T, T) -> T,
    staged: &mut Local<[T]>,
) -> T {
    if tile.items == 1 {
        return (1..tile.count).fold(load(tile.start), |total, place| op(total, load(tile.start + place)));
    }
    stage(it, tile, &load, staged);
    let own = fold_run(tile, &op, staged);
    // A tile is never empty.
    it.group_reduce(own, |first, second| join(first, second, &op)).unwrap_or(staged[0])
}

/// The total of the tile, for an `op` that commutes.
#[device]
pub(crate) fn fold_in_any_order<T: DeviceType>(
    it: NdItem,
    tile: Tile,
    identity: T,
    load: impl Fn(usize) -> T,
    op: impl Fn(T, T) -> T,
) -> T {
    let mut total = identity;
    if tile.count < tile.items * tile.run {
        for place in (tile.item..tile.count).step_by(tile.items) {
            total = op(total, load(tile.index(place)));
        }
    } else if tile.items == 1 {
        total = fold_by_lanes(tile, identity, &load, &op);
    } else {
        #[unroll]
        for step in 0..tile.run {
            total = op(total, load(tile.index(tile.strided(step))));
        }
    }
    if tile.items == 1 { total } else { it.group_reduce(total, &op) }
}

#[device]
fn fold_by_lanes<T: DeviceType>(tile: Tile, identity: T, load: impl Fn(usize) -> T, op: impl Fn(T, T) -> T) -> T {
    let (mut totals, rows) = ([identity; LANES], tile.count / LANES);
    for row in 0..rows {
        for (lane, total) in totals.iter_mut().enumerate() {
            *total = op(*total, load(tile.start + row * LANES + lane));
        }
    }
    let rest = (rows * LANES..tile.count).map(|place| load(tile.start + place));
    rest.fold(totals.into_iter().fold(identity, &op), &op)
}
