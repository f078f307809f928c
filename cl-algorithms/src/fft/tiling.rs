//! Choosing how a GPU's groups share out a length.

use super::butterfly::Radix;
use super::roots::{MAX_RADIX, root};
use super::tiled::{BANKS, Stage, Tiling};
use cl_runtime::prelude::*;

const MAX_GROUP: usize = 256;
/// Enough work-items for a group, if its memory accesses are wide enough.
const SMALL_GROUP: usize = 128;
/// The least that memory delivers, in bytes. Narrower accesses waste the rest.
const SECTOR: usize = 32;
/// Wider accesses than this gain nothing.
const CACHE_LINE: usize = 128;

/// What limits a group.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub group: usize,
    pub local_bytes: usize,
    pub point_bytes: usize,
}

/// What a tiling is wanted for.
#[derive(Clone, Copy, Debug)]
pub struct Need {
    pub size: usize,
    pub convolves: bool,
    pub reads_rows: bool,
    pub writes_rows: bool,
}

impl Need {
    fn crosses_lines(self) -> bool {
        !(self.reads_rows && self.writes_rows)
    }
}

/// Tilings that differ only in their number of lines, so that all give the same bits. The likeliest to be the fastest
/// comes first. There are none if the length does not fit a group.
pub fn candidates(need: Need, limits: Limits) -> Vec<Tiling> {
    let fitting = splits(need.size).filter(|tiling| suits(*tiling, need)).filter_map(|tiling| {
        let widths = widths(tiling, need, limits);
        Some((cost(*widths.first()?, need, limits), widths))
    });
    fitting.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(Vec::new(), |(_, widths)| widths)
}

/// The ways to make `size` of falling radices, each with the numbers of work-items that would leave a stage no idlers.
fn splits(size: usize) -> impl Iterator<Item = Tiling> {
    let divisors = |of: usize, most: usize| (1..=most).filter(move |divisor| of.is_multiple_of(*divisor));
    let triples = divisors(size, MAX_RADIX).flat_map(move |a| divisors(size / a, a).map(move |b| [a, b, size / a / b]));
    triples.filter(|[_, b, c]| c <= b).flat_map(move |[a, b, c]| {
        let radices = (Radix::new(a), Radix::new(b), Radix::new(c));
        let workers = [a, b, c].into_iter().filter(|radix| *radix > 1).map(move |radix| size / radix);
        let halved = workers.clone().map(|workers| workers.div_ceil(2));
        workers.chain(halved).map(move |workers| Tiling { radices, workers, lines: 1, pitch: 0 })
    })
}

fn stages(tiling: Tiling) -> impl Iterator<Item = Stage> {
    <[Stage; 3]>::from(tiling.stages()).into_iter().filter(|stage| stage.is_used())
}

fn registers(stage: Stage) -> usize {
    stage.turns() * stage.radix.len()
}

fn suits(tiling: Tiling, need: Need) -> bool {
    let is_even = |stage| registers(stage) * tiling.workers == need.size;
    stages(tiling).all(|stage| registers(stage) <= MAX_RADIX && (is_even(stage) || !need.convolves))
}

/// The tiling with each number of lines that is worth trying.
fn widths(tiling: Tiling, need: Need, limits: Limits) -> Vec<Tiling> {
    let across = |bytes: usize| if need.crosses_lines() { bytes / limits.point_bytes } else { 1 };
    let fits = |tiling: &Tiling| {
        tiling.lines >= across(SECTOR)
            && tiling.lines * tiling.workers <= limits.group.min(MAX_GROUP)
            && tiling.lines * tiling.pitch * limits.point_bytes / 2 <= limits.local_bytes
    };
    let wanted = across(CACHE_LINE).max(1 << (SMALL_GROUP / tiling.workers).max(1).ilog2());
    let mut widths: Vec<_> =
        (0..=MAX_GROUP.ilog2()).map(|log| with_lines(tiling, 1 << log, need)).filter(fits).collect();
    let widest = widths.last().map_or(0, |tiling| tiling.lines);
    widths.retain(|tiling| tiling.lines * tiling.workers >= BANKS || tiling.lines == widest);
    widths.sort_by_key(|tiling| tiling.lines.ilog2().abs_diff(wanted.ilog2()));
    widths
}

fn with_lines(tiling: Tiling, lines: usize, need: Need) -> Tiling {
    let exchanged = stages(tiling).filter(|stage| stage.count > stage.done);
    let words = exchanged.map(|stage| stage.count / stage.done * stage.padded_block()).max().unwrap_or(0);
    if tiling.stages_rows(need.reads_rows, need.writes_rows, need.convolves) {
        return Tiling { lines, pitch: words.max(2 * need.size) | 1, ..tiling };
    }
    // The work-items that run together cover `run` words in each of several lines, which should be in different banks.
    let run = if need.crosses_lines() { BANKS.div_ceil(lines) } else { tiling.workers };
    let pitch = if run < BANKS { (words.div_ceil(run) | 1) * run } else { words };
    Tiling { lines, pitch, ..tiling }
}

/// A rough time, in stages.
fn cost(tiling: Tiling, need: Need, limits: Limits) -> f64 {
    let work: usize = stages(tiling).map(|stage| registers(stage) * tiling.workers).sum();
    let crowding = stages(tiling).map(registers).max().unwrap_or(0) as f64 / (2 * MAX_RADIX) as f64;
    let narrowness = |rows: bool, stage: Stage| {
        let run = if rows { tiling.workers.min(stage.count) } else { tiling.lines };
        SECTOR as f64 / (run * limits.point_bytes).min(CACHE_LINE) as f64
    };
    work as f64 / need.size as f64
        + crowding
        + narrowness(need.reads_rows, tiling.stages().0)
        + narrowness(need.writes_rows, tiling.last_stage())
}

/// The twiddle factors between stages, in the order that makes neighbouring work-items read neighbours.
pub fn roots(tiling: Tiling) -> impl Iterator<Item = Complex<f64>> {
    let of_stage = |Stage { radix, done, .. }| {
        let block = done * radix.len();
        (done..block).map(move |at| root((at / done * (at % done)) as u64, block as u64))
    };
    [root(0, 1)].into_iter().chain(stages(tiling).flat_map(of_stage))
}
