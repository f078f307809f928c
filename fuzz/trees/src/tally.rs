//! Counts of what was checked, which show whether the generator reaches what it should.

use crate::launches::{Trial, volume};
use cl_codegen::oracle;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

/// The least threshold of any real tuning.
const LARGE_LAUNCH: usize = 2000;

#[derive(Default, Serialize, Deserialize)]
pub struct Tally {
    /// Those that did not fail.
    pub kernels: usize,
    /// Those of them that were not run, because they use a feature that the device lacks.
    unsuited: usize,
    /// Those that were built for some launch. The other launches reused one.
    pub programs: usize,
    launches: usize,
    launches_with_faults: usize,
    /// Those in which at least half of the items fault.
    launches_of_faults: usize,
    large_launches: usize,
    /// For each step of the pipeline, the kernels that it changed.
    pub changes: BTreeMap<String, usize>,
}

impl Tally {
    pub fn of_unsuited_kernel() -> Self {
        Self { unsuited: 1, ..Self::default() }
    }

    pub fn count(&mut self, trial: &Trial) {
        self.launches += 1;
        self.launches_with_faults += usize::from(trial.expected.has_fault());
        self.launches_of_faults += usize::from(!trial.mostly_passes());
        self.large_launches += usize::from(volume(trial.launch.range) >= LARGE_LAUNCH);
    }

    pub fn add(&mut self, other: Self) {
        self.kernels += other.kernels;
        self.unsuited += other.unsuited;
        self.programs += other.programs;
        self.launches += other.launches;
        self.launches_with_faults += other.launches_with_faults;
        self.launches_of_faults += other.launches_of_faults;
        self.large_launches += other.large_launches;
        for (step, kernels) in other.changes {
            *self.changes.entry(step).or_default() += kernels;
        }
    }

    /// The passes that changed no kernel, in any stage.
    pub fn idle_passes(&self) -> BTreeSet<String> {
        let mut idle: BTreeSet<_> = oracle::steps().iter().map(|step| pass_of(step).to_owned()).collect();
        for step in self.changes.keys() {
            idle.remove(pass_of(step));
        }
        idle
    }
}

fn pass_of(step: &str) -> &str {
    step.rsplit_once('/').map_or(step, |(_stage, pass)| pass)
}

fn distinct_steps() -> Vec<String> {
    let mut steps = Vec::new();
    for step in oracle::steps() {
        if !steps.contains(&step) {
            steps.push(step);
        }
    }
    steps
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { programs, launches, launches_with_faults, launches_of_faults, large_launches, changes, .. } = self;
        if !changes.is_empty() {
            writeln!(f, "Kernels that each pass changed:")?;
            for step in distinct_steps() {
                writeln!(f, "{:>9}  {step}", changes.get(&step).unwrap_or(&0))?;
            }
        }
        if self.unsuited > 0 {
            writeln!(f, "{} kernels were not run, because they use a feature that the device lacks.", self.unsuited)?;
        }
        let agreed = self.kernels - self.unsuited;
        writeln!(f, "{agreed} kernels agreed, in {programs} programs and {launches} launches.")?;
        write!(f, "{launches_with_faults} launches had a fault, {launches_of_faults} of them in most items. ")?;
        writeln!(f, "{large_launches} were at the thresholds of a real tuning.")
    }
}
