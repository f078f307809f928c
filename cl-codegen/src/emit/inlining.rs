//! Decides which temporaries are written where they are used, so that the C has expressions and not a line for each
//! operation.

use crate::ir::{Kernel, Query, Rvalue, Stmt, Var, for_each_stmt};
use std::collections::HashMap;

/// The most operations in one expression.
const MAX_OPERATIONS: usize = 12;

pub struct Inlined<'a> {
    values: Vec<Option<&'a Rvalue>>,
}

impl<'a> Inlined<'a> {
    pub fn plan(kernel: &'a Kernel) -> Self {
        let mut uses = vec![0u32; kernel.vars.len()];
        for_each_stmt(&kernel.body, &mut |stmt| stmt.reads(|var| uses[var.0] += 1));
        let mut inlined = Self { values: vec![None; kernel.vars.len()] };
        inlined.block(kernel, &kernel.body, &uses);
        inlined
    }

    pub fn get(&self, var: Var) -> Option<&'a Rvalue> {
        self.values[var.0]
    }

    /// Whether the statement has a line of its own.
    pub fn is_written(&self, stmt: &Stmt) -> bool {
        stmt.target().is_none_or(|var| self.get(var).is_none())
    }

    /// Returns whether the block changes any variable or memory.
    fn block(&mut self, kernel: &'a Kernel, block: &'a [Stmt], uses: &[u32]) -> bool {
        // Each candidate: its value, its size, and the number of changes before it if it reads what can change.
        let mut candidates = HashMap::<Var, (&Rvalue, usize, Option<usize>)>::new();
        let mut changes = 0;
        for stmt in block {
            let (mut size, mut volatile) = (1, false);
            stmt.reads(|var| {
                volatile |= kernel[var].mutable;
                if let Some((value, own_size, read_at)) = candidates.remove(&var)
                    && size + own_size <= MAX_OPERATIONS
                    && read_at.is_none_or(|read_at| read_at == changes)
                    && !matches!(stmt, Stmt::Fault(_) | Stmt::Report(_))
                {
                    self.values[var.0] = Some(value);
                    (size, volatile) = (size + own_size, volatile || read_at.is_some());
                }
            });
            let changed = match stmt {
                Stmt::Assign(var, _) if kernel[*var].mutable => true,
                Stmt::Assign(var, value) => {
                    if is_just_a_name(kernel, value) {
                        self.values[var.0] = Some(value);
                    } else if uses[var.0] == 1 && kernel[*var].name.is_none() {
                        volatile |= stmt.address().is_some_and(|at| !kernel[at.memory].space.is_read_only());
                        candidates.insert(*var, (value, size, volatile.then_some(changes)));
                    }
                    false
                }
                Stmt::Store(..) | Stmt::Wide(..) | Stmt::Atomic(..) | Stmt::Barrier(_) => true,
                _ => stmt.blocks().fold(false, |changed, inner| self.block(kernel, inner, uses) | changed),
            };
            changes += usize::from(changed);
        }
        changes > 0
    }
}

/// Whether the value is a kernel argument, or a field of one.
pub fn is_just_a_name(kernel: &Kernel, value: &Rvalue) -> bool {
    match value {
        Rvalue::Query(Query::Len(_)) => true,
        Rvalue::Query(Query::Axis(crate::ir::Axis::GlobalSize, _)) => !kernel.grouped,
        Rvalue::Load(address) => kernel.is_fixed_argument(address),
        _ => false,
    }
}
