//! A few terms of a factor's lines in local memory, and how they get there.

use super::numbers::InUnits;
use crate::matrix::product::{Access, Factor, RUN_BYTES};
use cl_runtime::fragment::Swizzled;
use cl_runtime::prelude::*;

/// A swizzled row of halves has a multiple of this many.
const SWIZZLED_ROW: usize = 64;

#[device]
#[derive(Clone, Copy)]
pub struct Slab {
    start: usize,
    lines: usize,
    terms: usize,
    /// Of each row. Unless it is swizzled, a gap at its end puts the rows of a fragment in different banks.
    pitch: usize,
    pub is_swizzled: bool,
    pub access: Access,
}

#[device]
impl Slab {
    pub fn new<T>(lines: usize, terms: usize, access: Access) -> Self {
        let row = if access.by_lines { terms } else { lines };
        let is_swizzled = size_of::<T>() == 2 && row.is_multiple_of(SWIZZLED_ROW);
        let gap_bytes = match (size_of::<T>(), access.by_lines) {
            _ if is_swizzled => 0,
            (16, false) => 64,
            (8 | 16, _) | (4, false) => 32,
            _ => 16,
        };
        Self { start: 0, lines, terms, pitch: row + gap_bytes / size_of::<T>(), is_swizzled, access }
    }

    fn rows(self) -> usize {
        if self.access.by_lines { self.lines } else { self.terms }
    }

    pub fn size(self) -> usize {
        self.rows() * self.pitch
    }

    pub fn at(self, start: usize) -> Self {
        Self { start, ..self }
    }

    pub fn position(self, line: usize, term: usize) -> [usize; 2] {
        if self.access.by_lines { [term, line] } else { [line, term] }
    }

    pub fn view<T>(self, memory: &[T]) -> View<'_, T, 2> {
        View::new(&memory[self.start..][..self.size()], [self.pitch, self.rows()])
    }
}

/// A work-item's share in bringing a factor's slabs to local memory.
#[device]
#[derive(Clone, Copy)]
pub struct Loader<'a, T> {
    pub elements: &'a [T],
    pub factor: Factor,
    pub matrix: usize,
    pub first_line: usize,
    pub item: usize,
    pub items: usize,
}

#[device]
impl<'a, T: InUnits> Loader<'a, T> {
    /// Visits one of some `portions` of the work-item's runs, each with its place in local memory, its line and its first term.
    fn each_run(self, slab: Slab, (portion, portions): (usize, usize), mut visit: impl FnMut(usize, usize, usize)) {
        let Access { by_lines, run, .. } = slab.access;
        let runs_in_row = if by_lines { slab.terms } else { slab.lines } / run;
        let rows_at_once = self.items / runs_in_row;
        let mut visit_row = |index: usize| {
            let (row, along) = (index * rows_at_once + self.item / runs_in_row, self.item % runs_in_row * run);
            let (line, term) = if by_lines { (row, along) } else { (along, row) };
            let column = if slab.is_swizzled { Swizzled::<T>::place([along, row])[0] } else { along };
            visit(slab.start + row * slab.pitch + column, self.first_line + line, term);
        };
        if run * size_of::<T>() == RUN_BYTES {
            #[unroll]
            for index in 0..slab.rows() / rows_at_once {
                if index % portions == portion {
                    visit_row(index);
                }
            }
        } else if portion == 0 {
            (0..slab.rows() / rows_at_once).for_each(visit_row);
        }
    }

    fn run(self, access: Access, line: usize, term: usize) -> &'a [T] {
        &self.elements[access.start_of_run(self.factor, self.matrix, line, term)..][..access.run]
    }

    pub fn copy(self, memory: &mut Local<[T]>, slab: Slab, start: usize, portion: (usize, usize)) {
        self.each_run(slab, portion, |at, line, term| memory.copy_async(at, self.run(slab.access, line, start + term)));
    }

    /// With zeros for the terms from `end` on. No run lies across `end`.
    pub fn copy_until(self, memory: &mut Local<[T]>, slab: Slab, start: usize, end: usize) {
        self.each_run(slab, (0, 1), |at, line, term| {
            if start + term < end {
                memory.copy_async(at, self.run(slab.access, line, (start + term).min(end.saturating_sub(1))));
            } else {
                memory[at..][..slab.access.run].fill(T::ZERO);
            }
        });
    }
}
