//! A product of matrices as its kernels see it.
//!
//! A *line* is a row of `A` or a column of `B`, so that the two factors can be treated alike. Each has `depth` terms.

use super::scalar::Arithmetic;
use cl_runtime::prelude::*;

#[derive(Clone, Copy, Debug, DeviceType)]
pub struct Factor {
    pub lines: usize,
    /// From one line to the next if `by_lines`, and otherwise from one term to the next.
    pub stride: usize,
    /// The terms of a line lie side by side.
    pub by_lines: bool,
    pub conjugate: bool,
}

/// Where sums go: `alpha` times each is added to `beta` times what was there.
#[derive(Clone, Copy, Debug, DeviceType)]
pub struct Update<T> {
    pub alpha: T,
    pub beta: T,
    /// From one row to the next.
    pub stride: usize,
}

#[device]
impl<T: Arithmetic> Update<T> {
    /// If `beta` is zero, `old` may be anything.
    pub fn applied(self, sum: T, old: T) -> T {
        // A complex 1 times an infinity would make a NaN.
        let times = |factor: T, value: T| if factor == T::one() { value } else { factor * value };
        let (new, kept) = (times(self.alpha, sum), times(self.beta, old));
        if self.beta == T::zero() { new } else { new + kept }
    }
}

#[derive(Clone, Copy, Debug, DeviceType)]
pub struct Product<T> {
    pub a: Factor,
    pub b: Factor,
    /// It is not zero.
    pub depth: usize,
    /// The terms are summed in parts of this many, each into a matrix of its own, one below the other in the output.
    pub part_depth: usize,
    pub update: Update<T>,
}

#[device]
impl<T: Arithmetic> Product<T> {
    pub fn parts(self) -> usize {
        self.depth.div_ceil(self.part_depth)
    }

    /// The first term of a part, and the one after its last.
    pub fn terms(self, part: usize) -> (usize, usize) {
        let start = part * self.part_depth;
        (start, (start + self.part_depth).min(self.depth))
    }
}
