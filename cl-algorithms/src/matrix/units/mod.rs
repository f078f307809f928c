//! The product in a GPU's matrix units.
//!
//! A group computes a tile of the result, and each of its sub-groups `R` x `C` fragments of that. The factors pass
//! through local memory in [slabs](slab) of a few terms, which are copied some steps ahead of their use.

mod numbers;
mod slab;

use super::finish::{Finish, MatrixPosition};
use super::product::{Access, LONGEST_WRITE, Product, RUN_BYTES};
use super::scalar::Arithmetic;
use crate::tile::SUB_GROUP;
use cl_runtime::Result;
use cl_runtime::fragment::{Fragment, SIDE, Sums};
use cl_runtime::prelude::*;
use numbers::{InUnits, MOST_PARTS, SumOf};
use slab::{Loader, Slab};

/// Groups that run together take up to this many rows of tiles, and so share columns of `B` in the cache.
const BAND_TILES: usize = 8;

/// A fragment of sums leaves through local memory, so that each item can write a run. The gap spreads its rows over the banks.
const STAGE_PITCH: usize = SIDE + 8;
pub(super) const STAGE_LEN: usize = STAGE_PITCH * SIDE;

/// The slabs of both factors for one step, which take turns in `AHEAD + 2` places.
#[device]
fn slabs<T, const M: usize, const N: usize, const DEPTH: usize, const AHEAD: usize>(
    [a, b, _]: [Access; 3],
    step: usize,
) -> (Slab, Slab) {
    let (a, b) = (Slab::new::<T>(M, DEPTH, a), Slab::new::<T>(N, DEPTH, b));
    let start = step % (AHEAD + 2) * (a.size() + b.size());
    (a.at(start), b.at(start + a.size()))
}

pub(super) fn local_len<T, const M: usize, const N: usize, const DEPTH: usize, const AHEAD: usize>(
    accesses: [Access; 3],
) -> usize {
    let (a, b) = slabs::<T, M, N, DEPTH, AHEAD>(accesses, 0);
    // With a run to spare, a swizzled place is plainly inside.
    (AHEAD + 2) * (a.size() + b.size()) + accesses[0].run
}

/// A tile has `M` x `N` elements. While one step's slabs are used, those of `AHEAD + 1` more are on their way.
#[kernel]
#[allow(clippy::needless_range_loop, reason = "an index is also the fragment's place in the tile")]
pub(super) fn multiply_fragments<
    T: InUnits<GemmTotal = S>,
    S: Arithmetic,
    U: DeviceType,
    const M: usize,
    const N: usize,
    const DEPTH: usize,
    const R: usize,
    const C: usize,
    const AHEAD: usize,
