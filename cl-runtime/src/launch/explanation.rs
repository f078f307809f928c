//! What would cost a launch time, and why.

use super::{Facts, Launch, RunsOver, compile_for};
use crate::{Error, Result};
use cl_codegen::{Check, Costs, Declaration, Obstacle, Outcome};
use std::fmt;

/// What the compiler could not take out of a launch. Its `Display` starts with what costs the most time.
#[derive(Clone, Debug)]
pub struct Explanation {
    checks: Vec<Check>,
    costs: Costs,
}

impl Explanation {
    /// The file and line of each check that stays in the program.
    pub fn remaining(&self) -> impl Iterator<Item = (&str, u32)> {
        self.checks.iter().filter(|check| stays(check)).map(|check| (check.file, check.line))
    }

    fn write_checks(&self, f: &mut fmt::Formatter<'_>, in_loops: bool) -> fmt::Result {
        let place = if in_loops { " in a loop" } else { "" };
        for check in self.checks.iter().filter(|check| stays(check) && check.is_in_loop == in_loops) {
            let Check { file, line, column, message, outcome, .. } = check;
            write!(f, "{file}:{line}:{column}: {message:?} stays{place}: ")?;
            match outcome {
                Outcome::DependsOnData(memory) => writeln!(f, "it tests values read from `{memory}`")?,
                Outcome::DependsOnTable => writeln!(f, "it tests values read from a constant array")?,
                _ => writeln!(f, "the ranges of its operands allow it to fail")?,
            }
        }
        Ok(())
    }
}

fn stays(check: &Check) -> bool {
    !matches!(check.outcome, Outcome::ProvedAlways | Outcome::ProvedAtLaunch)
}

fn describe(obstacle: Obstacle) -> &'static str {
    match obstacle {
        Obstacle::SmallLaunch => "the range is too small, or too short along dimension 0",
        Obstacle::Reducer => "the kernel has a `Reducer`",
        Obstacle::Printing => "the kernel prints",
        Obstacle::Length => "the kernel is too long",
        Obstacle::Arrays => "the kernel's arrays are too large",
        Obstacle::Waiting => "an item may wait for another",
        Obstacle::Cost => "neighbouring items take different ways or use distant memory, so they would be slower",
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_checks(f, true)?;
        let computed = "stays in memory: it has an index that is not a constant";
        for Declaration { file, line, column, name } in &self.costs.arrays_in_memory {
            writeln!(f, "{file}:{line}:{column}: on a GPU, the array `{name}` {computed}")?;
        }
        let Declaration { file, line, column, name } = self.costs.kernel;
        if self.costs.has_temporary_in_memory {
            writeln!(f, "{file}:{line}:{column}: on a GPU, a temporary array of `{name}` {computed}")?;
        }
        if let Some(obstacle) = self.costs.obstacle_to_vectors.map(describe) {
            writeln!(f, "{file}:{line}:{column}: on PoCL, the items of `{name}` do not become vectors: {obstacle}")?;
        }
        self.write_checks(f, false)?;
        let count = |outcome: Outcome| self.checks.iter().filter(|check| check.outcome == outcome).count();
        let (always, at_launch) = (count(Outcome::ProvedAlways), count(Outcome::ProvedAtLaunch));
        writeln!(f, "Checks that are gone: {always} for every launch, and {at_launch} for these sizes and arguments")
    }
}

impl<I> Launch<'_, I> {
    /// Says what would cost time if this launch ran over `range`, such as the checks that stay, and why. Nothing is run.
    ///
    /// ```
    /// # use cl_runtime::prelude::*;
    /// #[kernel]
    /// fn gather(it: Item, from: &[u32], values: &[f32], out: &mut [f32]) {
    ///     let i = it.global_id(0);
    ///     out[i] = values[from[i] as usize];
    /// }
    ///
    /// let queue = Queue::new()?;
    /// let (from, values, mut out) = (queue.zeroed(100)?, queue.zeroed(10)?, queue.zeroed(100)?);
    /// let explanation = gather(&from, &values, &mut out).explain(100)?;
    /// assert_eq!(explanation.remaining().count(), 1);
    /// assert!(explanation.to_string().contains("stays: it tests values read from `from`"));
    /// # Ok::<(), cl_runtime::Error>(())
    /// ```
    pub fn explain<R>(&self, range: R) -> Result<Explanation>
    where
        I: RunsOver<R>,
    {
        let grid = I::grid(range);
        let compiled = compile_for(self.define, &grid, &self.arguments)?;
        grid.check_whole_groups()?;
        let facts = Facts { module: &compiled.module, grid: &grid, arguments: &self.arguments };
        if grid.items() == 0 {
            return Ok(Explanation { checks: Vec::new(), costs: Costs::default() });
        }
        let checks = compiled.module.explain(&facts).map_err(Error::compile)?;
        Ok(Explanation { checks, costs: compiled.module.costs(&facts).map_err(Error::compile)? })
    }

    /// The OpenCL C that this launch would get on a device with the profile.
    #[cfg(feature = "__oracle")]
    #[doc(hidden)]
    pub fn source_for<R>(&self, range: R, profile: &cl_codegen::DeviceProfile) -> Result<String>
    where
        I: RunsOver<R>,
    {
        let grid = I::grid(range);
        let compiled = compile_for(self.define, &grid, &self.arguments)?;
        let facts = Facts { module: &compiled.module, grid: &grid, arguments: &self.arguments };
        let program =
            compiled.module.plan(profile, &facts).and_then(|plan| compiled.module.program_for(profile, &plan));
        Ok(program.map_err(Error::compile)?.source)
    }
}
