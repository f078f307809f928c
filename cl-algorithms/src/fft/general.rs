//! The kernel that takes any length in one of two programs: a short one for powers of two, and one for the rest.
//!
//! Lines go back and forth between the two halves of local memory, one stage at a time. On a CPU a group is a single
//! work-item, with a line in each lane of its vectors. On a GPU there is one lane, and the group shares the line.

use super::butterfly::{butterfly, next_factor, zero};
use super::lanes::{Lanes, Places, transpose};
use super::lines::{Direction, Lines, Twiddles};
use cl_runtime::prelude::*;
use std::array::from_fn;

/// What a launch does. As an argument it would lead to different proofs, and so to more programs; it is read from memory.
#[derive(Clone, Copy, DeviceType)]
pub struct Job {
    pub lines: Lines,
    pub in_place: bool,
}

/// One of the work-items that share a loop.
#[device]
#[derive(Clone, Copy)]
struct Worker {
    id: usize,
    count: usize,
}

#[device]
impl Worker {
    /// Leaves out the first indices of a loop.
    fn skipping(self, skipped: usize) -> Self {
        Self { id: self.id + skipped, count: self.count }
    }

    fn share(self, len: usize, mut work: impl FnMut(usize)) {
        let mut index = self.id;
        while index < len {
            work(index);
            index += self.count;
        }
    }
}

#[device]
fn meet<const LANES: usize>(it: NdItem) {
    if LANES == 1 {
        it.barrier();
    }
}

/// A stage of Stockham's algorithm, which follows radices whose product is `done`.
#[device]
#[derive(Clone, Copy)]
struct Stage {
    worker: Worker,
    size: usize,
    done: usize,
    /// Where in local memory the lines are, and where they go.
    from: usize,
    to: usize,
}

#[device]
impl Stage {
    fn by_butterflies<T: DeviceFloat, const LANES: usize, const RADIX: usize>(
        self,
        tile: &mut Local<[Lanes<T, LANES>]>,
        roots: &[Complex<T>],
    ) {
        let count = self.size / RADIX;
        let root_step = count / self.done;
        let (mut inputs, mut outputs) = ([Lanes::<T, LANES>::zero(); RADIX], [Lanes::<T, LANES>::zero(); RADIX]);
        let mut next_k = 0;
        self.worker.share(count, |index| {
            // A lone worker takes the butterflies in order, and counting is much cheaper than dividing.
            let k = if LANES == 1 { index % self.done } else { next_k };
            next_k = if k + 1 < self.done { k + 1 } else { 0 };
            #[unroll]
            for leg in 0..RADIX {
                let (input, root) = (&tile[self.from + index + leg * count], roots[leg * (k * root_step)]);
                if leg == 0 {
                    inputs[leg].fill(|lane| input.get(lane));
                } else {
                    inputs[leg].fill(|lane| input.get(lane) * root);
                }
            }
            for lane in 0..LANES {
                butterfly::<T>(RADIX, |leg| inputs[leg].get(lane), |leg, point| outputs[leg].set(lane, point));
            }
            let first = self.to + (index - k) * RADIX + k;
            #[unroll]
            for leg in 0..RADIX {
                tile[first + leg * self.done].fill(|lane| outputs[leg].get(lane));
            }
        });
    }

    /// Takes any radix, by working out each output as a sum.
    fn by_sums<T: DeviceFloat, const LANES: usize>(
        self,
        tile: &mut Local<[Lanes<T, LANES>]>,
        roots: &[Complex<T>],
        radix: usize,
    ) {
        let (count, block) = (self.size / radix, self.done * radix);
        self.worker.share(self.size, |position| {
            let first = self.from + position / block * self.done + position % self.done;
            let (root_step, mut root_at) = (position % block * (self.size / block), 0);
            let mut sums = tile[first];
            for leg in 1..radix {
                root_at += root_step;
                root_at -= if root_at < self.size { 0 } else { self.size };
                let (root, input) = (roots[root_at], &tile[first + leg * count]);
                sums.update(|lane, sum| sum + input.get(lane) * root);
            }
            tile[self.to + position] = sums;
        });
    }
}

/// Transforms the lines that start at `start`, and returns where they end up.
#[device]
fn transform<T: DeviceFloat, const LANES: usize>(
    it: NdItem,
    tile: &mut Local<[Lanes<T, LANES>]>,
    roots: &[Complex<T>],
    worker: Worker,
    size: usize,
    is_power_of_two: bool,
    start: usize,
) -> usize {
    let (mut done, mut from) = (1, start);
    while done < size {
        let (radix, stage) = (next_factor(size / done), Stage { worker, size, done, from, to: size - from });
        match radix {
            2 => stage.by_butterflies::<T, LANES, 2>(tile, roots),
            _ if radix == 4 || is_power_of_two => stage.by_butterflies::<T, LANES, 4>(tile, roots),
            3 => stage.by_butterflies::<T, LANES, 3>(tile, roots),
            5 => stage.by_butterflies::<T, LANES, 5>(tile, roots),
            _ => stage.by_sums(tile, roots, radix),
        }
        (done, from) = (done * radix, stage.to);
        meet::<LANES>(it);
    }
    from
}

