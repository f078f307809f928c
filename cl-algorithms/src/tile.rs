//! What a work-group does with its tile of an array. `load` gives the element at an index of the whole array.
//!
//! An operator is applied only to real elements, never to padding, on which it might panic.

use cl_runtime::prelude::*;

/// The work-items of a sub-group.
pub(crate) const SUB_GROUP: usize = 32;
/// Independent running totals, which a CPU keeps in vector registers.
pub(crate) const LANES: usize = 32;
/// The bytes that a GPU copies in one instruction. No group that works together has fewer work-items.
const WIDEST_COPY: usize = 16;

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
    /// Of the whole array.
    pub(crate) len: usize,
}

#[device]
impl Tile {
    pub(crate) fn new(it: NdItem, run: usize, len: usize) -> Self {
        Self::numbered(it, it.group_id(0), run, len)
    }

    pub(crate) fn numbered(it: NdItem, number: usize, run: usize, len: usize) -> Self {
        let (items, item) = (it.local_size(0), it.local_id(0));
        let start = number * items * run;
        Self { start, count: (len - start).min(items * run), run, items, item, len }
    }

    /// The `step`th place of this work-item, when neighbouring work-items take neighbouring places.
    pub(crate) fn strided(self, step: usize) -> usize {
        step * self.items + self.item
    }

    /// The `step`th place of this work-item's own run.
    pub(crate) fn blocked(self, step: usize) -> usize {
        self.item * self.run + step
    }

    pub(crate) fn is_whole(self) -> bool {
        self.start + self.items * self.run <= self.len
    }

    /// The index in the array of a place, or of the last element if the array ends before it.
    pub(crate) fn index(self, place: usize) -> usize {
        (self.start + place).min(self.len - 1)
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
    if tile.is_whole() {
        #[unroll]
        for step in 0..tile.run {
            staged[tile.strided(step)] = load(tile.start + tile.strided(step));
        }
    } else {
        for step in 0..tile.run {
            staged[tile.strided(step)] = load(tile.index(tile.strided(step)));
        }
    }
    it.barrier();
}

/// Starts to copy the tile's part of `input` to local memory, where it is after the next barrier. The last element fills
/// the rest of a short tile.
#[device]
pub(crate) fn start_staging<T: DeviceType>(tile: Tile, input: &[T], staged: &mut Local<[T]>) {
    let size = tile.items * tile.run;
    let piece = if size_of::<T>().is_power_of_two() { (WIDEST_COPY / size_of::<T>()).max(1) } else { 1 };
    if let Some(whole) = input.get(tile.start..tile.start + size) {
        #[unroll]
        for step in 0..tile.run.div_ceil(piece) {
            let place = tile.strided(step) * piece;
            if place + piece <= size {
                staged.copy_async(place, &whole[place..][..piece]);
            }
        }
    } else {
        for step in 0..tile.run {
            staged[tile.strided(step)] = input[tile.index(tile.strided(step))];
        }
    }
}

/// Visits the places of this work-item's run that are in the array, each after its step.
#[device]
pub(crate) fn each_in_run(tile: Tile, mut visit: impl FnMut(usize, usize)) {
    if tile.is_whole() {
        #[unroll]
        for step in 0..tile.run {
            visit(step, tile.blocked(step));
        }
    } else {
        for step in (0..tile.run).take_while(|step| tile.blocked(*step) < tile.count) {
            visit(step, tile.blocked(step));
        }
    }
}

/// The total of this work-item's run of a staged tile, unless the array ends before it.
#[device]
pub(crate) fn fold_run<T: DeviceType>(tile: Tile, op: impl Fn(T, T) -> T, staged: &Local<[T]>) -> Option<T> {
    let mut total = staged[tile.blocked(0)];
    if tile.is_whole() {
        #[unroll]
        for step in 1..tile.run {
            total = op(total, staged[tile.blocked(step)]);
        }
        return Some(total);
    }
    for step in (1..tile.run).take_while(|step| tile.blocked(*step) < tile.count) {
        total = op(total, staged[tile.blocked(step)]);
    }
    (tile.blocked(0) < tile.count).then_some(total)
}

/// The total of the items before this one, and that of the whole group. `totals` has an element for each sub-group.
#[device]
pub(crate) fn scan_in_group<T: DeviceType>(
    it: NdItem,
    own: Option<T>,
    op: impl Fn(T, T) -> T,
    totals: &mut Local<[Option<T>]>,
) -> (Option<T>, Option<T>) {
    let inclusive = it.sub_group_inclusive_scan(own, |first, second| join(first, second, &op));
    if it.lane() + 1 == it.sub_group_size() {
        totals[it.sub_group_id()] = inclusive;
    }
    let in_sub_group = it.sub_group_shift_right(inclusive, 1).filter(|_| it.lane() > 0);
    it.barrier();
    let (mut before, mut total) = (None, None);
    #[unroll]
    for index in 0..it.local_size(0).div_ceil(SUB_GROUP) {
        if index == it.sub_group_id() {
            before = total;
        }
        total = join(total, totals[index], &op);
    }
    (join(before, in_sub_group, &op), total)
}

/// Writes a value, unless its place is out of bounds. A check that could fail would stop a loop from being unrolled.
#[device]
pub(crate) fn put<T>(target: &mut [T], place: usize, value: T) {
    if let Some(slot) = target.get_mut(place) {
        *slot = value;
    }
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
    if tile.items == 1 && tile.is_whole() {
        return fold_by_trees(tile, &load, &op);
    }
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
    if !tile.is_whole() {
        for place in (tile.item..tile.count).step_by(tile.items) {
            total = op(total, load(tile.index(place)));
        }
    } else if tile.items == 1 {
        total = fold_by_lanes(tile, identity, &load, &op);
    } else {
        #[unroll]
        for step in 0..tile.run {
            total = op(total, load(tile.start + tile.strided(step)));
        }
    }
    if tile.items == 1 { total } else { it.group_reduce(total, &op) }
}

#[device]
fn fold_by_lanes<T: DeviceType>(tile: Tile, identity: T, load: impl Fn(usize) -> T, op: impl Fn(T, T) -> T) -> T {
    let mut totals = [identity; LANES];
    for row in 0..tile.run / LANES {
        for (lane, total) in totals.iter_mut().enumerate() {
            *total = op(*total, load(tile.start + row * LANES + lane));
        }
    }
    (1..LANES).fold(totals[0], |total, lane| op(total, totals[lane]))
}

/// Only one operation in eight waits for the running total. Several totals side by side would do that too, but a driver
/// may make a vector of them, and then gather its operands slowly. The run is a multiple of `LANES`, and so of eight.
#[device]
fn fold_by_trees<T: DeviceType>(tile: Tile, load: impl Fn(usize) -> T, op: impl Fn(T, T) -> T) -> T {
    // The first tree replaces this, so that the trees are inlined only once.
    let mut total = load(tile.start);
    for tree in 0..tile.run / 8 {
        let [a, b, c, d, e, f, g, h] = std::array::from_fn(|leaf| load(tile.start + 8 * tree + leaf));
        let root = op(op(op(a, b), op(c, d)), op(op(e, f), op(g, h)));
        total = if tree == 0 { root } else { op(total, root) };
    }
    total
}
