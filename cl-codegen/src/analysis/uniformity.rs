//! Finds the values and the control flow that all work-items of a group share. Those are *uniform*; other values are
//! *varying*, and other control flow is *divergent*.
//!
//! Returning and faulting do not count as divergence: a work-item that has finished still follows its group through
//! the barriers (see the pass `converge`).

use crate::SUB_GROUP_SIZE;
use crate::ir::{Axis, Binary, Jump, Kernel, Label, Operand, Query, Rvalue, Stmt, Symbols, Var, statements};
use std::collections::HashSet;

pub struct Uniformity {
    varying: Vec<bool>,
    /// Labels that only some work-items may jump to.
    divergent: HashSet<Label>,
    /// The work-items differ in this many dimensions.
    dimensions: u8,
    /// If the work-items are the lanes of one sub-group, the temporaries that hold their ids along dimension 0.
    lane_ids: Option<HashSet<Var>>,
}

/// Whether work-items may be in different places at a point of the program.
#[derive(Clone, Copy, Default)]
pub struct Control {
    pub is_divergent: bool,
}

impl Uniformity {
    pub fn of(kernel: &Kernel) -> Self {
        Self::among(kernel, 3)
    }

    /// What the work-items share that differ only in the first dimensions.
    pub fn among(kernel: &Kernel, dimensions: u8) -> Self {
        Self::analyse(kernel, dimensions, None, None)
    }

    /// Takes a variable to be varying, whatever it holds.
    pub fn with_varying(kernel: &Kernel, var: Option<Var>) -> Self {
        Self::analyse(kernel, 3, var, None)
    }

    /// What the lanes of a sub-group share, if each row of a group is known to be whole sub-groups. Here returning and
    /// faulting do count as divergence.
    pub fn in_sub_groups(kernel: &Kernel) -> Option<Self> {
        kernel.mapping.group_size.filter(|size| size[0].is_multiple_of(SUB_GROUP_SIZE))?;
        let ids = statements(&kernel.body).filter_map(|stmt| match *stmt {
            Stmt::Assign(var, Rvalue::Query(Query::Axis(Axis::GlobalId | Axis::LocalId, 0))) => Some(var),
            _ => None,
        });
        Some(Self::analyse(kernel, 1, None, Some(ids.filter(|var| !kernel.symbols[*var].mutable).collect())))
    }

    fn analyse(kernel: &Kernel, dimensions: u8, assumed: Option<Var>, lane_ids: Option<HashSet<Var>>) -> Self {
        let varying = (0..kernel.symbols.vars.len()).map(|var| Some(Var(var)) == assumed).collect();
        let mut uniformity = Self { varying, divergent: HashSet::new(), dimensions, lane_ids };
        while uniformity.propagate(&kernel.symbols, &kernel.body, Control::default()) {}
        uniformity
    }

    /// A variable that was made after the analysis counts as varying.
    pub fn varies(&self, operand: Operand) -> bool {
        operand.variable().is_some_and(|var| self.varying.get(var.0).copied().unwrap_or(true))
    }

    /// The control inside a statement's blocks, given that before it.
    pub fn inside(&self, stmt: &Stmt, before: Control) -> Control {
        match stmt {
            Stmt::If(condition, ..) => Control { is_divergent: before.is_divergent || self.varies(*condition) },
            // Those who left in one iteration are missing from the start of the next.
            Stmt::Loop(..) => self.after(stmt, before),
            _ => before,
        }
    }

    /// The control after a statement: some work-items may have jumped past what follows it.
    pub fn after(&self, stmt: &Stmt, before: Control) -> Control {
        let is_divergent_jump = |jump| self.divergent.contains(&destination(jump));
        Control { is_divergent: before.is_divergent || stmt.exits().any(is_divergent_jump) }
    }

    /// Returns whether it found anything new.
    fn propagate(&mut self, symbols: &Symbols, block: &[Stmt], mut control: Control) -> bool {
        let mut found = false;
        for stmt in block {
            let inside = self.inside(stmt, control);
            for inner in stmt.blocks() {
                found |= self.propagate(symbols, inner, inside);
            }
            if let Some(var) = stmt.target()
                && !self.varying[var.0]
                && (control.is_divergent || self.computes_varying(symbols, stmt))
            {
                self.varying[var.0] = true;
                found = true;
            }
            if let Some(label) = stmt.effects().jump.map(destination)
                && (label != Label::EXIT || self.lane_ids.is_some())
                && control.is_divergent
            {
                found |= self.divergent.insert(label);
            }
            control = self.after(stmt, control);
        }
        found
    }

    fn computes_varying(&self, symbols: &Symbols, stmt: &Stmt) -> bool {
        if self.drops_lane(stmt) {
            return false;
        }
        let effects = stmt.effects();
        let is_id = match stmt {
            Stmt::Assign(_, Rvalue::Query(Query::Axis(Axis::GlobalId | Axis::LocalId, dimension))) => {
                *dimension < self.dimensions
            }
            _ => false,
        };
        let loads_changeable = effects.loads.is_some_and(|memory| !symbols[memory].space.is_read_only());
        is_id || loads_changeable || effects.communicates || stmt.reads_any(|var| self.varying[var.0])
    }

    /// Whether the statement divides an id by a multiple of the sub-group's size.
    fn drops_lane(&self, stmt: &Stmt) -> bool {
        let Stmt::Assign(_, Rvalue::Binary(op, Operand::Var(id), by)) = *stmt else { return false };
        let divides = match (op, by.positive()) {
            (Binary::Div, Some(divisor)) => divisor % SUB_GROUP_SIZE as i128 == 0,
            (Binary::Shr, Some(bits)) => bits >= SUB_GROUP_SIZE.ilog2().into(),
            _ => false,
        };
        divides && self.lane_ids.as_ref().is_some_and(|ids| ids.contains(&id))
    }
}

fn destination(jump: Jump) -> Label {
    match jump {
        Jump::Break(label) => label,
        Jump::Fault => Label::EXIT,
    }
}
