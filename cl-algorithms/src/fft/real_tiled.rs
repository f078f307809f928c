//! Real rows of even length in one pass of a GPU: [the tiled transform](super::tiled), with the untangling inside it.

use super::butterfly::zero;
use super::lines::Direction;
use super::pass::{MAX_SIZE, Method, Setting, TUNED_POINTS, is_smooth};
use super::real::{tangle, untangle};
use super::roots::MAX_RADIX;
use super::table;
use super::tiled::{Tiling, transform};
use super::tiling::{self, Limits, Need};
use crate::tile::put;
use cl_runtime::Result;
use cl_runtime::prelude::*;

pub struct TiledRows<T> {
    /// They all give the same bits.
    candidates: Vec<Tiling>,
    roots: Buffer<Complex<T>>,
}

impl<T: DeviceFloat> TiledRows<T> {
    /// For rows of `size` pairs, if they fit one pass.
    pub fn new(queue: &Queue, Setting { method, group, local_bytes }: Setting, size: usize) -> Result<Option<Self>> {
        if method != Method::Tiled || !(2..=MAX_SIZE).contains(&size) || !is_smooth(size) {
            return Ok(None);
        }
        // Both parts of each point are in local memory at once.
        let limits = Limits { group, local_bytes: local_bytes / 2, point_bytes: size_of::<Complex<T>>() };
        let need = Need { size, convolves: false, reads_rows: true, writes_rows: true };
        let with_room = |tiling: Tiling| Tiling { pitch: tiling.pitch.max(size), ..tiling };
        let candidates: Vec<_> = tiling::candidates(need, limits).into_iter().map(with_room).collect();
        let Some(&first) = candidates.first() else { return Ok(None) };
        let mut roots = queue.zeroed(size)?;
        table::write(&mut roots, tiling::roots(first))?;
        Ok(Some(Self { candidates, roots }))
    }

    /// Launches with the best tiling for so many real numbers. A launch can be repeated, since it leaves its input alone.
    fn run(
        &self,
        queue: &Queue,
        name: &str,
        numbers: usize,
        mut launch: impl FnMut(Tiling, NdRange) -> Result<Event>,
    ) -> Result<Event> {
        let size = self.roots.len();
        let mut run = |&tiling: &Tiling| {
            let (groups, group) = ((numbers / (2 * size)).div_ceil(tiling.lines), tiling.lines * tiling.workers);
            launch(tiling, NdRange::new(groups * group, group))
        };
        let best = match numbers / 2 {
            ..TUNED_POINTS => &self.candidates[0],
            _ => queue.tune((name, size_of::<T>(), size), &self.candidates, &mut run)?,
        };
        run(best)
    }

    pub fn forward(
        &self,
        queue: &Queue,
        twiddles: &Slice<Complex<T>>,
        input: &Slice<T>,
        spectra: &mut Slice<Complex<T>>,
    ) -> Result<Event> {
        self.run(queue, "real fft", input.len(), |tiling, range| {
            let words = 2 * tiling.lines * tiling.pitch;
            queue.parallel_for(range, real_fft_tiled(Specialized(tiling), &self.roots, twiddles, input, spectra, words))
        })
    }

    pub fn inverse(
        &self,
        queue: &Queue,
        twiddles: &Slice<Complex<T>>,
        spectra: &Slice<Complex<T>>,
        output: &mut Slice<T>,
    ) -> Result<Event> {
        self.run(queue, "real inverse fft", output.len(), |tiling, range| {
            let (direction, words) = (Direction::new(true, tiling.size()), tiling.lines * tiling.pitch);
            let tiling = Specialized(tiling);
            queue.parallel_for(
                range,
                real_inverse_tiled(tiling, direction, &self.roots, twiddles, spectra, output, words),
            )
        })
    }
}

#[kernel(fused)]
fn real_fft_tiled<T: DeviceFloat>(
    it: NdItem,
    Specialized(tiling): Specialized<Tiling>,
    roots: &[Complex<T>],
    twiddles: &[Complex<T>],
    input: &[T],
    spectra: &mut [Complex<T>],
    mut tile: Local<[T]>,
) {
    let (size, seat, last) = (tiling.size(), tiling.seat(it.local_id(0), true), tiling.last_stage());
    let (row, rows) = (it.group_id(0) * tiling.lines + seat.line, input.len() / (2 * size));
    let mut points = [zero::<T>(); MAX_RADIX];
    if row < rows {
        tiling.stages().0.each_position(seat, size, |register, position| {
            let at = 2 * (row * size + position);
            points[register] = Complex::new(input[at], input[at + 1]);
        });
    }
    transform(it, &mut tile, tiling, roots, &mut points, seat, seat);

    let imaginary = tiling.lines * tiling.pitch;
    it.barrier();
    last.each_position(seat, size, |register, position| {
        let word = seat.line * tiling.pitch + position;
        (tile[word], tile[imaginary + word]) = (points[register].re, points[register].im);
    });
    it.barrier();
    // The group writes its rows as one run, since their odd length would leave each by itself misaligned.
    let (count, first) = (tiling.lines * (size + 1), it.group_id(0) * tiling.lines * (size + 1));
    let items = tiling.lines * tiling.workers;
    let result = |at: usize| {
        let (start, k) = (at / (size + 1) * tiling.pitch, at % (size + 1));
        let point = |k: usize| Complex::new(tile[start + k % size], tile[imaginary + start + k % size]);
        untangle(point(k), point(size - k), twiddles[k])
    };
    // Without a branch for each point, the loads of several are under way together.
    let mut done = 0;
    if let Some(run) = spectra.get_mut(first..first + count) {
        #[unroll]
        for step in 0..count / items {
            let at = step * items + it.local_id(0);
            run[at] = result(at);
        }
        done = count / items * items;
    }
    for at in (done + it.local_id(0)..count).step_by(items) {
        put(spectra, first + at, result(at));
    }
}

#[kernel(fused)]
fn real_inverse_tiled<T: DeviceFloat>(
    it: NdItem,
    Specialized(tiling): Specialized<Tiling>,
    direction: Direction<T>,
    roots: &[Complex<T>],
    twiddles: &[Complex<T>],
    spectra: &[Complex<T>],
    output: &mut [T],
    mut tile: Local<[T]>,
) {
    let (size, seat) = (tiling.size(), tiling.seat(it.local_id(0), true));
    let (row, rows) = (it.group_id(0) * tiling.lines + seat.line, output.len() / (2 * size));
    let mut points = [zero::<T>(); MAX_RADIX];
    if row < rows {
        let spectrum = &spectra[row * (size + 1)..][..size + 1];
        tiling
            .stages()
            .0
            .each_position(seat, size, |register, position| points[register] = tangle(spectrum, twiddles, position));
    }
    transform(it, &mut tile, tiling, roots, &mut points, seat, seat);
    if row < rows {
        tiling.last_stage().each_position(seat, size, |register, position| {
            let (at, pair) = (2 * (row * size + position), direction.leave(points[register]));
            (output[at], output[at + 1]) = (pair.re, pair.im);
        });
    }
}
