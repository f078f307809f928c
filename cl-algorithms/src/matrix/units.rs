//! The product in a GPU's matrix units.
//!
//! A group computes a tile of the result, and each of its sub-groups `R` x `C` fragments of that. The factors pass
//! through local memory in *slabs* of a few terms, which are copied some steps ahead of their use.

use super::finish::{Finish, MatrixPosition};
use super::product::{Access, Factor, Product, RUN_BYTES};
use super::scalar::{Arithmetic, Multiplicand};
use crate::tile::SUB_GROUP;
use cl_runtime::Result;
use cl_runtime::fragment::{self, Element, Fragment, Left, Right, SIDE, Sums, Tf32};
use cl_runtime::prelude::*;

/// Groups that run together take up to this many rows of tiles, and so share columns of `B` in the cache.
const BAND_TILES: usize = 8;
const MOST_PARTS: usize = 2;

/// Where some lines and terms of a factor lie in local memory.
#[device]
#[derive(Clone, Copy)]
pub struct Slab {
    start: usize,
    lines: usize,
    terms: usize,
    /// Of each row. The gap at its end puts the rows that a fragment is read from in different banks.
    pitch: usize,
    access: Access,
}

#[device]
impl Slab {
    fn new<T>(lines: usize, terms: usize, access: Access) -> Self {
        let gap_bytes = match (size_of::<T>(), access.by_lines) {
            (16, false) => 64,
            (8 | 16, _) | (4, false) => 32,
            _ => 16,
        };
        let pitch = if access.by_lines { terms } else { lines } + gap_bytes / size_of::<T>();
        Self { start: 0, lines, terms, pitch, access }
    }

    fn rows(self) -> usize {
        if self.access.by_lines { self.lines } else { self.terms }
    }

    fn size(self) -> usize {
        self.rows() * self.pitch
    }

    fn at(self, start: usize) -> Self {
        Self { start, ..self }
    }

    fn position(self, line: usize, term: usize) -> [usize; 2] {
        if self.access.by_lines { [term, line] } else { [line, term] }
    }

    fn view<T>(self, memory: &[T]) -> View<'_, T, 2> {
        View::new(&memory[self.start..][..self.size()], [self.pitch, self.rows()])
    }
}

/// A number that matrix units multiply, as one real part or as two.
#[device]
pub trait InUnits: Multiplicand {
    type Real: fragment::Factor;
    /// A fragment holds `SIDE / PARTS` terms, and each part of the sums has fragments of its own.
    const PARTS: usize;
    const ZERO: Self;
    const ZERO_SUM: SumOf<Self>;

    fn left(it: NdItem, memory: &mut Local<[Self]>, slab: Slab, line: usize, term: usize)
    -> Fragment<Self::Real, Left>;
    fn right(
        it: NdItem,
        memory: &mut Local<[Self]>,
        slab: Slab,
        line: usize,
        term: usize,
        part: usize,
    ) -> Fragment<Self::Real, Right>;
    fn from_parts(parts: [SumOf<Self>; MOST_PARTS]) -> Self::Total;
}

type SumOf<T> = <<T as InUnits>::Real as fragment::Factor>::Sum;

/// The fragment from a line and a term on, with the terms along its rows or along its columns.
#[device]
fn load<T: Element, R: fragment::Role>(
    it: NdItem,
    memory: &mut Local<[T]>,
    slab: Slab,
    origin: [usize; 2],
    lines_are_rows: bool,
) -> Fragment<T, R> {
    if slab.access.by_lines == lines_are_rows {
        it.load_fragment(slab.view(&memory[..]), origin)
    } else {
        it.load_transposed_fragment(slab.view(&memory[..]), origin)
    }
}

macro_rules! real {
    ($($ty:ty: $zero:expr, $zero_sum:expr;)*) => {$(
        #[device]
        impl InUnits for $ty {
            type Real = Self;
            const PARTS: usize = 1;
            const ZERO: Self = $zero;
            const ZERO_SUM: SumOf<Self> = $zero_sum;

            fn left(it: NdItem, memory: &mut Local<[Self]>, slab: Slab, line: usize, term: usize) -> Fragment<Self, Left> {
                load(it, memory, slab, slab.position(line, term), true)
            }

            fn right(it: NdItem, memory: &mut Local<[Self]>, slab: Slab, line: usize, term: usize, _part: usize) -> Fragment<Self, Right> {
                load(it, memory, slab, slab.position(line, term), false)
            }

            fn from_parts(parts: [SumOf<Self>; MOST_PARTS]) -> Self::Total {
                parts[0]
            }
        }
    )*};
}

