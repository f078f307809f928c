//! Bluestein's algorithm in global memory: a transform of any length, as a convolution of a convenient one.

use super::axis::{outlines, passes, run_passes};
use super::butterfly::zero;
use super::lines::{Direction, first_point};
use super::pass::{Method, Pass, Setting};
use super::table;
use cl_runtime::prelude::*;
use cl_runtime::{Error, Result};

/// The temporary memory may have this many points, however short the data is.
const LEAST_BUDGET: usize = 1 << 16;

/// A CPU convolves about this many bytes for each core at a time, so that the passes find them in its cache.
const CACHED_BYTES: usize = 2 << 20;

/// The lines that are convolved together.
#[derive(Clone, Copy, DeviceType)]
struct Piece {
    first_line: usize,
    len: usize,
    stride: usize,
}

#[device]
impl Piece {
    fn point(self, line: usize, position: usize) -> usize {
        first_point(self.first_line + line, self.stride, self.len) + position * self.stride
    }
}

/// Runs over `[size, lines]`.
#[kernel(fused)]
fn chirp_and_pad<T: DeviceFloat>(
    it: Item,
    piece: Piece,
    direction: Direction<T>,
    chirp: &[Complex<T>],
    data: &[Complex<T>],
    mut rows: ViewMut<Complex<T>, 2>,
) {
    let (position, line) = (it.global_id(0), it.global_id(1));
    rows[[position, line]] = if position < piece.len {
        direction.enter(data[piece.point(line, position)]) * chirp[position]
    } else {
        zero()
    };
}

/// Runs over `[size, lines]`. It conjugates, so that the forward transform that follows acts as an inverse.
#[kernel(fused)]
fn filter<T: DeviceFloat>(it: Item, spectrum: &[Complex<T>], mut rows: ViewMut<Complex<T>, 2>) {
    let at = [it.global_id(0), it.global_id(1)];
    rows[at] = (rows[at] * spectrum[at[0]]).conj();
}

/// Runs over `[len, lines]`.
#[kernel(fused)]
fn chirp_and_trim<T: DeviceFloat>(
    it: Item,
    piece: Piece,
    direction: Direction<T>,
    chirp: &[Complex<T>],
    rows: View<Complex<T>, 2>,
    data: &mut [Complex<T>],
) {
    let (position, line) = (it.global_id(0), it.global_id(1));
    data[piece.point(line, position)] = direction.leave(rows[[position, line]].conj() * chirp[position]);
}

pub struct Bluestein<T> {
    len: usize,
    stride: usize,
    /// The length of the convolution.
    size: usize,
    /// The most points that are worth convolving together.
    most_points: usize,
    /// The chirp, and then its spectrum.
    factors: Buffer<Complex<T>>,
    passes: Vec<Pass<T>>,
}

impl<T: DeviceFloat> Bluestein<T> {
    pub fn new(queue: &Queue, setting: Setting, len: usize, stride: usize) -> Result<Self> {
        let size = convenient_size(2 * len - 1, setting.method);
        let outlines = outlines::<T>(setting, size, 1).ok_or_else(|| {
            Error::shape("fft", format_args!("{} has too little local memory for {len} points", queue.device()))
        })?;
        let mut factors = queue.zeroed(len + size)?;
        table::write_chirp_and_spectrum(queue, &mut factors, len)?;
        let most_points = match setting.method {
            Method::Vectors => queue.device().compute_units() * (CACHED_BYTES / size_of::<Complex<T>>()),
            Method::Shared | Method::Tiled => usize::MAX,
        };
        Ok(Self { len, stride, size, most_points, factors, passes: passes(queue, outlines)? })
    }

    /// Without a `source` it works in place.
    pub fn run(
        &self,
        queue: &Queue,
        inverse: bool,
        source: Option<&Slice<Complex<T>>>,
        target: &mut Slice<Complex<T>>,
    ) -> Result<()> {
        let Self { len, stride, size, .. } = *self;
        let (chirp, spectrum) = (self.factors.slice(..len)?, self.factors.slice(len..)?);
        let (count, direction) = (target.len() / len, Direction::new(inverse, len));
        // The passes need as much again as the rows.
        let points = (target.len().max(LEAST_BUDGET) / 2).min(self.most_points);
        let pieces = count.div_ceil((points / size).max(1));
        let most = count.div_ceil(pieces);
        let mut scratch = queue.scratch(most * size)?;
        for first_line in (0..count).step_by(most) {
            let (piece, lines) = (Piece { first_line, len, stride }, most.min(count - first_line));
            let (mut rows, shape) = (scratch.slice_mut(..lines * size)?, [size, lines]);
            let data = source.unwrap_or(target);
            queue.parallel_for(shape, chirp_and_pad(piece, direction, &chirp, data, rows.shaped_mut(shape)))?;
            run_passes(queue, &self.passes, false, None, &mut rows)?;
            queue.parallel_for(shape, filter(&spectrum, rows.shaped_mut(shape)))?;
            run_passes(queue, &self.passes, false, None, &mut rows)?;
            queue.parallel_for([len, lines], chirp_and_trim(piece, direction, &chirp, rows.shaped(shape), target))?;
        }
        Ok(())
    }
}

/// A power of two times a small odd number, which is at most a quarter more than `least`.
pub fn convenient_size(least: usize, method: Method) -> usize {
    // The general kernel has no butterfly for 7.
    let odds: &[usize] = if method == Method::Tiled { &[3, 5, 7] } else { &[3, 5, 9, 15, 25] };
    odds.iter().map(|&odd| odd * least.div_ceil(odd).next_power_of_two()).fold(least.next_power_of_two(), usize::min)
}