>(
    it: NdItem,
    (product, band): (Product, usize),
    Specialized((accesses, has_whole_slab)): Specialized<([Access; 3], bool)>,
    a: &[T],
    b: &[T],
    c: &mut [U],
    finish: impl Fn(S, &U, MatrixPosition) -> U,
    mut memory: Local<[T]>,
    mut stages: Local<[SumOf<T>]>,
) {
    let (item, items, layer) = (it.local_id(0), it.local_size(0), it.group_id(2));
    let (left, top) = (it.group_id(0) / band * N, (it.group_id(1) * band + it.group_id(0) % band) * M);
    let (matrix, start, end) = product.layer(layer);
    let a = Loader { elements: a, factor: product.a, matrix, first_line: top, item, items };
    let b = Loader { elements: b, factor: product.b, matrix, first_line: left, item, items };
    let across = N / (C * SIDE);
    let (x, y) = (it.sub_group_id() % across * C * SIDE, it.sub_group_id() / across * R * SIDE);
    let slabs = |step: usize| slabs::<T, M, N, DEPTH, AHEAD>(accesses, step);

    // The short slab comes first, so that the loop meets only whole ones. Past the end, any will do.
    let second = (start + end.wrapping_sub(start + 1) % DEPTH + 1).min(end);
    let copy = |memory: &mut Local<[T]>, step: usize, portion: (usize, usize)| {
        if has_whole_slab {
            let first_term = (second + (step - 1) * DEPTH).min(product.depth - DEPTH);
            a.copy(memory, slabs(step).0, first_term, portion);
            b.copy(memory, slabs(step).1, first_term, portion);
        }
    };
    a.copy_until(&mut memory, slabs(0).0, start, second);
    b.copy_until(&mut memory, slabs(0).1, start, second);
    it.barrier_except_copies::<AHEAD>();
    #[unroll]
    for step in 1..AHEAD + 1 {
        copy(&mut memory, step, (0, 1));
        it.barrier_except_copies::<AHEAD>();
    }

    // A *turn* multiplies one right fragment by `R` left ones. It starts some copies and loads the next turn's fragments
    // meanwhile, so that the units never wait. The last turn of a step loads from the next slabs.
    let (turns_in_row, terms) = (C * T::PARTS, SIDE / T::PARTS);
    let turns = DEPTH / terms * turns_in_row;
    let mut sums = [[[Fragment::<SumOf<T>, Sums>::filled(T::ZERO_SUM); C]; R]; MOST_PARTS];
    let mut right = T::right(it, &mut memory, slabs(0).1, x, 0, 0);
    let mut lefts = [T::left(it, &mut memory, slabs(0).0, y, 0); R];
    #[unroll]
    for i in 1..R {
        lefts[i] = T::left(it, &mut memory, slabs(0).0, y + i * SIDE, 0);
    }
    for step in 0..end.saturating_sub(start).div_ceil(DEPTH) {
        #[unroll]
        for turn in 0..turns {
            let next = (turn + 1) % turns;
            if next == 0 {
                it.barrier_except_copies::<AHEAD>();
            } else {
                copy(&mut memory, step + AHEAD + 1, (turn, turns - 1));
            }
            let ((a_slab, b_slab), term) = (slabs(step + usize::from(next == 0)), next / turns_in_row * terms);
            let next_right = T::right(it, &mut memory, b_slab, x + next / T::PARTS % C * SIDE, term, next % T::PARTS);
            let (j, part) = (turn / T::PARTS % C, turn % T::PARTS);
            #[unroll]
            for i in 0..R {
                sums[part][i][j] = it.sub_group_mul_add(lefts[i], right, sums[part][i][j]);
                if next.is_multiple_of(turns_in_row) {
                    lefts[i] = T::left(it, &mut memory, a_slab, y + i * SIDE, term);
                }
            }
            right = next_right;
        }
    }

    let (run, stage) = (accesses[2].run, |part: usize| (it.sub_group_id() * T::PARTS + part) * STAGE_LEN);
    #[unroll]
    for i in 0..R {
        #[unroll]
        for j in 0..C {
            it.sub_group_barrier();
            #[unroll]
            for part in 0..T::PARTS {
                let mut view = ViewMut::new(&mut stages[stage(part)..][..STAGE_LEN], [STAGE_PITCH, SIDE]);
                it.store_fragment(sums[part][i][j], &mut view, [0, 0]);
            }
            it.sub_group_barrier();
            #[unroll(1)]
            for pass in 0..SIDE * SIDE / SUB_GROUP / run {
                let own = pass * SUB_GROUP + it.lane();
                let (down, across) = (own / (SIDE / run), own % (SIDE / run) * run);
                let (row, column) = (top + y + i * SIDE + down, left + x + j * SIDE + across);
                let part = |part: usize, offset: usize| stages[stage(part) + down * STAGE_PITCH + across + offset];
                if row < product.a.lines && column <= product.b.lines - run {
                    let sum = |offset: usize| T::from_parts([part(0, offset), part(T::PARTS - 1, offset)]);
                    product.output.put_run(c, ([layer, row, column], run), sum, &finish);
                }
            }
        }
    }
}

pub fn launch<
    T: InUnits,
    U: DeviceType,
    F: Finish<T::GemmTotal, U>,
    const M: usize,
    const N: usize,
    const DEPTH: usize,
    const R: usize,
    const C: usize,
    const AHEAD: usize,
>(
    queue: &Queue,
    product: Product,
    [a, b]: [&Slice<T>; 2],
    c: &mut Slice<U>,
    finish: F,
) -> Result<Event> {
    let items = const {
        let items = M / (R * SIDE) * (N / (C * SIDE)) * SUB_GROUP;
        assert!(items.is_multiple_of(M) && items.is_multiple_of(N), "the items must cover whole rows of a slab");
        items
    };
    let write_run =
        if size_of::<U>().is_power_of_two() { (RUN_BYTES / size_of::<U>()).clamp(1, LONGEST_WRITE) } else { 1 };
    let accesses = product.accesses(RUN_BYTES / size_of::<T>(), write_run);
    let memory = local_len::<T, M, N, DEPTH, AHEAD>(accesses);
    let down = product.a.lines.div_ceil(M);
    let band = BAND_TILES.min(1 << down.trailing_zeros());
    let groups = [product.b.lines.div_ceil(N) * band * items, down / band, product.layers()];
    let kernel = multiply_fragments::<T, T::GemmTotal, U, M, N, DEPTH, R, C, AHEAD, _>(
        (product, band),
        Specialized((accesses, product.depth >= DEPTH)),
        a,
        b,
        c,
        finish,
        memory,
        items / SUB_GROUP * T::PARTS * STAGE_LEN,
    );
    queue.parallel_for(NdRange::new(groups, [items, 1, 1]), kernel)
}