real!(f64: 0.0, 0.0; Tf32: Tf32::ZERO, 0.0; i8: 0, 0;);
#[cfg(feature = "half-2")]
real!(half::f16: half::f16::ZERO, 0.0; half::bf16: half::bf16::ZERO, 0.0;);

/// Each complex term is two real ones, in the order of [`Arithmetic::plus_product`].
#[device]
impl InUnits for Complex<f64> {
    type Real = f64;
    const PARTS: usize = 2;
    const ZERO: Self = Complex::new(0.0, 0.0);
    const ZERO_SUM: f64 = 0.0;

    fn left(it: NdItem, memory: &mut Local<[Self]>, slab: Slab, line: usize, term: usize) -> Fragment<f64, Left> {
        let view = slab.view(&memory[..]);
        it.fragment_from_fn(|[x, y]| {
            let a = view[slab.position(line + y, term + x / 2)].conjugate_if(slab.access.conjugate);
            if x % 2 == 0 { a.re } else { a.im }
        })
    }

    fn right(
        it: NdItem,
        memory: &mut Local<[Self]>,
        slab: Slab,
        line: usize,
        term: usize,
        part: usize,
    ) -> Fragment<f64, Right> {
        let view = slab.view(&memory[..]);
        it.fragment_from_fn(|[x, y]| {
            let b = view[slab.position(line + x, term + y / 2)].conjugate_if(slab.access.conjugate);
            let (for_real, for_imaginary) = if part == 0 { (b.re, -b.im) } else { (b.im, b.re) };
            if y % 2 == 0 { for_real } else { for_imaginary }
        })
    }

    fn from_parts(parts: [f64; MOST_PARTS]) -> Self {
        Complex::new(parts[0], parts[1])
    }
}

/// A work-item's share in bringing a factor's slabs to local memory.
#[device]
#[derive(Clone, Copy)]
struct Loader<'a, T> {
    elements: &'a [T],
    factor: Factor,
    matrix: usize,
    first_line: usize,
    item: usize,
    items: usize,
}

#[device]
impl<'a, T: InUnits> Loader<'a, T> {
    /// Visits each of the work-item's runs with its place in local memory, its line and its first term.
    fn each_run(self, slab: Slab, mut visit: impl FnMut(usize, usize, usize)) {
        let Access { by_lines, run, .. } = slab.access;
        let runs_in_row = if by_lines { slab.terms } else { slab.lines } / run;
        let rows_at_once = self.items / runs_in_row;
        let mut visit_row = |index: usize| {
            let (row, along) = (index * rows_at_once + self.item / runs_in_row, self.item % runs_in_row * run);
            let (line, term) = if by_lines { (row, along) } else { (along, row) };
            visit(slab.start + row * slab.pitch + along, self.first_line + line, term);
        };
        if run * size_of::<T>() == RUN_BYTES {
            #[unroll]
            for index in 0..slab.rows() / rows_at_once {
                visit_row(index);
            }
        } else {
            (0..slab.rows() / rows_at_once).for_each(visit_row);
        }
    }

    fn run(self, access: Access, line: usize, term: usize) -> &'a [T] {
        &self.elements[access.start_of_run(self.factor, self.matrix, line, term)..][..access.run]
    }

    fn copy(self, memory: &mut Local<[T]>, slab: Slab, start: usize) {
        self.each_run(slab, |at, line, term| memory.copy_async(at, self.run(slab.access, line, start + term)));
    }

    /// With zeros for the terms from `end` on. No run lies across `end`.
    fn copy_until(self, memory: &mut Local<[T]>, slab: Slab, start: usize, end: usize) {
        self.each_run(slab, |at, line, term| {
            if start + term < end {
                memory.copy_async(at, self.run(slab.access, line, (start + term).min(end.saturating_sub(1))));
            } else {
                memory[at..][..slab.access.run].fill(T::ZERO);
            }
        });
    }
}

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
    (AHEAD + 2) * (a.size() + b.size())
}

