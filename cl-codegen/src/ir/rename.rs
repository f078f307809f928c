//! Makes a copy of some statements independent of the original.

use super::{Kernel, Label, Operand, Stmt, Var, for_each_stmt_mut};
use std::collections::HashMap;

#[derive(Default)]
pub struct Renamer {
    vars: HashMap<Var, Var>,
    labels: HashMap<Label, Label>,
}

impl Renamer {
    /// Gives the block new labels for its own, and new variables for those that pass the test.
    pub fn apply(mut self, kernel: &mut Kernel, block: &mut [Stmt], is_own: impl Fn(Var) -> bool) {
        for_each_stmt_mut(block, &mut |stmt| {
            let mut rename = |var: &mut Var| {
                if is_own(*var) {
                    let old = kernel[*var].clone();
                    *var = *self.vars.entry(*var).or_insert_with(|| kernel.new_var(old.ty, old.name, old.mutable));
                }
            };
            stmt.operands_mut(&mut |operand| {
                if let Operand::Var(var) = operand {
                    rename(var);
                }
            });
            match stmt {
                Stmt::Assign(var, _) | Stmt::Atomic(var, ..) | Stmt::Shuffle(var, ..) | Stmt::Ballot(var, _) => {
                    rename(var)
                }
                Stmt::Labelled(label, _) => *label = *self.labels.entry(*label).or_insert_with(|| kernel.new_label()),
                Stmt::Break(label) => *label = self.labels.get(label).copied().unwrap_or(*label),
                _ => {}
            }
        });
    }
}
