//! Tells the user what became of each check.

use super::proof::Proof;
use crate::ir::{Kernel, Meeting, Operand, Space, Stmt, for_each_stmt};
use std::collections::{BTreeMap, BTreeSet};

/// A check in a kernel's source.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Check {
    /// The source file.
    pub file: &'static str,
    /// The line in it.
    pub line: u32,
    /// The panic's message, with `_` for each value.
    pub message: String,
    /// What became of it.
    pub outcome: Outcome,
}

/// What became of a check.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// It cannot fail in any launch.
    ProvedAlways,
    /// It cannot fail in this launch.
    ProvedAtLaunch,
    /// It stays, since it tests values from the memory of this name.
    DependsOnData(String),
    /// It stays, since the ranges of its operands allow it to fail.
    Unproved,
}

pub fn checks(kernel: &Kernel, proof: &Proof) -> Vec<Check> {
    let origins = origins(kernel);
    let (mut conditions, mut barriers) = (BTreeMap::new(), BTreeSet::new());
    for_each_stmt(&kernel.body, &mut |stmt| match stmt {
        Stmt::Fault(report) => drop(conditions.entry(report.site).or_insert(None)),
        Stmt::Barrier(
            Meeting::Barrier(site) | Meeting::Collective(site) | Meeting::Shuffle(site) | Meeting::Warp(site),
        ) => _ = barriers.insert(*site),
        Stmt::If(Operand::Var(condition), then, _) if let Some(Stmt::Fault(report)) = then.last() => {
            conditions.insert(report.site, Some(*condition));
        }
        _ => {}
    });
    let faults = kernel.sites.iter().enumerate().filter(|(at, site)| site.stream.is_none() && !barriers.contains(at));
    let checks = faults.map(|(at, site)| {
        let outcome = match conditions.get(&at) {
            None => Outcome::ProvedAlways,
            Some(_) if !proof.can_reach(at) => Outcome::ProvedAtLaunch,
            Some(condition) => match condition.and_then(|condition| origins[condition.0]) {
                Some(memory) => Outcome::DependsOnData(memory.into()),
                None => Outcome::Unproved,
            },
        };
        Check { file: site.file, line: site.line, message: site.template(), outcome }
    });
    checks.collect::<BTreeSet<_>>().into_iter().collect()
}

/// For each variable, a memory that its value comes from.
fn origins(kernel: &Kernel) -> Vec<Option<&str>> {
    let (mut origins, mut changed) = (vec![None; kernel.vars.len()], true);
    while std::mem::take(&mut changed) {
        for_each_stmt(&kernel.body, &mut |stmt| {
            let Some(var) = stmt.target().filter(|var| origins[var.0].is_none()) else { return };
            let memory = stmt.address().map(|address| &kernel[address.memory]);
            let mut origin =
                memory.filter(|memory| !matches!(memory.space, Space::Argument(_))).map(|memory| &memory.name[..]);
            stmt.reads(|source| origin = origin.or(origins[source.0]));
            (origins[var.0], changed) = (origin, changed || origin.is_some());
        });
    }
    origins
}
