//! The kernel for GPUs, which is compiled for each length.
//!
//! A group transforms a few lines in up to three stages. The points stay in registers, and between stages they change
//! hands through local memory: first the real parts and then the imaginary ones, so that twice as many fit.

use super::butterfly::{Radix, Registers, zero};
use super::lines::{Direction, Lines, first_point};
use super::roots::MAX_RADIX;
use cl_runtime::prelude::*;

/// Local memory serves this many neighbouring words at once.
pub const BANKS: usize = 32;

/// Fewer neighbours than this would waste most of each access to memory.
const FEWEST_IN_ROW: usize = 4;

/// How a group shares out its work.
#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
pub struct Tiling {
    /// Unused stages come last, and have a radix of 1.
    pub radices: (Radix, Radix, Radix),
    /// Work-items for each line.
    pub workers: usize,
    /// Lines for each group.
    pub lines: usize,
    /// Words of local memory for each line.
    pub pitch: usize,
}

/// All that is compiled into the program.
#[derive(Clone, Copy, Debug, DeviceType)]
pub struct Variant {
    pub tiling: Tiling,
    pub len: usize,
    pub reads_rows: bool,
    pub writes_rows: bool,
    pub twiddles: bool,
    pub in_place: bool,
}

#[device]
#[derive(Clone, Copy)]
pub struct Stage {
    pub radix: Radix,
    /// The product of the earlier radices.
    pub done: usize,
    /// Butterflies in a line.
    pub count: usize,
    pub workers: usize,
}

/// A work-item's place in its group.
#[device]
#[derive(Clone, Copy)]
pub struct Seat {
    pub line: usize,
    worker: usize,
}

#[device]
impl Tiling {
    pub fn size(self) -> usize {
        self.radices.0.len() * self.radices.1.len() * self.radices.2.len()
    }

    pub fn stages(self) -> (Stage, Stage, Stage) {
        let (a, b, c) = self.radices;
        let stage =
            |radix: Radix, done: usize| Stage { radix, done, count: self.size() / radix.len(), workers: self.workers };
        (stage(a, 1), stage(b, a.len()), stage(c, a.len() * b.len()))
    }

    pub fn last_stage(self) -> Stage {
        let (a, b, c) = self.stages();
        if c.is_used() {
            c
        } else if b.is_used() {
            b
        } else {
            a
        }
    }

    /// Whether whole rows go in and out through local memory, which takes a word for each part of each point.
    pub fn stages_rows(self, reads_rows: bool, writes_rows: bool, convolves: bool) -> bool {
        reads_rows && writes_rows && !convolves && self.workers < FEWEST_IN_ROW
    }

    /// Calls `visit(index, word)` for a work-item's share of the group's rows, of which there are `points` in all.
    fn each_staged(self, item: usize, first_line: usize, points: usize, mut visit: impl FnMut(usize, usize)) {
        let size = self.size();
        #[unroll]
        for step in 0..size.div_ceil(self.workers) {
            let at = step * self.lines * self.workers + item;
            if at < self.lines * size && first_line * size + at < points {
                visit(first_line * size + at, at / size * self.pitch + at % size);
            }
        }
    }

    /// Neighbouring work-items take neighbours in memory: along a row, or else across the lines.
    pub fn seat(self, item: usize, rows: bool) -> Seat {
        if rows {
            Seat { line: item / self.workers, worker: item % self.workers }
        } else {
            Seat { line: item % self.lines, worker: item / self.lines }
        }
    }
}

#[device]
impl Stage {
    pub fn is_used(self) -> bool {
        self.radix.len() > 1
    }

    /// Butterflies for each work-item.
    pub fn turns(self) -> usize {
        self.count.div_ceil(self.workers)
    }

    /// The words that each transform takes after this stage. An odd multiple of `done` keeps writes in different banks.
    pub fn padded_block(self) -> usize {
        self.done * if self.done < BANKS { self.radix.len() | 1 } else { self.radix.len() }
    }

    /// Calls `visit(register, butterfly, leg)` for each point that the work-item holds.
    fn each_point(self, seat: Seat, mut visit: impl FnMut(usize, usize, usize)) {
        #[unroll]
        for turn in 0..self.turns() {
            let butterfly = seat.worker + turn * self.workers;
            if butterfly < self.count {
                #[unroll]
                for leg in 0..self.radix.len() {
                    visit(turn + leg * self.turns(), butterfly, leg);
                }
            }
        }
    }

    /// Calls `visit(register, position)` for the inputs of a first stage, or the outputs of a last one, below `len`.
    pub fn each_position(self, seat: Seat, len: usize, mut visit: impl FnMut(usize, usize)) {
        self.each_point(seat, |register, butterfly, leg| {
            let position = butterfly + leg * self.count;
            if position < len {
                visit(register, position);
            }
        });
    }
}