/// A tile has `M` x `N` elements. While one step's slabs are used, those of `AHEAD + 1` more are on their way.
#[kernel]
#[allow(clippy::needless_range_loop, reason = "an index is also the fragment's place in the tile")]
pub(super) fn multiply_fragments<
    T: InUnits<Total = S>,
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
    Specialized(accesses): Specialized<[Access; 3]>,
    a: &[T],
    b: &[T],
    c: &mut [U],
    finish: impl Fn(S, &U, MatrixPosition) -> U,
    mut memory: Local<[T]>,
) {
    let (item, items, layer) = (it.local_id(0), it.local_size(0), it.group_id(2));
    let (left, top) = (it.group_id(0) / band * N, (it.group_id(1) * band + it.group_id(0) % band) * M);
    let (matrix, start, end) = product.layer(layer);
    let a = Loader { elements: a, factor: product.a, matrix, first_line: top, item, items };
    let b = Loader { elements: b, factor: product.b, matrix, first_line: left, item, items };
    let across = N / (C * SIDE);
    let (x, y) = (it.sub_group_id() % across * C * SIDE, it.sub_group_id() / across * R * SIDE);
    let slabs = |step: usize| slabs::<T, M, N, DEPTH, AHEAD>(accesses, step);

    // The short slab comes first, so that the loop meets only whole ones.
    let mut next = (start + end.wrapping_sub(start + 1) % DEPTH + 1).min(end);
    a.copy_until(&mut memory, slabs(0).0, start, next);
    b.copy_until(&mut memory, slabs(0).1, start, next);
    it.barrier_except_copies::<AHEAD>();
    #[unroll]
    for step in 1..AHEAD + 1 {
        if next < end.saturating_sub(DEPTH - 1) {
            a.copy(&mut memory, slabs(step).0, next);
            b.copy(&mut memory, slabs(step).1, next);
            next += DEPTH;
        }
        it.barrier_except_copies::<AHEAD>();
    }

    let mut sums = [[[Fragment::<SumOf<T>, Sums>::filled(T::ZERO_SUM); C]; R]; MOST_PARTS];
    for step in 0..end.saturating_sub(start).div_ceil(DEPTH) {
        let (a_slab, b_slab) = slabs(step);
        #[unroll]
        for turn in 0..DEPTH * T::PARTS / SIDE {
            let term = turn * SIDE / T::PARTS;
            let mut lefts = [T::left(it, &mut memory, a_slab, y, term); R];
            #[unroll]
            for i in 1..R {
                lefts[i] = T::left(it, &mut memory, a_slab, y + i * SIDE, term);
            }
            #[unroll]
            for j in 0..C {
                #[unroll]
                for part in 0..T::PARTS {
                    let right = T::right(it, &mut memory, b_slab, x + j * SIDE, term, part);
                    #[unroll]
                    for i in 0..R {
                        sums[part][i][j] = it.sub_group_mul_add(lefts[i], right, sums[part][i][j]);
                    }
                }
            }
            // The units have work by now, and do it while the copies start.
            if turn == 0 && next < end.saturating_sub(DEPTH - 1) {
                a.copy(&mut memory, slabs(step + AHEAD + 1).0, next);
                b.copy(&mut memory, slabs(step + AHEAD + 1).1, next);
                next += DEPTH;
            }
        }
        it.barrier_except_copies::<AHEAD>();
    }

    #[unroll]
    for i in 0..R {
        #[unroll]
        for j in 0..C {
            // Both parts of a sum lie in the same lane, and come in the same turn.
            let (mut imaginary, mut index) = ([T::ZERO_SUM; SIDE * SIDE / SUB_GROUP], 0);
            it.visit_fragment(sums[T::PARTS - 1][i][j], |_, part| {
                imaginary[index] = part;
                index = (index + 1) % imaginary.len();
            });
            it.visit_fragment(sums[0][i][j], |[column, row], part| {
                let (row, column) = (top + y + i * SIDE + row, left + x + j * SIDE + column);
                let sum = T::from_parts([part, imaginary[index]]);
                index = (index + 1) % imaginary.len();
                if row < product.a.lines && column < product.b.lines {
                    product.output.put(c, [layer, row, column], sum, &finish);
                }
            });
        }
    }
}

pub fn launch<
    T: InUnits,
    U: DeviceType,
    F: Finish<T::Total, U>,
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
    let accesses = product.accesses(RUN_BYTES / size_of::<T>());
    let memory = local_len::<T, M, N, DEPTH, AHEAD>(accesses);
    let down = product.a.lines.div_ceil(M);
    let band = BAND_TILES.min(1 << down.trailing_zeros());
    let groups = [product.b.lines.div_ceil(N) * band * items, down / band, product.layers()];
    let kernel = multiply_fragments::<T, T::Total, U, M, N, DEPTH, R, C, AHEAD, _>(
        (product, band),
        Specialized(accesses),
        a,
        b,
        c,
        finish,
        memory,
    );
    queue.parallel_for(NdRange::new(groups, [items, 1, 1]), kernel)
}
