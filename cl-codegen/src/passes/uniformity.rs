//! Finds the values and the control flow that all work-items of a group share.
//!
//! Returning and faulting do not count as going another way: a work-item that has finished keeps its group company
//! through the barriers (see [`super::barriers`]).

use crate::ir::{Axis, Kernel, Label, Operand, Query, Rvalue, Stmt};
use std::collections::HashSet;

pub struct Uniformity {
    varying: Vec<bool>,
    /// Labels that only some work-items may jump to.
    divergent: HashSet<Label>,
    /// The work-items differ in this many dimensions.
    dimensions: u8,
    changed: bool,
}

/// Whether work-items may be in different places here.
#[derive(Clone, Default)]
pub struct Control {
    /// Inside a branch on a varying condition.
    pub branched: bool,
    /// Labels that some work-items may have jumped ahead to.
    pub awaited: Vec<Label>,
}

impl Control {
    pub fn is_divergent(&self) -> bool {
        self.branched || !self.awaited.is_empty()
    }
}

impl Uniformity {
    pub fn of(kernel: &Kernel) -> Self {
        Self::among(kernel, 3)
    }

    /// What the work-items share that differ only in the first dimensions.
    pub fn among(kernel: &Kernel, dimensions: u8) -> Self {
        let varying = vec![false; kernel.vars.len()];
        let mut uniformity = Self { varying, divergent: HashSet::new(), dimensions, changed: true };
        while std::mem::take(&mut uniformity.changed) {
            uniformity.block(kernel, &kernel.body, Control::default());
        }
        uniformity
    }

    pub fn varies(&self, operand: Operand) -> bool {
        matches!(operand, Operand::Var(var) if self.varying.get(var.0).is_none_or(|varying| *varying))
    }

    /// The labels outside a statement that it may send only some work-items to.
    pub fn escapes(&self, stmt: &Stmt) -> Vec<Label> {
        let (mut targets, mut own) = (Vec::new(), Vec::new());
        stmt.any(&mut |stmt| {
            match stmt {
                Stmt::Labelled(label, _) => own.push(*label),
                Stmt::Break(label) if self.divergent.contains(label) && !own.contains(label) => targets.push(*label),
                _ => {}
            }
            false
        });
        targets
    }

    /// The control inside a statement's blocks.
    pub fn inside(&self, stmt: &Stmt, control: &Control) -> Control {
        let mut inner = control.clone();
        match stmt {
            Stmt::If(condition, ..) => inner.branched |= self.varies(*condition),
            // Those who left in one turn are missing from the start of the next.
            Stmt::Loop(..) => inner.awaited.extend(self.escapes(stmt)),
            _ => {}
        }
        inner
    }

    fn block(&mut self, kernel: &Kernel, block: &[Stmt], mut control: Control) {
        for stmt in block {
            let inner = self.inside(stmt, &control);
            stmt.blocks().for_each(|block| self.block(kernel, block, inner.clone()));
            if let Some(var) = stmt.target()
                && (control.is_divergent() || self.computes_varying(kernel, stmt))
            {
                self.changed |= !std::mem::replace(&mut self.varying[var.0], true);
            }
            if let Stmt::Break(label) = stmt
                && *label != Label::EXIT
                && control.is_divergent()
            {
                self.changed |= self.divergent.insert(*label);
            }
            control.awaited.extend(self.escapes(stmt));
        }
    }

    fn computes_varying(&self, kernel: &Kernel, stmt: &Stmt) -> bool {
        let mut varies = match stmt {
            Stmt::Assign(_, Rvalue::Query(query)) => {
                matches!(*query, Query::Axis(Axis::GlobalId | Axis::LocalId, dimension) if dimension < self.dimensions)
            }
            Stmt::Assign(_, Rvalue::Load(address)) => !kernel[address.memory].space.is_read_only(),
            other => matches!(other, Stmt::Atomic(..) | Stmt::Shuffle(..) | Stmt::Ballot(..)),
        };
        stmt.reads(|var| varies |= self.varying[var.0]);
        varies
    }
}
