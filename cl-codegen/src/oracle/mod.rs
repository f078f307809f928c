//! Tests the compiler without a driver.
//!
//! The oracle interprets a kernel as it was lowered, and again after each pass that changes it, for any
//! device's profile. It names the first pass after which the kernel gives another result, loses a fault, does something
//! undefined or hangs.
//!
//! Passes may reorder items, so the kernel must not have a data race, and its results must not depend on the order of
//! its atomic operations.

mod execution;
mod interpreter;
mod launch;

pub use execution::{Execution, Message};
pub use launch::{Argument, Launch};

use crate::definition::Inlining;
use crate::ir::{Kernel, Phase, Query, Rvalue, Stmt, statements};
use crate::lower::lower;
use crate::module::with_deep_stack;
use crate::pipeline::PIPELINE;
use crate::{CompileError, DeviceProfile, KernelDef, Module, Plan, print};
pub(crate) use interpreter::{Stop, interpret};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::collections::BTreeSet;
use std::fmt;
use std::hash::BuildHasher;
use std::sync::Arc;

/// A launch that takes more statements than this as it was lowered is not checked.
pub const MAX_STEPS: u64 = 20_000_000;

/// The name of each step of the pipeline, in order. A pass that a stage runs twice is there twice.
pub fn steps() -> Vec<String> {
    PIPELINE.iter().flat_map(|stage| stage.passes.iter().map(|pass| stage.step(pass))).collect()
}

/// A fault of the compiler.
#[derive(Debug)]
pub struct Finding {
    /// The step of the pipeline, such as `specialise/narrow`.
    pub pass: String,
    /// What went wrong after it.
    pub problem: String,
    /// The IR before and after it.
    pub listing: String,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "after `{}`, the kernel {}\n{}", self.pass, self.problem, self.listing)
    }
}

/// Why a kernel did not pass.
#[derive(Debug)]
pub enum Failure {
    /// It does not compile. The verifier's complaints come this way too, and name their pass.
    Refused(CompileError),
    /// A pass changed what it does.
    Miscompiled(Finding),
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(error) => error.fmt(f),
            Self::Miscompiled(finding) => finding.fmt(f),
        }
    }
}

impl std::error::Error for Failure {}

impl From<CompileError> for Failure {
    fn from(error: CompileError) -> Self {
        Self::Refused(error)
    }
}

/// One kernel under test. Like the runtime, it reuses its plans from one launch to the next.
pub struct Oracle {
    module: Module,
    /// The lowered kernel, and then the steps that all programs share.
    portable: Vec<Snapshot>,
    /// The further steps, by profile and plan.
    programs: FxHashMap<(DeviceProfile, usize), Arc<[Snapshot]>>,
}

/// A kernel after a step that changed it.
struct Snapshot {
    step: String,
    kernel: Kernel,
    /// Kernels with equal fingerprints do the same.
    fingerprint: u64,
    asks_about_device: bool,
}

impl Snapshot {
    fn record(snapshots: &mut Vec<Self>, step: &str, kernel: &Kernel) {
        let is_converged = kernel.phase >= Phase::Converged && kernel.has_barrier();
        let has_excess_items = kernel.phase >= Phase::Mapped && !kernel.grouped;
        let bodies: Vec<_> = kernel.bodies().map(|it| &it.body).collect();
        let fingerprint =
            FxBuildHasher.hash_one((&bodies, kernel.mapping, kernel.vector_width, is_converged, has_excess_items));
        if snapshots.last().is_none_or(|last| last.fingerprint != fingerprint) {
            let asks = |stmt: &Stmt| matches!(stmt, Stmt::Assign(_, Rvalue::Query(Query::Has(_))));
            let asks_about_device = bodies.into_iter().any(|body| statements(body).any(asks));
            snapshots.push(Self { step: step.into(), kernel: kernel.clone(), fingerprint, asks_about_device });
        }
    }
}

impl Oracle {
    /// Compiles a kernel. Real functions are compared with the usual inlining.
    pub fn new(definition: &KernelDef) -> Result<Self, CompileError> {
        let mut portable = Vec::new();
        if definition.inlining != Inlining::default() {
            let as_usual = KernelDef { inlining: Inlining::default(), ..definition.clone() };
            let inlined = with_deep_stack(|| Ok(lower(&as_usual)?.kernel))?;
            Snapshot::record(&mut portable, "lower with inlining", &inlined);
        }
        let mut observer = |step: &str, kernel: &Kernel| Snapshot::record(&mut portable, step, kernel);
        let module = with_deep_stack(|| Module::compile_observed(definition, &mut observer))?;
        Ok(Self::of_module(module, portable))
    }

    fn of_module(module: Module, portable: Vec<Snapshot>) -> Self {
        Self { module, portable, programs: FxHashMap::default() }
    }

    /// The compiled kernel.
    pub fn module(&self) -> &Module {
        &self.module
    }

