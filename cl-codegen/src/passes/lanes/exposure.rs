//! Finds the variables that a run may read before it has assigned them.

use crate::ir::{Kernel, Label, Stmt, Var};
use std::collections::{BTreeSet, HashMap, HashSet};

pub fn exposed(kernel: &Kernel, run: &[Stmt]) -> BTreeSet<Var> {
    let mut flow = Flow { kernel, defined: HashSet::new(), at_labels: HashMap::new(), exposed: BTreeSet::new() };
    flow.block(run, BTreeSet::new());
    flow.exposed
}

/// The mutable variables that every path to a point has assigned; `None` if no path leads there.
type Assigned = Option<BTreeSet<Var>>;

struct Flow<'a> {
    kernel: &'a Kernel,
    /// The other variables, whose one assignment comes before each use.
    defined: HashSet<Var>,
    at_labels: HashMap<Label, BTreeSet<Var>>,
    exposed: BTreeSet<Var>,
}

impl Flow<'_> {
    fn block(&mut self, block: &[Stmt], assigned: BTreeSet<Var>) -> Assigned {
        block.iter().try_fold(assigned, |assigned, stmt| self.stmt(stmt, assigned))
    }

    fn stmt(&mut self, stmt: &Stmt, mut assigned: BTreeSet<Var>) -> Assigned {
        stmt.reads(|var| {
            if !assigned.contains(&var) && !self.defined.contains(&var) {
                self.exposed.insert(var);
            }
        });
        match stmt.target() {
            Some(var) if self.kernel[var].mutable => _ = assigned.insert(var),
            other => self.defined.extend(other),
        }
        match stmt {
            Stmt::If(_, then, otherwise) => meet(self.block(then, assigned.clone()), self.block(otherwise, assigned)),
            Stmt::Labelled(label, body) => meet(self.block(body, assigned), self.at_labels.remove(label)),
            Stmt::Loop(body, _) => self.block(body, assigned).and(None),
            Stmt::Break(label) => {
                let all = meet(self.at_labels.remove(label), Some(assigned))?;
                self.at_labels.insert(*label, all);
                None
            }
            _ => Some(assigned),
        }
    }
}

fn meet(a: Assigned, b: Assigned) -> Assigned {
    match (a, b) {
        (Some(a), Some(b)) => Some(&a & &b),
        (a, b) => a.or(b),
    }
}
