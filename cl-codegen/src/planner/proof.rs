//! Runs the range analysis for some launches, and reads off what it shows.
//!
//! The analysis runs on a copy of the whole kernel, with nothing left out. It computes in 128 bits, so nothing in it
//! wraps.

use super::facts::{self, Fact};
use crate::Scalar;
use crate::analysis::interval::Interval;
use crate::ir::{Binary, Kernel, Query, Rvalue, Stmt, statements};
use crate::passes::optimise::simplify::{self, Findings, Given, Premises, Seen};
use crate::plan::Property;
use std::collections::BTreeSet;

#[derive(Debug)]
pub struct Prover {
    /// The properties that would make the kernel faster.
    wanted: BTreeSet<Property>,
}

pub struct Proof<'a> {
    kernel: &'a Kernel,
    wanted: &'a BTreeSet<Property>,
    /// The sites of the faults that may happen.
    reachable: BTreeSet<usize>,
    seen: Vec<Option<Seen>>,
}

impl Prover {
    pub fn new(kernel: &Kernel) -> Self {
        let mut wanted: BTreeSet<_> = kernel.bodies().flat_map(fault_sites).map(Property::Unreachable).collect();
        for stmt in statements(&kernel.body) {
            let Stmt::Assign(var, value) = stmt else { continue };
            let ty = kernel.symbols[*var].ty;
            if ty.is_float() {
                continue;
            }
            if matches!(value, Rvalue::Binary(op, ..) if op.wraps() || op.is_overflow_test()) {
                wanted.insert(Property::NeverOverflows(*var));
            }
            if matches!(value, Rvalue::Binary(Binary::Rem, _, divisor) if divisor.variable().is_some()) {
                wanted.insert(Property::WrapsOnce(*var));
            }
            if ty.size() == 8 {
                wanted.insert(Property::FitsInt(*var));
            }
        }
        Self { wanted }
    }

    /// For the launches in which each fact lies within its bounds.
    pub fn prove<'a>(&'a self, kernel: &'a Kernel, facts: &[Fact], bounds: &[Interval]) -> Proof<'a> {
        let mut reachable = BTreeSet::new();
        let Findings { seen, calls } = analyse(kernel, &|source| facts::range(facts, bounds, source), &mut reachable);

        // Each function is analysed once, after all its callers, for all that they may pass.
        let mut arguments = vec![None; kernel.functions.len()];
        include(&mut arguments, calls);
        for (number, function) in kernel.functions.iter().enumerate().rev() {
            let Some(ranges) = arguments[number].take() else { continue };
            let given = |source: &Rvalue| match *source {
                Rvalue::Query(Query::Parameter(parameter, _)) => Some(ranges[parameter]),
                _ => None,
            };
            include(&mut arguments, analyse(function, &given, &mut reachable).calls);
        }
        Proof { kernel, wanted: &self.wanted, reachable, seen }
    }
}

/// Adds the sites of the faults that may happen in one body to `reachable`.
fn analyse(body: &Kernel, given: Given, reachable: &mut BTreeSet<usize>) -> Findings {
    let mut premises = Premises { given, seen: &[] };
    // A round forgets what a loop assigns, so a first one must find the bounds of such variables.
    let bounds = if body.has_loop() { simplify::run_as_proof(&mut body.clone(), premises).seen } else { Vec::new() };
    premises.seen = &bounds;
    let mut copy = body.clone();
    let mut findings = simplify::run_as_proof(&mut copy, premises);
    // That round shows which counters do not wrap, which lets another bound them by their starting points.
    if fault_sites(&copy).next().is_some() || !findings.calls.is_empty() {
        findings.calls = simplify::run_as_proof(&mut copy, premises).calls;
    }
    reachable.extend(fault_sites(&copy));
    findings
}

/// Widens the ranges of each function's arguments to hold those of these calls.
fn include(arguments: &mut [Option<Vec<Interval>>], calls: Vec<(usize, Vec<Interval>)>) {
    for (function, passed) in calls {
        let ranges = arguments[function].get_or_insert_with(|| passed.clone());
        ranges.iter_mut().zip(passed).for_each(|(range, passed)| *range = range.union(passed));
    }
}

fn fault_sites(kernel: &Kernel) -> impl Iterator<Item = usize> {
    statements(&kernel.body).filter_map(|stmt| if let Stmt::Fault(report) = stmt { Some(report.site) } else { None })
}

impl Proof<'_> {
    /// Whether the property holds; `None` if it is about code that these launches do not reach.
    fn shows(&self, property: Property) -> Option<bool> {
        Some(match property {
            Property::Unreachable(site) => !self.can_reach(site),
            Property::NeverOverflows(var) if self.kernel.symbols[var].ty == Scalar::Bool => {
                self.seen[var.0]?.range.high == 0
            }
            Property::NeverOverflows(var) => self.seen[var.0]?.is_exact,
            Property::WrapsOnce(var) => self.seen[var.0]?.wraps_once,
            // Without its least value, no division of `i32`s overflows.
            Property::FitsInt(var) => {
                let Interval { low, high } = self.seen[var.0]?.range;
                Interval::new(low - 1, high).fits(Scalar::I32)
            }
        })
    }

    pub fn can_reach(&self, site: usize) -> bool {
        self.reachable.contains(&site)
    }

    pub fn allows(&self, properties: &BTreeSet<Property>) -> bool {
        properties.iter().all(|property| self.shows(*property) != Some(false))
    }

    /// All that it shows. `narrows` says whether the device gains by indices of 32 bits.
    pub fn properties(&self, narrows: bool) -> BTreeSet<Property> {
        let useful = self.wanted.iter().filter(|property| narrows || !matches!(property, Property::FitsInt(_)));
        useful.copied().filter(|property| self.shows(*property) == Some(true)).collect()
    }
}
