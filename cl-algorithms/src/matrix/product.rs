//! A product of matrices as its kernels see it.
//!
//! A *line* is a row of `A` or a column of `B`, so that the two factors can be treated alike. Each has `depth` terms.
//! A *layer* is one part of the terms for one matrix of the batch, and has a matrix of the output to itself.

use super::finish::MatrixPosition;
use cl_runtime::prelude::*;

#[derive(Clone, Copy, Debug, DeviceType)]
pub struct Factor {
    pub lines: usize,
    /// From one line to the next if `by_lines`, and otherwise from one term to the next.
    pub stride: usize,
    /// From one matrix to the next. It is 0 if all products share one.
    pub matrix_stride: usize,
    /// The terms of a line lie side by side.
    pub by_lines: bool,
    pub conjugate: bool,
}

#[device]
impl Factor {
    pub fn index(self, matrix: usize, line: usize, term: usize) -> usize {
        let (across, along) = if self.by_lines { (line, term) } else { (term, line) };
        matrix * self.matrix_stride + across * self.stride + along
    }
}

/// Where the elements of the result go. Each row lies side by side.
#[derive(Clone, Copy, Debug, DeviceType)]
pub struct Output {
    pub stride: usize,
    pub layer_stride: usize,
    /// The launch makes the caller's result from this matrix and this row on.
    pub first_matrix: usize,
    pub first_row: usize,
    /// Its rows are the caller's columns.
    pub is_transposed: bool,
}

#[device]
impl Output {
    pub fn index(self, layer: usize, row: usize, column: usize) -> usize {
        layer * self.layer_stride + row * self.stride + column
    }

    pub fn position(self, layer: usize, row: usize, column: usize) -> MatrixPosition {
        let (matrix, row) = (self.first_matrix.wrapping_add(layer), self.first_row.wrapping_add(row));
        let (row, column) = if self.is_transposed { (column, row) } else { (row, column) };
        MatrixPosition { matrix, row, column }
    }

    pub fn put<S, U>(
        self,
        c: &mut [U],
        [layer, row, column]: [usize; 3],
        sum: S,
        finish: impl Fn(S, &U, MatrixPosition) -> U,
    ) {
        let at = self.index(layer, row, column);
        c[at] = finish(sum, &c[at], self.position(layer, row, column));
    }

    /// The same for a run of neighbours. It works them all out before it stores any, so that the stores can be merged.
    #[allow(clippy::needless_range_loop, reason = "the index is also the place in the run")]
    pub fn put_run<S, U: Copy>(
        self,
        c: &mut [U],
        ([layer, row, column], run): ([usize; 3], usize),
        sum: impl Fn(usize) -> S,
        finish: impl Fn(S, &U, MatrixPosition) -> U,
    ) {
        let start = (layer * (self.layer_stride / run) + row * (self.stride / run) + column / run) * run;
        let c = &mut c[start..][..run];
        let finished = |offset: usize| finish(sum(offset), &c[offset], self.position(layer, row, column + offset));
        let mut values = [finished(0); LONGEST_WRITE];
        #[unroll]
        for offset in 1..run {
            values[offset] = finished(offset);
        }
        c.copy_from_slice(&values[..run]);
    }
}

#[derive(Clone, Copy, Debug, DeviceType)]
pub struct Product {
    pub a: Factor,
    pub b: Factor,
    pub matrices: usize,
    /// It is not zero.
    pub depth: usize,
    /// The terms are summed in parts of this many.
    pub part_depth: usize,
    pub output: Output,
}

#[device]
impl Product {
    pub fn parts(self) -> usize {
        self.depth.div_ceil(self.part_depth)
    }

    pub fn layers(self) -> usize {
        self.matrices * self.parts()
    }

    /// A layer's matrix, its first term, and the one after its last.
    pub fn layer(self, layer: usize) -> (usize, usize, usize) {
        let start = layer % self.parts() * self.part_depth;
        (layer / self.parts(), start, (start + self.part_depth).min(self.depth))
    }
}

/// The most that a GPU's work-item loads in one instruction.
pub const RUN_BYTES: usize = 16;
/// The most elements that it writes in one.
pub const LONGEST_WRITE: usize = 8;

/// How a GPU reads or writes a matrix. It is compiled into the program.
#[derive(Clone, Copy, DeviceType)]
pub struct Access {
    pub by_lines: bool,
    pub conjugate: bool,
    /// Its rows in memory are made of whole runs of this many elements.
    pub run: usize,
}

impl Product {
    /// How `A`, `B` and the result are accessed, given the longest runs that are wanted for reads and for writes. Either
    /// both factors are read in such runs or neither, for fewer programs.
    pub fn accesses(self, read_run: usize, write_run: usize) -> [Access; 3] {
        let Self { a, b, depth, output, .. } = self;
        let run =
            |full: usize, lengths: &[usize]| if lengths.iter().all(|len| len.is_multiple_of(full)) { full } else { 1 };
        let row = |factor: Factor| if factor.by_lines { depth } else { factor.lines };
        let reads = run(read_run, &[a.stride, a.matrix_stride, row(a), b.stride, b.matrix_stride, row(b)]);
        let read = |factor: Factor| Access { by_lines: factor.by_lines, conjugate: factor.conjugate, run: reads };
        let writes = run(write_run, &[output.stride, output.layer_stride, b.lines]);
        [read(a), read(b), Access { by_lines: true, conjugate: false, run: writes }]
    }
}

#[device]
impl Access {
    /// The index of the run that starts at a line and a term. Lines past the last only go to sums that are dropped, so
    /// any will do for them.
    pub fn start_of_run(self, factor: Factor, matrix: usize, line: usize, term: usize) -> usize {
        let run = self.run;
        let (across, along) =
            if self.by_lines { (line.min(factor.lines - 1), term) } else { (term, line.min(factor.lines - run)) };
        // Counting in runs shows the compiler that each is aligned.
        (matrix * (factor.matrix_stride / run) + across * (factor.stride / run) + along / run) * run
    }
}
