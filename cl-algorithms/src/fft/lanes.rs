//! Several lines side by side, for a CPU's vector instructions.

use super::lines::first_point;
use cl_runtime::prelude::*;
use std::array::from_fn;

/// The points of a row that are read or written together.
pub const BLOCK: usize = 4;

/// The points at one position of several lines.
#[derive(Clone, Copy, DeviceType)]
pub struct Lanes<T, const LANES: usize> {
    re: [T; LANES],
    im: [T; LANES],
}

#[device]
impl<T: DeviceFloat, const LANES: usize> Lanes<T, LANES> {
    pub fn zero() -> Self {
        Self { re: [T::zero(); LANES], im: [T::zero(); LANES] }
    }

    pub fn get(&self, lane: usize) -> Complex<T> {
        Complex::new(self.re[lane], self.im[lane])
    }

    pub fn set(&mut self, lane: usize, value: Complex<T>) {
        (self.re[lane], self.im[lane]) = (value.re, value.im);
    }

    pub fn fill(&mut self, point: impl Fn(usize) -> Complex<T>) {
        for lane in 0..LANES {
            self.set(lane, point(lane));
        }
    }

    /// Like `fill`, for points that lie apart and so come one at a time.
    pub fn gather(&mut self, point: impl Fn(usize) -> Complex<T>) {
        #[unroll]
        for lane in 0..LANES {
            self.set(lane, point(lane));
        }
    }

    /// Works out every lane before it stores any, or else the driver could not use vectors.
    pub fn update(&mut self, change: impl Fn(usize, Complex<T>) -> Complex<T>) {
        let mut changed = Self::zero();
        changed.fill(|lane| change(lane, self.get(lane)));
        self.fill(|lane| changed.get(lane));
    }
}

/// Where the line of each lane lies in a buffer.
#[device]
pub struct Places<const LANES: usize> {
    starts: [usize; LANES],
    stride: usize,
    /// The lines lie side by side, so that one vector holds a point of each.
    adjacent: bool,
}

#[device]
impl<const LANES: usize> Places<LANES> {
    pub fn new(line: impl Fn(usize) -> usize, stride: usize, len: usize) -> Self {
        let starts: [usize; LANES] = from_fn(|lane| first_point(line(lane), stride, len));
        Self { starts, stride, adjacent: (0..LANES).all(|lane| starts[lane] == starts[0] + lane) }
    }

    pub fn load<T: DeviceFloat>(&self, data: &[Complex<T>], position: usize, points: &mut Lanes<T, LANES>) {
        let offset = position * self.stride;
        if self.adjacent {
            let run = &data[self.starts[0] + offset..][..LANES];
            points.fill(|lane| run[lane]);
        } else {
            points.gather(|lane| data[self.starts[lane] + offset]);
        }
    }

    /// The lines must be rows, here and in [`store_block`](Self::store_block).
    pub fn load_block<T: DeviceFloat>(&self, data: &[Complex<T>], position: usize) -> [[Complex<T>; BLOCK]; LANES] {
        from_fn(|lane| {
            let run = &data[self.starts[lane] + position..][..BLOCK];
            from_fn(|at| run[at])
        })
    }

    pub fn store_block<T: DeviceFloat>(
        &self,
        data: &mut [Complex<T>],
        position: usize,
        block: &[[Complex<T>; BLOCK]; LANES],
    ) {
        #[unroll]
        for lane in 0..LANES {
            data[self.starts[lane] + position..][..BLOCK].copy_from_slice(&block[lane]);
        }
    }

    #[allow(clippy::needless_range_loop, reason = "a plain counter lets the loop become one vector")]
    pub fn store<T: DeviceFloat>(&self, data: &mut [Complex<T>], position: usize, points: &Lanes<T, LANES>) {
        let offset = position * self.stride;
        if self.adjacent {
            let run = &mut data[self.starts[0] + offset..][..LANES];
            for lane in 0..LANES {
                run[lane] = points.get(lane);
            }
        } else {
            #[unroll]
            for lane in 0..LANES {
                data[self.starts[lane] + offset] = points.get(lane);
            }
        }
    }
}
