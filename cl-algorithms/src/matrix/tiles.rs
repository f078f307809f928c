//! The product on a GPU.
//!
//! A group computes a tile of the result, and each of its work-items a patch of that, in registers. The factors pass
//! through local memory in *slabs* of a few terms. There are two of each, so that one is filled while the other is used.

use super::finish::{Finish, MatrixPosition};
use super::product::{Access, Factor, Product, RUN_BYTES};
use super::scalar::{Arithmetic, Multiplicand};
use cl_runtime::Result;
use cl_runtime::prelude::*;

/// The most elements of one slab that a work-item loads.
const MOST_STAGED: usize = 16;

/// One term of `N` lines. The gap after it puts the terms of a line in different banks.
#[derive(Clone, Copy, DeviceType)]
#[repr(C)]
pub(super) struct Term<T, const N: usize> {
    lines: [T; N],
    gap: [u8; RUN_BYTES],
}

type Slab<T, const N: usize, const DEPTH: usize> = [Term<T, N>; DEPTH];

#[device]
fn full_run<T>() -> usize {
    RUN_BYTES / size_of::<T>()
}

/// A work-item's share in bringing slabs of `N` lines of a factor to local memory.
#[device]
#[derive(Clone, Copy)]
struct Loader<'a, T, const N: usize, const DEPTH: usize> {
    elements: &'a [T],
    factor: Factor,
    access: Access,
    matrix: usize,
    first_line: usize,
    item: usize,
    items: usize,
}

#[device]
impl<T: Multiplicand<GemmTotal = S>, S: Arithmetic, const N: usize, const DEPTH: usize> Loader<'_, T, N, DEPTH> {
    /// Visits the work-item's elements of a slab with their number, the line and term that start their run, and their
    /// place in the run.
    fn each(self, mut visit: impl FnMut(usize, usize, usize, usize)) {
        let Access { by_lines, run, .. } = self.access;
        let runs = if by_lines { DEPTH / run } else { N / run };
        #[unroll]
        for index in 0..N * DEPTH / self.items {
            let (across, along) = (self.item / runs + index / run * (self.items / runs), self.item % runs * run);
            let (line, term) = if by_lines { (across, along) } else { (along, across) };
            visit(index, line, term, index % run);
        }
    }

    fn read(self, line: usize, term: usize, offset: usize) -> S {
        let start = self.access.start_of_run(self.factor, self.matrix, self.first_line + line, term);
        self.elements[start + offset].widened_for_sum()
    }

    fn fetch(self, start: usize) -> [S; MOST_STAGED] {
        let mut staged = [S::zero(); MOST_STAGED];
        self.each(|index, line, term, offset| staged[index] = self.read(line, start + term, offset));
        staged
    }

    /// A slab with zeros for the terms from `end` on. No run lies across `end`.
    fn fetch_until(self, start: usize, end: usize) -> [S; MOST_STAGED] {
        let mut staged = [S::zero(); MOST_STAGED];
        self.each(|index, line, term, offset| {
            let element = self.read(line, (start + term).min(end.saturating_sub(1)), offset);
            staged[index] = if start + term < end { element } else { S::zero() };
        });
        staged
    }

    fn store(self, staged: &[S; MOST_STAGED], slab: &mut Slab<S, N, DEPTH>) {
        self.each(|index, line, term, offset| {
            let (line, term) = if self.access.by_lines { (line, term + offset) } else { (line + offset, term) };
            slab[term].lines[line] = staged[index].conjugate_if(self.access.conjugate);
        });
    }
}

/// Which of a tile's `N` lines is the `index`th of a work-item's `OWN`. Runs of neighbouring items lie side by side.
#[device]
fn spread<T, const N: usize, const OWN: usize>(place: usize, index: usize) -> usize {
    let run = full_run::<T>();
    (index / run * (N / OWN) + place) * run + index % run
}

#[device]
fn own_lines<T: Arithmetic, const N: usize, const OWN: usize>(term: &Term<T, N>, place: usize) -> [T; OWN] {
    std::array::from_fn(|index| term.lines[spread::<T, N, OWN>(place, index)])
}

/// It goes back and forth, so that each product shares a factor with the one before, which a GPU need not read again.
#[device]
fn add_products<T: Arithmetic, const R: usize, const C: usize>(sums: &mut [[T; C]; R], a: &[T; R], b: &[T; C]) {
    #[unroll]
    for row in 0..R {
        #[unroll]
        for step in 0..C {
            let column = if row % 2 == 0 { step } else { C - 1 - step };
            sums[row][column] = sums[row][column].plus_product(a[row], b[column]);
        }
    }
}

/// A tile has `M` x `N` elements, and a patch `R` x `C`.
#[kernel]
#[allow(clippy::needless_range_loop, reason = "the index is also the row's place in the tile")]
pub(super) fn multiply_tiles<
    T: Multiplicand<GemmTotal = S>,
    S: Arithmetic,
    U: DeviceType,
    const M: usize,
    const N: usize,
    const DEPTH: usize,
    const R: usize,
    const C: usize,