    /// Checks a launch after every pass, for each profile. Gives what the launch does, or `None` if that takes more
    /// than [`MAX_STEPS`].
    pub fn check(&mut self, launch: &Launch, profiles: &[DeviceProfile]) -> Result<Option<Execution>, Failure> {
        let Some(expected) = self.run(launch, MAX_STEPS)? else { return Ok(None) };
        self.check_each_pass(launch, profiles, &expected)?;
        Ok(Some(expected))
    }

    /// What a launch does before any pass, or `None` if that takes more than `max_steps`.
    pub fn run(&self, launch: &Launch, max_steps: u64) -> Result<Option<Execution>, Failure> {
        let lowered = &self.portable[0];
        match interpret(&lowered.kernel, launch, false, max_steps) {
            Ok(execution) => Ok(Some(execution)),
            Err(Stop::TooLong) => Ok(None),
            Err(Stop::Undefined(problem)) => Err(finding(None, lowered, problem)),
        }
    }

    /// Checks that a launch does what [`run`](Self::run) gave after every pass, for each profile.
    pub fn check_each_pass(
        &mut self,
        launch: &Launch,
        profiles: &[DeviceProfile],
        expected: &Execution,
    ) -> Result<(), Failure> {
        let mut seen = FxHashSet::from_iter([(self.portable[0].fingerprint, false)]);
        for profile in profiles {
            let plan = self.module.plan(profile, launch)?;
            let tailored = self.steps_for(profile, &plan)?;
            let max_steps = expected.steps_allowed_after_passes(profile);
            let mut previous = None;
            for snapshot in self.portable.iter().chain(&tailored[..]) {
                let has_ptx = profile.capabilities.inline_ptx && snapshot.asks_about_device;
                if seen.insert((snapshot.fingerprint, has_ptx))
                    && let Err(problem) = compare(&snapshot.kernel, launch, has_ptx, expected, max_steps)
                {
                    return Err(finding(previous, snapshot, problem));
                }
                previous = Some(snapshot);
            }
        }
        Ok(())
    }

    /// Does the same after the last pass alone, which is many times faster. It too names the guilty pass.
    pub fn check_last_pass(
        &mut self,
        launch: &Launch,
        profiles: &[DeviceProfile],
        expected: &Execution,
    ) -> Result<(), Failure> {
        let mut seen = FxHashSet::default();
        for profile in profiles {
            let plan = self.module.plan(profile, launch)?;
            let tailored = self.steps_for(profile, &plan)?;
            let max_steps = expected.steps_allowed_after_passes(profile);
            if let Some(last) = tailored.last()
                && seen.insert(last.fingerprint)
                && compare(&last.kernel, launch, false, expected, max_steps).is_err()
            {
                return self.check_each_pass(launch, std::slice::from_ref(profile), expected);
            }
        }
        Ok(())
    }

    /// The steps of the pipeline that have changed the kernel, in any of its programs so far.
    pub fn steps_with_effect(&self) -> BTreeSet<&str> {
        let mut steps = BTreeSet::new();
        for tailored in self.programs.values() {
            let snapshots = || self.portable.iter().chain(&tailored[..]);
            for (before, after) in snapshots().zip(snapshots().skip(1)) {
                let shape = |kernel: &Kernel| (kernel.mapping, kernel.vector_width);
                if before.kernel.body != after.kernel.body || shape(&before.kernel) != shape(&after.kernel) {
                    steps.insert(after.step.as_str());
                }
            }
        }
        steps
    }

    fn steps_for(&mut self, profile: &DeviceProfile, plan: &Plan) -> Result<Arc<[Snapshot]>, CompileError> {
        let key = (profile.clone(), plan.number);
        if let Some(steps) = self.programs.get(&key) {
            return Ok(Arc::clone(steps));
        }
        let mut steps = Vec::new();
        let mut observer = |step: &str, kernel: &Kernel| Snapshot::record(&mut steps, step, kernel);
        with_deep_stack(|| self.module.program_observed(profile, plan, &mut observer))?;
        Ok(Arc::clone(self.programs.entry(key).or_insert(steps.into())))
    }
}

/// An `Err` says how the kernel departs from what is expected.
fn compare(
    kernel: &Kernel,
    launch: &Launch,
    has_ptx: bool,
    expected: &Execution,
    max_steps: u64,
) -> Result<(), String> {
    match interpret(kernel, launch, has_ptx, max_steps) {
        Ok(found) => found.difference_from(expected).map_or(Ok(()), Err),
        Err(Stop::TooLong) => Err(format!("hangs: it took {} steps, and now more than {max_steps}", expected.steps)),
        Err(Stop::Undefined(problem)) => Err(problem),
    }
}

fn finding(before: Option<&Snapshot>, after: &Snapshot, problem: String) -> Failure {
    let show = |snapshot: &Snapshot| format!("// After {}:\n{}", snapshot.step, print::kernel(&snapshot.kernel));
    let listing = before.into_iter().chain([after]).map(show).collect();
    Failure::Miscompiled(Finding { pass: after.step.clone(), problem, listing })
}

#[cfg(test)]
mod tests;
