//! Finds the variables that are *live* where paths part or meet: those whose present value may still be read.

use crate::ir::{Jump, Kernel, Label, Stmt, StmtId};
use fixedbitset::FixedBitSet;
use std::collections::HashMap;

#[derive(Default)]
pub struct Live {
    /// For each `if` and each label.
    after: HashMap<StmtId, FixedBitSet>,
    before_else: HashMap<StmtId, FixedBitSet>,
    at_labels: HashMap<Label, FixedBitSet>,
}

impl Live {
    pub fn of(kernel: &Kernel) -> Self {
        let mut live = Self::default();
        live.block(&kernel.body, &mut FixedBitSet::with_capacity(kernel.symbols.vars.len()), true);
        live
    }

    /// The statement must be an `if` or a label.
    pub fn after(&self, stmt: &Stmt) -> &FixedBitSet {
        &self.after[&std::ptr::from_ref(stmt)]
    }

    /// The statement must be an `if`.
    pub fn before_else(&self, stmt: &Stmt) -> &FixedBitSet {
        &self.before_else[&std::ptr::from_ref(stmt)]
    }

    /// Turns what is live after the block into what is live before it. Only a final visit is recorded.
    fn block(&mut self, block: &[Stmt], live: &mut FixedBitSet, is_final: bool) {
        for stmt in block.iter().rev() {
            if is_final && matches!(stmt, Stmt::If(..) | Stmt::Labelled(..)) {
                self.after.insert(stmt, live.clone());
            }
            self.stmt(stmt, live, is_final);
            stmt.reads(|var| live.insert(var.0));
        }
    }

    fn stmt(&mut self, stmt: &Stmt, live: &mut FixedBitSet, is_final: bool) {
        let effects = stmt.effects();
        match (stmt, effects.jump) {
            (Stmt::If(_, then, otherwise), _) => {
                let mut before_else = live.clone();
                self.block(otherwise, &mut before_else, is_final);
                self.block(then, live, is_final);
                live.union_with(&before_else);
                if is_final {
                    self.before_else.insert(stmt, before_else);
                }
            }
            (Stmt::Labelled(label, body), _) => {
                self.at_labels.insert(*label, live.clone());
                self.block(body, live, is_final);
            }
            // What a later iteration reads first, the first one may read too. So one visit finds all.
            (Stmt::Loop(body, _), _) => {
                live.clear();
                self.block(body, live, false);
                if is_final {
                    self.block(body, live, true);
                }
            }
            (_, Some(Jump::Break(label))) if let Some(at_label) = self.at_labels.get(&label) => {
                live.clone_from(at_label)
            }
            (_, Some(_)) => live.clear(),
            (_, None) => effects.assigns.into_iter().for_each(|var| live.remove(var.0)),
        }
    }
}
