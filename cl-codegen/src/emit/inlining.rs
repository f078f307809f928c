//! Decides which temporaries are written where they are used, so that the C has expressions and not a line for each
//! operation.

use crate::analysis::uses::Uses;
use crate::analysis::vectors::Vectors;
use crate::ir::{Axis, Kernel, Query, Rvalue, Stmt, Var};
use std::collections::HashMap;

/// The most operations in one expression.
const MAX_OPERATIONS: usize = 12;

pub struct Inlined<'a> {
    values: Vec<Option<&'a Rvalue>>,
}

/// A temporary that may move to its one use.
struct Candidate<'a> {
    value: &'a Rvalue,
    operations: usize,
    /// If it reads what can change, how many changes the block had made by then.
    read_after_changes: Option<usize>,
}

impl<'a> Inlined<'a> {
    pub fn plan(kernel: &'a Kernel, vectors: &Vectors) -> Self {
        let mut inlined = Self { values: vec![None; kernel.symbols.vars.len()] };
        inlined.block(kernel, &kernel.body, &Uses::of(&kernel.body), vectors);
        inlined
    }

    pub fn get(&self, var: Var) -> Option<&'a Rvalue> {
        self.values[var.0]
    }

    /// Whether the statement has a line of its own.
    pub fn is_written(&self, stmt: &Stmt) -> bool {
        stmt.target().is_none_or(|var| self.get(var).is_none())
    }

    /// Returns whether the block may change any mutable variable or any memory.
    fn block(&mut self, kernel: &'a Kernel, block: &'a [Stmt], uses: &Uses, vectors: &Vectors) -> bool {
        let symbols = &kernel.symbols;
        let mut candidates = HashMap::<Var, Candidate>::new();
        let mut changes = 0;
        for stmt in block {
            let effects = stmt.effects();
            // Vector code may repeat an operand for each lane.
            let is_vector_code = kernel.vector_width.is_some()
                && (effects.stores.is_some() || effects.assigns.is_some_and(|var| vectors.contains(var.into())));
            let mut operations = 1;
            let mut reads_changeable = effects.loads.is_some_and(|memory| !symbols[memory].space.is_read_only());
            stmt.reads(|var| {
                reads_changeable |= symbols[var].mutable;
                if let Some(candidate) = candidates.remove(&var)
                    && operations + candidate.operations <= MAX_OPERATIONS
                    && candidate.read_after_changes.is_none_or(|then| then == changes)
                    && !effects.reports
                    && !is_vector_code
                {
                    self.values[var.0] = Some(candidate.value);
                    operations += candidate.operations;
                    reads_changeable |= candidate.read_after_changes.is_some();
                }
            });
            if let Stmt::Assign(var, value) = stmt
                && !symbols[*var].mutable
                && !is_vector_code
            {
                if is_just_a_name(kernel, value) {
                    self.values[var.0] = Some(value);
                } else if uses.reads(*var) == 1 && symbols[*var].name.is_none() {
                    let read_after_changes = reads_changeable.then_some(changes);
                    candidates.insert(*var, Candidate { value, operations, read_after_changes });
                }
            }
            let assigns_mutable = effects.assigns.is_some_and(|var| symbols[var].mutable);
            let mut changes_anything = assigns_mutable || effects.stores.is_some() || effects.communicates;
            for inner in stmt.blocks() {
                changes_anything |= self.block(kernel, inner, uses, vectors);
            }
            changes += usize::from(changes_anything);
        }
        changes > 0
    }
}

/// Whether the value is an argument, or a field of one.
pub fn is_just_a_name(kernel: &Kernel, value: &Rvalue) -> bool {
    match value {
        Rvalue::Query(Query::Len(_) | Query::Parameter(..)) => true,
        Rvalue::Query(Query::Axis(Axis::GlobalSize, _)) => !kernel.grouped,
        Rvalue::Load(address) => kernel.symbols.is_fixed_argument(address),
        _ => false,
    }
}
