//! Several lines side by side, for a CPU's vector instructions.

use super::lines::first_point;
use cl_runtime::prelude::*;
use std::array::from_fn;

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

    /// Like `fill`, for points that lie apart and so come one at a time. Unrolled, it would be slow to build.
    pub fn gather(&mut self, point: impl Fn(usize) -> Complex<T>) {
        #[unroll(1)]
        for lane in 0..LANES {
            self.set(lane, point(lane));
        }
    }

    /// Writes what `change` makes of each point to the start of `data`.
    #[allow(clippy::needless_range_loop, reason = "a plain counter lets the loop become one vector")]
    pub fn write(&self, data: &mut [Complex<T>], change: impl Fn(Complex<T>) -> Complex<T>) {
        let run = &mut data[..LANES];
        for lane in 0..LANES {
            run[lane] = change(self.get(lane));
        }
    }

    /// Works out every lane before it stores any, or else the driver could not use vectors.
    pub fn update(&mut self, change: impl Fn(usize, Complex<T>) -> Complex<T>) {
        let mut changed = Self::zero();
        changed.fill(|lane| change(lane, self.get(lane)));
        self.fill(|lane| changed.get(lane));
    }
}

/// Copies the elements at `from(0)`, `from(1)` and so on to those at `to`, with lanes for elements. There are at most eight.
#[device]
#[allow(clippy::needless_range_loop, reason = "a plain counter lets the loop become one vector")]
pub fn transpose<T: DeviceFloat, const LANES: usize>(
    tile: &mut Local<[Lanes<T, LANES>]>,
    from: impl Fn(usize) -> usize,
    to: impl Fn(usize) -> usize,
) {
    let (mut re, mut im) = ([[T::zero(); LANES]; LANES], [[T::zero(); LANES]; LANES]);
    let last = tile.len() - 1;
    // The stores of this one loop fill both arrays, so a driver can shuffle vectors in place of scattering them.
    for lane in 0..LANES {
        each_of_eight(|element| {
            if element < LANES {
                let point = tile[from(element).min(last)].get(lane);
                (re[lane][element], im[lane][element]) = (point.re, point.im);
            }
        });
    }
    #[unroll]
    for element in 0..LANES {
        tile[to(element).min(last)].fill(|lane| Complex::new(re[element][lane], im[element][lane]));
    }
}

/// A loop would keep the one around it from getting a vector width.
#[device]
fn each_of_eight(mut visit: impl FnMut(usize)) {
    let mut pair = |first: usize| {
        visit(first);
        visit(first + 1);
    };
    pair(0);
    pair(2);
    pair(4);
    pair(6);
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

    /// Where a lane's line starts.
    pub fn start(&self, lane: usize) -> usize {
        self.starts[lane]
    }

    pub fn store<T: DeviceFloat>(&self, data: &mut [Complex<T>], position: usize, points: &Lanes<T, LANES>) {
        let offset = position * self.stride;
        if self.adjacent {
            points.write(&mut data[self.starts[0] + offset..], |point| point);
        } else {
            #[unroll(1)]
            for lane in 0..LANES {
                data[self.starts[lane] + offset] = points.get(lane);
            }
        }
    }
}