>(
    it: NdItem,
    product: Product,
    Specialized([a_access, b_access, c_access]): Specialized<[Access; 3]>,
    a: &[T],
    b: &[T],
    c: &mut [U],
    finish: impl Fn(S, &U, MatrixPosition) -> U,
    mut a_slabs: Local<[Slab<S, M, DEPTH>; 2]>,
    mut b_slabs: Local<[Slab<S, N, DEPTH>; 2]>,
) {
    let (item, items) = (it.local_id(0), M / R * (N / C));
    let (left, top, layer) = (it.group_id(0) * N, it.group_id(1) * M, it.group_id(2));
    let (matrix, start, end) = product.layer(layer);
    let a = Loader::<T, M, DEPTH> {
        elements: a,
        factor: product.a,
        access: a_access,
        matrix,
        first_line: top,
        item,
        items,
    };
    let b = Loader::<T, N, DEPTH> {
        elements: b,
        factor: product.b,
        access: b_access,
        matrix,
        first_line: left,
        item,
        items,
    };
    // Of four neighbouring items, pairs read the same place of each slab, which halves the cost of a wide load.
    let (x, y) = (item / 2 % (N / C), item / 2 / (N / C) * 2 + item % 2);

    // The short slab comes first, so that the loop meets only whole ones.
    let mut next = (start + end.wrapping_sub(start + 1) % DEPTH + 1).min(end);
    a.store(&a.fetch_until(start, next), &mut a_slabs[0]);
    b.store(&b.fetch_until(start, next), &mut b_slabs[0]);
    it.barrier();

    let mut sums = [[S::zero(); C]; R];
    let mut side = 0;
    let (mut a_first, mut b_first) = (own_lines(&a_slabs[0][0], y), own_lines(&b_slabs[0][0], x));
    while next < end.saturating_sub(DEPTH - 1) {
        let (a_staged, b_staged) = (a.fetch(next), b.fetch(next));
        let (a_slab, b_slab) = (&a_slabs[side % 2], &b_slabs[side % 2]);
        add_products(&mut sums, &a_first, &b_first);
        #[unroll]
        for term in 1..DEPTH - 1 {
            add_products(&mut sums, &own_lines(&a_slab[term], y), &own_lines(&b_slab[term], x));
        }
        // The last term is kept for after the barrier, so that there is work while the next one loads.
        let (a_last, b_last) = (own_lines(&a_slab[DEPTH - 1], y), own_lines(&b_slab[DEPTH - 1], x));
        side ^= 1;
        a.store(&a_staged, &mut a_slabs[side % 2]);
        b.store(&b_staged, &mut b_slabs[side % 2]);
        it.barrier();
        (a_first, b_first) = (own_lines(&a_slabs[side % 2][0], y), own_lines(&b_slabs[side % 2][0], x));
        add_products(&mut sums, &a_last, &b_last);
        next += DEPTH;
    }
    #[unroll(1)]
    for term in 0..DEPTH {
        add_products(&mut sums, &own_lines(&a_slabs[side % 2][term], y), &own_lines(&b_slabs[side % 2][term], x));
    }

    let run = c_access.run;
    #[unroll]
    for i in 0..R {
        #[unroll]
        for j in 0..C / run {
            let (row, column) = (top + spread::<S, M, R>(y, i), left + spread::<S, N, C>(x, j * run));
            if row < product.a.lines && column <= product.b.lines - run {
                product.output.put_run(c, ([layer, row, column], run), |offset| sums[i][j * run + offset], &finish);
            }
        }
    }
}

pub fn launch<
    T: Multiplicand,
    U: DeviceType,
    F: Finish<T::GemmTotal, U>,
    const M: usize,
    const N: usize,
    const DEPTH: usize,
    const R: usize,
    const C: usize,
>(
    queue: &Queue,
    product: Product,
    [a, b]: [&Slice<T>; 2],
    c: &mut Slice<U>,
    finish: F,
) -> Result<Event> {
    let items = const {
        let items = M / R * (N / C);
        assert!(items.is_multiple_of(M) && items.is_multiple_of(N), "the items must cover whole terms of a slab");
        assert!(M * DEPTH / items <= MOST_STAGED && N * DEPTH / items <= MOST_STAGED);
        items
    };
    let groups = [product.b.lines.div_ceil(N) * items, product.a.lines.div_ceil(M), product.layers()];
    let accesses = Specialized(product.accesses(full_run::<T::GemmTotal>(), full_run::<T::GemmTotal>()));
    let kernel = multiply_tiles::<T, T::GemmTotal, U, M, N, DEPTH, R, C, _>(product, accesses, a, b, c, finish);
    queue.parallel_for(NdRange::new(groups, [items, 1, 1]), kernel)
}
