//! What one pass over memory does to each line of points, whichever kernel runs it.
//!
//! An axis whose length is a product takes a pass for each factor, by Stockham's algorithm: the pass reads lines with
//! one stride, multiplies by twiddle factors, transforms, and writes lines with another stride. The last pass has equal
//! strides, so it can work in place.

use super::roots::{root, rounded};
use cl_runtime::prelude::*;

/// Where line number `line` starts, when lines have `len` points that lie `stride` apart.
#[device]
pub fn first_point(line: usize, stride: usize, len: usize) -> usize {
    line / stride * stride * len + line % stride
}

/// The inverse is the forward transform between two conjugations, scaled.
#[derive(Clone, Copy, Debug, DeviceType)]
pub struct Direction<T> {
    /// -1 to conjugate.
    sign: T,
    scale: T,
}

impl<T: DeviceFloat> Direction<T> {
    /// For a transform of `len` points.
    pub fn new(inverse: bool, len: usize) -> Self {
        let (sign, scale) = if inverse { (-1.0, 1.0 / len as f64) } else { (1.0, 1.0) };
        Self { sign: rounded(sign), scale: rounded(scale) }
    }
}

#[device]
impl<T: DeviceFloat> Direction<T> {
    pub fn enter(self, z: Complex<T>) -> Complex<T> {
        Complex::new(z.re, z.im * self.sign)
    }

    pub fn leave(self, z: Complex<T>) -> Complex<T> {
        Complex::new(z.re * self.scale, z.im * (self.scale * self.sign))
    }
}

/// The lines of a pass, and the layout of its table of factors.
///
/// The table has `size` roots for the kernel; if the pass convolves, the chirp and its spectrum; and if it is not the
/// first of its axis, the fine and the coarse twiddle factors.
#[derive(Clone, Copy, Debug, DeviceType)]
pub struct Lines {
    pub len: usize,
    /// The length that the kernel transforms. If it is more than `len`, the pass is Bluestein's convolution.
    pub size: usize,
    pub read_stride: usize,
    pub write_stride: usize,
    pub axis_stride: usize,
    /// How many fine twiddle factors each position has. It is 0 in the first pass.
    pub fine: usize,
}

/// Where one line's twiddle factors start.
#[device]
#[derive(Clone, Copy)]
pub struct Twiddles {
    fine: usize,
    coarse: usize,
}

impl Lines {
    /// The pass that follows those whose lengths multiply to `done`.
    pub fn new(axis_len: usize, axis_stride: usize, done: usize, len: usize, size: usize) -> Self {
        let (read_stride, write_stride) = (axis_len / len * axis_stride, done * axis_stride);
        let fine = if done == 1 { 0 } else { done.isqrt().next_power_of_two() };
        Self { len, size, read_stride, write_stride, axis_stride, fine }
    }

    fn done(self) -> usize {
        self.write_stride / self.axis_stride
    }

    pub fn twiddle_count(self) -> usize {
        if self.fine == 0 { 0 } else { (self.fine + self.done().div_ceil(self.fine)) * self.len }
    }

    /// The end of the table. All the twiddle factors would be as many as the points, so each is the product of a coarse
    /// one and a fine one. The fine ones are stored less 1, which makes their rounding errors negligible.
    pub fn twiddles(self) -> impl Iterator<Item = Complex<f64>> {
        let twiddle = move |k: usize, position: usize| root((k * position) as u64, (self.done() * self.len) as u64);
        let fine = (0..self.fine * self.len).map(move |at| twiddle(at % self.fine, at / self.fine) - 1.0);
        let coarse = (0..).map(move |at| twiddle(at / self.len * self.fine, at % self.len));
        fine.chain(coarse).take(self.twiddle_count())
    }
}

#[device]
impl Lines {
    pub fn convolves(self) -> bool {
        self.size > self.len
    }

    pub fn chirp_start(self) -> usize {
        self.size
    }

    pub fn spectrum_start(self) -> usize {
        self.size + self.len
    }

    pub fn twiddles_start(self) -> usize {
        if self.convolves() { 2 * self.size + self.len } else { self.size }
    }

    pub fn twiddles_of(self, line: usize) -> Twiddles {
        let k = line % self.write_stride / self.axis_stride;
        Twiddles {
            fine: self.twiddles_start() + k % self.fine,
            coarse: self.twiddles_start() + (self.fine + k / self.fine) * self.len,
        }
    }

    pub fn twiddle<T: DeviceFloat>(self, factors: &[Complex<T>], starts: Twiddles, position: usize) -> Complex<T> {
        let (coarse, fine) = self.twiddle_parts(factors, starts, position);
        coarse + coarse * fine[0]
    }

    /// The coarse factor, and the fine ones of this line and those after it.
    pub fn twiddle_parts<T: DeviceFloat>(
        self,
        factors: &[Complex<T>],
        starts: Twiddles,
        position: usize,
    ) -> (Complex<T>, &[Complex<T>]) {
        (factors[starts.coarse + position], &factors[starts.fine + position * self.fine..])
    }
}

#[device]
impl Twiddles {
    /// Whether they share the coarse factors, and the fine ones lie `distance` after the other's.
    pub fn follows(self, other: Self, distance: usize) -> bool {
        self.coarse == other.coarse && self.fine == other.fine + distance
    }
}
