//! Which checks a launch would run, and why.

use super::{Facts, Launch, RunsOver, compile_for};
use crate::{Error, Result};
use cl_codegen::{Check, Outcome};
use std::fmt;

/// What the compiler does with each check of a launch. Its `Display` lists them by source line.
#[derive(Clone, Debug)]
pub struct Explanation {
    checks: Vec<Check>,
}

impl Explanation {
    /// The file and line of each check that stays in the program.
    pub fn remaining(&self) -> impl Iterator<Item = (&str, u32)> {
        let stays = |check: &&Check| !matches!(check.outcome, Outcome::ProvedAlways | Outcome::ProvedAtLaunch);
        self.checks.iter().filter(stays).map(|check| (check.file, check.line))
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Check { file, line, message, outcome } in &self.checks {
            write!(f, "{file}:{line}: {message:?} ")?;
            match outcome {
                Outcome::ProvedAlways => writeln!(f, "is gone: it can never fail"),
                Outcome::ProvedAtLaunch => writeln!(f, "is gone: it cannot fail with these sizes and arguments"),
                Outcome::DependsOnData(memory) => writeln!(f, "stays: it tests values read from `{memory}`"),
                Outcome::Unproved => writeln!(f, "stays: the ranges of its operands allow it to fail"),
            }?;
        }
        Ok(())
    }
}

impl<I> Launch<'_, I> {
    /// Says which checks would stay in the program if this launch ran over `range`, and why. Nothing is run.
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
            return Ok(Explanation { checks: Vec::new() });
        }
        Ok(Explanation { checks: compiled.module.explain(&facts).map_err(Error::compile)? })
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
