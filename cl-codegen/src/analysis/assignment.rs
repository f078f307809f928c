//! Finds the variables that a block may read before it has assigned them.

use crate::ir::{Jump, Label, Stmt, Symbols, Var};
use fixedbitset::FixedBitSet;
use std::collections::{BTreeSet, HashMap};

/// The variables for which some path through the block comes to a read without having passed an assignment.
pub fn read_before_assignment(symbols: &Symbols, block: &[Stmt]) -> BTreeSet<Var> {
    let mut flow = Flow::default();
    flow.block(block, FixedBitSet::with_capacity(symbols.vars.len()));
    flow.found
}

/// The variables that every path to a point has assigned; `None` if no path leads there.
type Assigned = Option<FixedBitSet>;

#[derive(Default)]
struct Flow {
    at_labels: HashMap<Label, FixedBitSet>,
    found: BTreeSet<Var>,
}

impl Flow {
    fn block(&mut self, block: &[Stmt], mut assigned: FixedBitSet) -> Assigned {
        for stmt in block {
            assigned = self.stmt(stmt, assigned)?;
        }
        Some(assigned)
    }

    fn stmt(&mut self, stmt: &Stmt, mut assigned: FixedBitSet) -> Assigned {
        stmt.reads(|var| {
            if !assigned.contains(var.0) {
                self.found.insert(var);
            }
        });
        let effects = stmt.effects();
        if let Some(var) = effects.assigns {
            assigned.insert(var.0);
        }
        match (stmt, effects.jump) {
            (Stmt::If(_, then, otherwise), _) => {
                let after_then = self.block(then, assigned.clone());
                let after_otherwise = self.block(otherwise, assigned);
                meet(after_then, after_otherwise)
            }
            (Stmt::Labelled(label, body), _) => {
                let at_end = self.block(body, assigned);
                meet(at_end, self.at_labels.remove(label))
            }
            // Later iterations start with more assigned than the first, so they show nothing new.
            (Stmt::Loop(body, _), _) => {
                self.block(body, assigned);
                None
            }
            (_, Some(Jump::Break(label))) => {
                if let Some(earlier) = self.at_labels.get(&label) {
                    assigned.intersect_with(earlier);
                }
                self.at_labels.insert(label, assigned);
                None
            }
            (_, Some(Jump::Fault)) => None,
            (_, None) => Some(assigned),
        }
    }
}

fn meet(a: Assigned, b: Assigned) -> Assigned {
    match (a, b) {
        (Some(mut a), Some(b)) => {
            a.intersect_with(&b);
            Some(a)
        }
        (a, b) => a.or(b),
    }
}
