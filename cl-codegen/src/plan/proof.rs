//! Runs the range analysis for a launch, and reads off what it shows.

use super::facts::{self, Fact};
use crate::Scalar;
use crate::ir::{Block, Kernel, Rvalue, Space, Stmt, Var, for_each_stmt};
use crate::passes::interval::Interval;
use crate::passes::simplify::{self, Seen};
use std::collections::BTreeSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Property {
    /// The fault at this site cannot happen.
    Unreachable(usize),
    /// The variable's arithmetic does not wrap; or the variable tests for overflow, and is false.
    NeverOverflows(Var),
    /// The variable has 64 bits, and needs no more than 32.
    FitsInt(Var),
}

/// A kernel without what the analysis ignores, and the properties that would make it faster.
#[derive(Debug)]
pub struct Outline {
    kernel: Kernel,
    wanted: BTreeSet<Property>,
}

pub struct Proof<'a> {
    outline: &'a Outline,
    reached: BTreeSet<usize>,
    seen: Vec<Option<Seen>>,
}

impl Outline {
    pub fn of(kernel: &Kernel) -> Self {
        let mut outline = Kernel { sites: Vec::new(), ..kernel.clone() };
        strip(&mut outline.body, kernel);
        outline.vars.iter_mut().for_each(|variable| variable.name = None);
        for memory in &mut outline.memories {
            memory.name.clear();
            if let Space::Constant(values) = &mut memory.space {
                *values = Vec::new();
            }
        }
        let mut wanted = BTreeSet::new();
        for_each_stmt(&outline.body, &mut |stmt| match stmt {
            Stmt::Fault(report) => drop(wanted.insert(Property::Unreachable(report.site))),
            Stmt::Assign(var, value) => {
                let wraps =
                    matches!(value, Rvalue::Binary(op, ..) if op.is_overflow_test() || op.overflow_test().is_some());
                wanted.extend(wraps.then_some(Property::NeverOverflows(*var)));
                wanted.extend((kernel[*var].ty.size() == 8).then_some(Property::FitsInt(*var)));
            }
            _ => {}
        });
        Self { kernel: outline, wanted }
    }

    pub fn prove(&self, facts: &[Fact], bounds: &[Interval]) -> Proof<'_> {
        let mut proof = Proof { outline: self, reached: BTreeSet::new(), seen: Vec::new() };
        if self.wanted.is_empty() {
            return proof;
        }
        let (mut kernel, given) = (self.kernel.clone(), |source: &Rvalue| facts::range(facts, bounds, source));
        proof.seen = simplify::run(&mut kernel, &given);
        // The first round shows which counters do not wrap, which lets a second bound them by their starting points.
        if kernel.body.iter().any(|stmt| stmt.any(&mut |stmt| matches!(stmt, Stmt::Fault(_)))) {
            simplify::run(&mut kernel, &given);
        }
        for_each_stmt(&kernel.body, &mut |stmt| {
            if let Stmt::Fault(report) = stmt {
                proof.reached.insert(report.site);
            }
        });
        proof
    }
}

fn strip(block: &mut Block, kernel: &Kernel) {
    block.retain_mut(|stmt| {
        stmt.blocks_mut().for_each(|inner| strip(inner, kernel));
        match stmt {
            Stmt::Assign(var, _) => !kernel[*var].ty.is_float(),
            Stmt::Store(..) | Stmt::Report(_) | Stmt::Barrier(_) => false,
            _ => true,
        }
    });
}

impl Proof<'_> {
    /// Whether the property holds; `None` if it is about code that this launch does not reach.
    fn shows(&self, property: Property) -> Option<bool> {
        Some(match property {
            Property::Unreachable(site) => !self.reached.contains(&site),
            Property::NeverOverflows(var) if self.outline.kernel[var].ty == Scalar::Bool => {
                self.seen[var.0]?.range.high == 0
            }
            Property::NeverOverflows(var) => self.seen[var.0]?.exact,
            // Without its least value, no division of `int`s overflows.
            Property::FitsInt(var) => {
                let Interval { low, high } = self.seen[var.0]?.range;
                Interval::new(low - 1, high).fits(Scalar::I32)
            }
        })
    }

    pub fn can_reach(&self, site: usize) -> bool {
        self.reached.contains(&site)
    }

    pub fn allows(&self, properties: &BTreeSet<Property>) -> bool {
        properties.iter().all(|property| self.shows(*property) != Some(false))
    }

    pub fn properties(&self, for_gpu: bool) -> BTreeSet<Property> {
        let useful = |property: &Property| for_gpu || !matches!(property, Property::FitsInt(_));
        self.outline
            .wanted
            .iter()
            .copied()
            .filter(useful)
            .filter(|property| self.shows(*property) == Some(true))
            .collect()
    }
}
