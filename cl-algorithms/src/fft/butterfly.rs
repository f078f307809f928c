//! Short transforms within one work-item. Their lengths are meant to be constants, so that every loop unrolls.

use super::lines::first_point;
use super::roots::{MAX_RADIX, small_root};
use cl_runtime::prelude::*;

/// The points that a work-item holds.
pub type Registers<T> = [Complex<T>; MAX_RADIX];

#[device]
pub fn zero<T: DeviceFloat>() -> Complex<T> {
    Complex::new(T::zero(), T::zero())
}

/// `z` times -i.
#[device]
pub fn turned<T: DeviceFloat>(z: Complex<T>) -> Complex<T> {
    Complex::new(z.im, -z.re)
}

/// The transform of `len` points, where `len` is 2, 4, or odd and below [`MAX_RADIX`].
///
/// Up to 5 it has no loops, so a CPU can run a loop around it as vectors.
#[device]
pub fn butterfly<T: DeviceFloat>(
    len: usize,
    load: impl Fn(usize) -> Complex<T>,
    mut store: impl FnMut(usize, Complex<T>),
) {
    if len == 2 {
        let (a, b) = (load(0), load(1));
        store(0, a + b);
        store(1, a - b);
    } else if len == 3 {
        let (a, b, c, root) = (load(0), load(1), load(2), small_root::<T>(1, 3));
        let (even, odd) = (a + (b + c) * root.re, turned(b - c) * root.im);
        store(0, a + (b + c));
        store(1, even - odd);
        store(2, even + odd);
    } else if len == 4 {
        let (a, b, c, d) = (load(0), load(1), load(2), load(3));
        store(0, (a + c) + (b + d));
        store(1, (a - c) + turned(b - d));
        store(2, (a + c) - (b + d));
        store(3, (a - c) - turned(b - d));
    } else if len == 5 {
        let (a, b, c, d, e) = (load(0), load(1), load(2), load(3), load(4));
        let mut pair = |k: usize, outer: Complex<T>, inner: Complex<T>| {
            let even = a + (b + e) * outer.re + (c + d) * inner.re;
            let odd = turned((b - e) * outer.im + (c - d) * inner.im);
            store(k, even - odd);
            store(5 - k, even + odd);
        };
        pair(1, small_root::<T>(1, 5), small_root::<T>(2, 5));
        pair(2, small_root::<T>(2, 5), small_root::<T>(4, 5));
        store(0, a + (b + e) + (c + d));
    } else {
        // Points `j` and `len - j` meet the same cosines and opposite sines, which saves three products in four.
        let (mut sums, mut differences) = ([zero::<T>(); MAX_RADIX / 2], [zero::<T>(); MAX_RADIX / 2]);
        let first = load(0);
        let mut total = first;
        #[unroll]
        for j in 0..len / 2 {
            let (a, b) = (load(j + 1), load(len - 1 - j));
            (sums[j], differences[j]) = (a + b, a - b);
            total += a + b;
        }
        store(0, total);
        #[unroll]
        for k in 0..len / 2 {
            let root = small_root::<T>(k + 1, len);
            let (mut even, mut odd) = (first + sums[0] * root.re, differences[0] * root.im);
            #[unroll]
            for j in 1..len / 2 {
                let root = small_root::<T>((j + 1) * (k + 1), len);
                even += sums[j] * root.re;
                odd += differences[j] * root.im;
            }
            store(k + 1, even - turned(odd));
            store(len - 1 - k, even + turned(odd));
        }
    }
}

/// A length up to [`MAX_RADIX`], as a product of lengths that [`butterfly`] takes, and ones.
#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
pub struct Radix(usize, usize, usize);

impl Radix {
    pub fn new(len: usize) -> Self {
        let mut rest = len;
        let [a, b, c] = std::array::from_fn(|_| {
            let factor = next_factor(rest);
            rest /= factor;
            factor
        });
        Self(a, b, c)
    }
}

/// 4 if that divides `len`, or else its least prime factor. For 1 it is 1.
#[device]
pub fn next_factor(len: usize) -> usize {
    if len.is_multiple_of(4) { 4 } else { (2..len).find(|factor| len.is_multiple_of(*factor)).unwrap_or(len) }
}

#[device]
impl Radix {
    pub fn len(self) -> usize {
        self.0 * self.1 * self.2
    }

    /// Does `count` transforms, whose points alternate.
    pub fn transform<T: DeviceFloat>(self, points: &mut Registers<T>, count: usize) {
        let used = count * self.len();
        step(points, used, count, 1, self.0);
        step(points, used, count, self.0, self.1);
        step(points, used, count, self.0 * self.1, self.2);
    }
}

/// One step of Stockham's algorithm, from transforms of `done` points to ones `factor` times as long.
#[device]
fn step<T: DeviceFloat>(points: &mut Registers<T>, used: usize, count: usize, done: usize, factor: usize) {
    if factor > 1 {
        let before = *points;
        let (read_stride, write_stride) = (used / factor, done * count);
        #[unroll]
        for line in 0..read_stride {
            let (k, first) = (line / count % done, first_point(line, write_stride, factor));
            butterfly::<T>(
                factor,
                |j| rotated(before[line + j * read_stride], j * k, done * factor),
                |j, value| points[first + j * write_stride] = value,
            );
        }
    }
}

/// `z` times a root of unity. A driver may not drop products with 0 by itself, since they could be NaN.
#[device]
fn rotated<T: DeviceFloat>(z: Complex<T>, k: usize, n: usize) -> Complex<T> {
    if k == 0 {
        z
    } else if 4 * k == n {
        turned(z)
    } else {
        z * small_root::<T>(k, n)
    }
}
