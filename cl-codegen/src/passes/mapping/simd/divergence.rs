//! Finds what differs between the lanes of a vector, and where lanes must wait for each other.
//!
//! Lanes that take a branch, or stay in a loop, run while the others wait at a *join*: the start of the `else`, or the
//! end of the `if` or of a label. A variable is *uniform* if all lanes that still need it hold the same value. So the
//! counter of a loop stays uniform even if lanes leave at different times, unless it is read behind the loop.

use crate::analysis::live_at_joins::Live;
use crate::ir::{Axis, Jump, Kernel, Label, Operand, Query, Rvalue, Stmt, StmtId, Symbols, Var, diverges};
use fixedbitset::FixedBitSet;
use std::collections::HashSet;

pub struct Divergence {
    varying: FixedBitSet,
    /// The assignments to a variable whose old value a waiting lane needs.
    blends: HashSet<StmtId>,
    /// The labels that lanes may reach at different times.
    joins: HashSet<Label>,
}

impl Divergence {
    pub fn of(kernel: &Kernel) -> Self {
        let live = Live::of(kernel);
        let varying = FixedBitSet::with_capacity(kernel.symbols.vars.len());
        let found = Self { varying, blends: HashSet::new(), joins: HashSet::new() };
        let mut search = Search { symbols: &kernel.symbols, live: &live, open: Vec::new(), found, has_grown: true };
        while std::mem::take(&mut search.has_grown) {
            search.block(&kernel.body);
        }
        search.found
    }

    pub fn varies(&self, operand: Operand) -> bool {
        operand.variable().is_some_and(|var| self.varying.contains(var.0))
    }

    pub fn blends(&self, stmt: &Stmt) -> bool {
        self.blends.contains(&std::ptr::from_ref(stmt))
    }

    pub fn is_join(&self, label: Label) -> bool {
        self.joins.contains(&label)
    }

    /// Whether fewer lanes may be active after the statement than before it.
    pub fn loses_lanes(&self, stmt: &Stmt) -> bool {
        stmt.exits().any(|jump| matches!(jump, Jump::Break(label) if self.is_join(label)))
    }
}

/// A label, or a side of a branch on a varying condition, around the statement at hand.
struct Region<'a> {
    label: Option<Label>,
    /// What is live at its join.
    live: &'a FixedBitSet,
    has_waiting_lanes: bool,
}

struct Search<'a> {
    symbols: &'a Symbols,
    live: &'a Live,
    open: Vec<Region<'a>>,
    found: Divergence,
    has_grown: bool,
}

impl<'a> Search<'a> {
    fn block(&mut self, block: &[Stmt]) {
        for stmt in block {
            match stmt {
                Stmt::If(condition, then, otherwise) if self.found.varies(*condition) => {
                    let live = self.live;
                    self.inside(Region { label: None, live: live.before_else(stmt), has_waiting_lanes: true }, then);
                    let has_waiting_lanes = !diverges(then);
                    self.inside(Region { label: None, live: live.after(stmt), has_waiting_lanes }, otherwise);
                }
                Stmt::If(..) => stmt.blocks().for_each(|side| self.block(side)),
                Stmt::Labelled(label, body) => {
                    let live = self.live.after(stmt);
                    self.inside(Region { label: Some(*label), live, has_waiting_lanes: false }, body);
                }
                Stmt::Loop(body, _) => {
                    // Those that left in one iteration wait from the start of the next.
                    for jump in stmt.exits() {
                        if let Jump::Break(label) = jump {
                            self.wait_at(label);
                        }
                    }
                    self.block(body);
                }
                Stmt::Break(label) => self.leave(*label),
                _ => stmt.target().into_iter().for_each(|var| self.assign(var, stmt)),
            }
        }
    }

    fn inside(&mut self, region: Region<'a>, block: &[Stmt]) {
        self.open.push(region);
        self.block(block);
        self.open.pop();
    }

    /// A break that would pass a join must wait for the lanes there, which makes its own label a join.
    fn leave(&mut self, label: Label) {
        let mut passed = self.open.iter().rev().take_while(|region| region.label != Some(label));
        if passed.any(|region| region.label.is_none_or(|label| self.found.is_join(label))) {
            self.has_grown |= self.found.joins.insert(label);
            self.wait_at(label);
        }
    }

    fn wait_at(&mut self, label: Label) {
        if let Some(region) = self.open.iter_mut().rfind(|region| region.label == Some(label)) {
            region.has_waiting_lanes |= self.found.is_join(label);
        }
    }

    fn assign(&mut self, var: Var, stmt: &Stmt) {
        let blends = self.open.iter().any(|region| region.has_waiting_lanes && region.live.contains(var.0));
        if blends {
            self.found.blends.insert(stmt);
        }
        let is_id = matches!(stmt, Stmt::Assign(_, Rvalue::Query(Query::Axis(Axis::GlobalId | Axis::LocalId, 0))));
        let loads_changeable = stmt.effects().loads.is_some_and(|memory| !self.symbols[memory].space.is_read_only());
        if blends || is_id || loads_changeable || stmt.reads_any(|source| self.found.varies(source.into())) {
            self.has_grown |= !self.found.varying.put(var.0);
        }
    }
}