/// Hands the outputs of one stage to the work-items that need them in the next, and does that stage.
#[device]
fn advance<T: DeviceFloat>(
    it: NdItem,
    tile: &mut Local<[T]>,
    pitch: usize,
    factors: &[Complex<T>],
    points: &mut Registers<T>,
    (from, writer): (Stage, Seat),
    (to, reader): (Stage, Seat),
) {
    let block = from.padded_block();
    let written = |butterfly: usize, leg: usize| {
        writer.line * pitch + butterfly / from.done * block + butterfly % from.done + leg * from.done
    };
    let read = |butterfly: usize, leg: usize| {
        reader.line * pitch + butterfly / to.done * block + butterfly % to.done + leg * (to.count / to.done * block)
    };
    from.each_point(writer, |register, butterfly, leg| tile[written(butterfly, leg)] = points[register].re);
    it.barrier();
    to.each_point(reader, |register, butterfly, leg| points[register].re = tile[read(butterfly, leg)]);
    it.barrier();
    from.each_point(writer, |register, butterfly, leg| tile[written(butterfly, leg)] = points[register].im);
    it.barrier();
    to.each_point(reader, |register, butterfly, leg| {
        points[register].im = tile[read(butterfly, leg)];
        if leg > 0 {
            points[register] *= factors[leg * to.done + butterfly % to.done];
        }
    });
    to.radix.transform(points, to.turns());
}

#[device]
pub fn transform<T: DeviceFloat>(
    it: NdItem,
    tile: &mut Local<[T]>,
    tiling: Tiling,
    factors: &[Complex<T>],
    points: &mut Registers<T>,
    before: Seat,
    after: Seat,
) {
    let (a, b, c) = tiling.stages();
    a.radix.transform(points, a.turns());
    if b.is_used() {
        advance(it, tile, tiling.pitch, factors, points, (a, before), (b, after));
    }
    if c.is_used() {
        it.barrier();
        advance(it, tile, tiling.pitch, factors, points, (b, after), (c, after));
    }
}

/// Runs in groups of `workers * lines`. In place, it ignores `source`.
///
/// To convolve, each radix must divide the points of a work-item, which then ends with the positions it began with.
#[kernel(fused)]
pub fn fft_tiled<T: DeviceFloat>(
    it: NdItem,
    Specialized(variant): Specialized<Variant>,
    (lines, direction): (Lines, Direction<T>),
    factors: &[Complex<T>],
    source: &[Complex<T>],
    target: &mut [Complex<T>],
    mut tile: Local<[T]>,
) {
    let tiling = variant.tiling;
    let lines = Lines {
        len: variant.len,
        size: tiling.size(),
        read_stride: if variant.reads_rows { 1 } else { lines.read_stride },
        write_stride: if variant.writes_rows { 1 } else { lines.write_stride },
        ..lines
    };
    let (first, last) = (tiling.stages().0, tiling.last_stage());
    let (reader, writer) =
        (tiling.seat(it.local_id(0), variant.reads_rows), tiling.seat(it.local_id(0), variant.writes_rows));
    let (first_line, count) = (it.group_id(0) * tiling.lines, target.len() / lines.len);

    let mut points = [zero::<T>(); MAX_RADIX];
    let read =
        |at: usize, target: &[Complex<T>]| direction.enter(if variant.in_place { target[at] } else { source[at] });
    let is_staged = tiling.stages_rows(variant.reads_rows, variant.writes_rows, lines.convolves());
    let (item, size, own) = (it.local_id(0), lines.size, reader.line * tiling.pitch);
    if is_staged {
        tiling.each_staged(item, first_line, target.len(), |at, word| {
            let point = read(at, target);
            (tile[word], tile[word + size]) = (point.re, point.im);
        });
        it.barrier();
        first.each_position(reader, size, |register, at| {
            points[register] = Complex::new(tile[own + at], tile[own + size + at])
        });
        it.barrier();
    } else if first_line + reader.line < count {
        let line = first_line + reader.line;
        let start = first_point(line, lines.read_stride, lines.len);
        first.each_position(reader, lines.len, |register, position| {
            points[register] = read(start + position * lines.read_stride, target);
            if variant.twiddles {
                points[register] *= lines.twiddle(factors, lines.twiddles_of(line), position);
            }
            if lines.convolves() {
                points[register] *= factors[lines.chirp_start() + position];
            }
        });
    }
    transform(it, &mut tile, tiling, factors, &mut points, reader, writer);
    if lines.convolves() {
        last.each_position(writer, lines.size, |register, position| {
            points[register] = (points[register] * factors[lines.spectrum_start() + position]).conj();
        });
        it.barrier();
        transform(it, &mut tile, tiling, factors, &mut points, writer, writer);
    }
    if is_staged {
        it.barrier();
        last.each_position(writer, size, |register, at| {
            (tile[own + at], tile[own + size + at]) = (points[register].re, points[register].im);
        });
        it.barrier();
        tiling.each_staged(item, first_line, target.len(), |at, word| {
            target[at] = direction.leave(Complex::new(tile[word], tile[word + size]));
        });
    } else if first_line + writer.line < count {
        let start = first_point(first_line + writer.line, lines.write_stride, lines.len);
        last.each_position(writer, lines.len, |register, position| {
            let mut point = points[register];
            if lines.convolves() {
                point = point.conj() * factors[lines.chirp_start() + position];
            }
            target[start + position * lines.write_stride] = direction.leave(point);
        });
    }
}
