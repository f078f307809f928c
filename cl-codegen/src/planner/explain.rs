//! Tells the user what became of each check.

use super::proof::Proof;
use crate::ir::{Kernel, Memory, Operand, Space, Stmt, statements};
use crate::message::{Site, SiteKind};
use std::collections::{BTreeMap, BTreeSet};

/// A check in a kernel's source.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Check {
    /// The source file.
    pub file: &'static str,
    /// The line in it.
    pub line: u32,
    /// The column in that line.
    pub column: u32,
    /// Whether it stands in a loop.
    pub is_in_loop: bool,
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
    /// It stays, since it tests values from a `const` table.
    DependsOnTable,
    /// It stays, since the ranges of its operands allow it to fail.
    Unproved,
}

pub fn checks(kernel: &Kernel, proof: &Proof) -> Vec<Check> {
    let mut remaining = BTreeMap::new();
    let mut in_loops = BTreeSet::new();
    let mut called_in_loops = BTreeSet::new();
    let functions = kernel.called_functions().into_iter().rev().map(|(number, function)| (Some(number), function));
    for (number, body) in [(None, kernel)].into_iter().chain(functions) {
        add_remaining(body, &mut remaining);
        let is_in_loop = number.is_some_and(|number| called_in_loops.contains(&number));
        let repeated = statements(&body.body).filter(|stmt| is_in_loop || matches!(stmt, Stmt::Loop(..)));
        for stmt in repeated.flat_map(Stmt::with_nested) {
            match stmt {
                Stmt::Fault(report) => in_loops.insert(report.site),
                Stmt::Call(call) => called_in_loops.insert(call.function),
                _ => continue,
            };
        }
    }
    let mut checks = BTreeSet::new();
    for (at, site) in kernel.sites.iter().enumerate().filter(|(_, site)| site.kind == SiteKind::Panic) {
        let outcome = match remaining.get(&at) {
            None => Outcome::ProvedAlways,
            Some(_) if !proof.can_reach(at) => Outcome::ProvedAtLaunch,
            Some(Some(Memory { space: Space::Constant(_), .. })) => Outcome::DependsOnTable,
            Some(Some(Memory { variable: Some(variable), .. })) => Outcome::DependsOnData(variable.name.into()),
            // A view keeps its data in a field that the user does not see.
            Some(Some(memory)) => Outcome::DependsOnData(memory.name.trim_end_matches(".elements").into()),
            Some(None) => Outcome::Unproved,
        };
        let Site { file, line, column, .. } = *site;
        checks.insert(Check {
            file,
            line,
            column,
            is_in_loop: in_loops.contains(&at),
            message: site.template(),
            outcome,
        });
    }
    checks.into_iter().collect()
}

/// Gives the site of each fault that is left in a body the memory that its condition comes from.
fn add_remaining<'a>(body: &'a Kernel, remaining: &mut BTreeMap<usize, Option<&'a Memory>>) {
    let origins = origins(body);
    for stmt in statements(&body.body) {
        match stmt {
            Stmt::If(Operand::Var(condition), then, _) if let Some(Stmt::Fault(report)) = then.last() => {
                remaining.insert(report.site, origins[condition.0]);
            }
            Stmt::Fault(report) => {
                remaining.entry(report.site).or_insert(None);
            }
            _ => {}
        }
    }
}

/// For each variable, a memory that its value comes from.
fn origins(kernel: &Kernel) -> Vec<Option<&Memory>> {
    let mut origins = vec![None; kernel.symbols.vars.len()];
    loop {
        let mut changed = false;
        for stmt in statements(&kernel.body) {
            let Some(var) = stmt.target().filter(|var| origins[var.0].is_none()) else { continue };
            let loaded = stmt.effects().loads.map(|memory| &kernel.symbols[memory]);
            let mut origin = loaded.filter(|memory| !matches!(memory.space, Space::Argument(_)));
            stmt.reads(|source| origin = origin.or(origins[source.0]));
            origins[var.0] = origin;
            changed |= origin.is_some();
        }
        if !changed {
            return origins;
        }
    }
}