#[device]
fn read_row<T: DeviceFloat, const LANES: usize>(
    row: &[Complex<T>],
    direction: Direction<T>,
    blocks: &mut [Lanes<T, LANES>],
) {
    for (block, run) in blocks.iter_mut().zip(row.chunks_exact(LANES)) {
        block.fill(|offset| direction.enter(run[offset]));
    }
}

/// Each group takes `LANES` lines, and must be one work-item unless that is 1. In place, it ignores `source`.
/// `is_power_of_two` may be set if the size of the transform is one, and leaves out the code for odd radices.
#[kernel(fused)]
pub fn fft_general<T: DeviceFloat, const LANES: usize>(
    it: NdItem,
    is_power_of_two: Specialized<bool>,
    job: &Job,
    direction: Direction<T>,
    factors: &[Complex<T>],
    source: &[Complex<T>],
    target: &mut [Complex<T>],
    mut tile: Local<[Lanes<T, LANES>]>,
) {
    let (lines, worker) = (job.lines, Worker { id: it.local_id(0), count: it.local_size(0) });
    // Spare lanes repeat the last line.
    let last_line = target.len() / lines.len - 1;
    let line = |lane: usize| (it.group_id(0) * LANES + lane).min(last_line);
    let reads = Places::<LANES>::new(line, lines.read_stride, lines.len);
    let writes = Places::<LANES>::new(line, lines.write_stride, lines.len);

    let mut points = Lanes::<T, LANES>::zero();
    // Memory is fast only in order. So rows pass through the idle half of the tile, in blocks of `LANES` points. What is
    // left of them goes like other lines.
    let blocks = |stride: usize| if LANES > 1 && stride == 1 { lines.len / LANES } else { 0 };
    let (read_blocks, written_blocks) = (blocks(lines.read_stride), blocks(lines.write_stride));
    for lane in 0..if read_blocks > 0 { LANES } else { 0 } {
        let (at, staged) = (reads.start(lane), &mut tile[lines.size + lane * read_blocks..][..read_blocks]);
        if job.in_place {
            read_row(&target[at..], direction, staged);
        } else {
            read_row(&source[at..], direction, staged);
        }
    }
    for block in 0..read_blocks {
        transpose(&mut tile, |lane| lines.size + lane * read_blocks + block, |offset| block * LANES + offset);
    }
    worker.skipping(read_blocks * LANES).share(lines.size, |position| {
        if position >= lines.len {
            points.fill(|_| zero());
        } else if job.in_place {
            reads.load(target, position, &mut points);
        } else {
            reads.load(source, position, &mut points);
        }
        tile[position].fill(|lane| direction.enter(points.get(lane)));
    });
    if lines.fine > 0 {
        let starts: [Twiddles; LANES] = from_fn(|lane| lines.twiddles_of(line(lane)));
        let are_adjacent = LANES > 1 && (0..LANES).all(|lane| starts[lane].follows(starts[0], lane));
        worker.share(lines.len, |position| {
            if are_adjacent {
                let (coarse, fine) = lines.twiddle_parts(factors, starts[0], position);
                let fine = &fine[..LANES];
                points.fill(|lane| coarse + coarse * fine[lane]);
            } else {
                points.gather(|lane| lines.twiddle(factors, starts[lane], position));
            }
            tile[position].update(|lane, point| point * points.get(lane));
        });
    }

    // A convolution multiplies by the chirp, the spectrum and the chirp again, with a transform between each two.
    let mut start = 0;
    for round in 0..if lines.convolves() { 2 } else { 1 } {
        let (first, len) =
            if round == 0 { (lines.chirp_start(), lines.len) } else { (lines.spectrum_start(), lines.size) };
        let sign = if round == 0 { T::one() } else { -T::one() };
        worker.share(if lines.convolves() { len } else { 0 }, |position| {
            let factor = factors[first + position];
            tile[start + position].update(|_, point| Complex::new((point * factor).re, (point * factor).im * sign));
        });
        meet::<LANES>(it);
        start = transform(it, &mut tile, factors, worker, lines.size, is_power_of_two.0, start);
    }
    worker.share(if lines.convolves() { lines.len } else { 0 }, |position| {
        let chirp = factors[lines.chirp_start() + position];
        tile[start + position].update(|_, point| point.conj() * chirp);
    });
    let idle = lines.size - start;
    for block in 0..written_blocks {
        transpose(&mut tile, |offset| start + block * LANES + offset, |lane| idle + lane * written_blocks + block);
    }
    for lane in 0..if written_blocks > 0 { LANES } else { 0 } {
        let staged = &tile[idle + lane * written_blocks..][..written_blocks];
        for (run, block) in target[writes.start(lane)..].chunks_exact_mut(LANES).zip(staged) {
            block.write(run, |point| direction.leave(point));
        }
    }
    worker.skipping(written_blocks * LANES).share(lines.len, |position| {
        let result = &tile[start + position];
        points.fill(|lane| direction.leave(result.get(lane)));
        writes.store(target, position, &points);
    });
}
