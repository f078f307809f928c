//! Finds series of launches for a kernel.
//!
//! A series starts with a launch that has room to spare. It then turns one [knob](knobs) at a time to the *edge*: the
//! last value at which no further item faults, and the first at which one does. A proof that is wrong by one shows only
//! there. The launches of a series differ so little that they often get the same plan.

mod arguments;
mod knobs;
mod sizes;

pub use sizes::{Scale, volume};

use crate::program::Kernel;
use crate::random::Random;
use cl_codegen::oracle::{Execution, Failure, Launch, Oracle};
use knobs::Knob;
use sizes::Grid;

/// A launch whose items take longer than this on average counts as endless.
const MAX_STEPS_PER_ITEM: u64 = 4000;
const MAX_STEPS: u64 = 100_000_000;
/// A search for an edge gives up after this many.
const MAX_STEPS_IN_SEARCH: u64 = 400_000;
/// The percentage of knobs that are also turned all the way, as to an empty slice.
const EXTREMES: usize = 30;
const ATTEMPTS_AT_FIRST_LAUNCH: usize = 3;

/// A launch that ends, and what it does.
#[derive(Clone)]
pub struct Trial {
    pub launch: Launch,
    pub expected: Execution,
}

impl Trial {
    /// Whether fewer than half of its items fault.
    pub fn mostly_passes(&self) -> bool {
        2 * self.expected.faults.len() < volume(self.launch.range)
    }

    fn faults(&self) -> usize {
        self.expected.faults.len() + usize::from(self.expected.missed_barrier)
    }
}

pub struct Search<'a> {
    pub kernel: &'a Kernel,
    pub oracle: &'a Oracle,
    pub random: Random,
}

impl Search<'_> {
    /// It is empty if no launch was found that ends.
    pub fn series(&mut self, scale: Scale, turns: usize) -> Result<Vec<Trial>, Failure> {
        let Some(mut base) = self.first_trial(scale)? else { return Ok(Vec::new()) };
        let mut series = vec![base.clone()];
        let mut knobs = knobs::of(self.kernel, &base.launch, &mut self.random);
        for _ in 0..turns.min(knobs.len()) {
            let weights: Vec<_> = knobs.iter().map(|(weight, _)| *weight).zip(0..).collect();
            let (_, knob) = knobs.swap_remove(self.random.weighted(&weights));
            let (inside, beyond) = self.edge(&base, knob)?;
            let mut sides: Vec<_> = inside.iter().cloned().chain(beyond).collect();
            if self.random.percent(25) {
                sides.reverse();
            }
            series.append(&mut sides);
            if self.random.percent(EXTREMES) {
                series.extend(self.trial(knob.turned_to(knob.goal, &base.launch), steps_allowed(&base))?);
            }
            if let Some(inside) = inside.filter(|_| self.random.percent(50)) {
                base = inside;
            }
        }
        if turns > 0 && self.random.percent(40) {
            let mut moved = base;
            arguments::place_in_buffers(self.kernel, &mut moved.launch, &mut self.random);
            series.push(moved);
        }
        Ok(series)
    }

    /// Of a few launches, the one with the fewest faults.
    fn first_trial(&mut self, scale: Scale) -> Result<Option<Trial>, Failure> {
        let mut best: Option<Trial> = None;
        for _ in 0..if let Scale::Around(_) = scale { 1 } else { ATTEMPTS_AT_FIRST_LAUNCH } {
            let grid = Grid::random(self.kernel, scale, &mut self.random);
            let launch = arguments::launch(self.kernel, grid, &mut self.random);
            let max_steps = MAX_STEPS.min(MAX_STEPS_PER_ITEM * volume(grid.range) as u64);
            best = best.into_iter().chain(self.trial(launch, max_steps)?).min_by_key(Trial::faults);
            if best.as_ref().is_some_and(|best| best.faults() == 0) {
                break;
            }
        }
        Ok(best)
    }

    fn trial(&self, launch: Launch, max_steps: u64) -> Result<Option<Trial>, Failure> {
        Ok(self.oracle.run(&launch, max_steps)?.map(|expected| Trial { launch, expected }))
    }

    /// The launches on both sides of the first edge that a bisection meets, or else the one at the knob's goal.
    fn edge(&self, base: &Trial, knob: Knob) -> Result<(Option<Trial>, Option<Trial>), Failure> {
        let max_steps = steps_allowed(base);
        let mut inside = (knob.value(&base.launch), None);
        let mut beyond = (knob.goal, None);
        let mut value = knob.goal;
        let mut steps = 0;
        while value != inside.0 && steps < MAX_STEPS_IN_SEARCH.max(12 * base.expected.steps) {
            let trial = self.trial(knob.turned_to(value, &base.launch), max_steps)?;
            steps += trial.as_ref().map_or(max_steps, |trial| trial.expected.steps);
            if trial.as_ref().is_some_and(|trial| trial.faults() <= base.faults()) {
                inside = (value, trial);
            } else {
                beyond = (value, trial);
            }
            value = between(inside.0, beyond.0);
        }
        Ok((inside.1, beyond.1))
    }
}

/// For a launch that differs from this one in one knob.
fn steps_allowed(base: &Trial) -> u64 {
    MAX_STEPS.min(4 * base.expected.steps + 2000)
}

/// A value between the two, or `from` if there is none. It halves their distance in bits first, since most edges lie
/// near zero.
fn between(from: i128, to: i128) -> i128 {
    let near = from.abs().min(to.abs());
    let far = from.abs().max(to.abs());
    if from.signum() * to.signum() < 0 {
        0
    } else if far > 4 * (near + 1) {
        (from + to).signum() << ((near + 1).ilog2() + far.ilog2()).div_ceil(2)
    } else {
        from + (to - from) / 2
    }
}
