//! Finds the statements that every work-item must run: the barriers, the control flow around them, and the
//! computations that steer that.

use crate::analysis::uniformity::{Control, Uniformity};
use crate::ir::{Kernel, Label, Stmt, Var};
use std::collections::HashSet;

pub struct Skeleton {
    pub uniformity: Uniformity,
    /// The variables that steer it.
    needed: HashSet<Var>,
}

impl Skeleton {
    pub fn of(kernel: &Kernel, uniformity: Uniformity) -> Self {
        let mut skeleton = Self { uniformity, needed: HashSet::new() };
        loop {
            let before = skeleton.needed.len();
            skeleton.find_needed(&kernel.body, Control::default(), &mut Vec::new());
            if skeleton.needed.len() == before {
                return skeleton;
            }
        }
    }

    /// Whether a statement has a part that every work-item must run. `labels` are the skeleton's labels around it.
    pub fn includes(&self, stmt: &Stmt, control: Control, labels: &[Label]) -> bool {
        match stmt {
            Stmt::Barrier(_) => true,
            Stmt::Break(label) => !control.is_divergent && labels.contains(label),
            _ if let Some(var) = stmt.target() => self.needed.contains(&var),
            _ => stmt.blocks().any(|inner| self.includes_any(inner, self.uniformity.inside(stmt, control), labels)),
        }
    }

    fn includes_any(&self, block: &[Stmt], mut control: Control, labels: &[Label]) -> bool {
        for stmt in block {
            if self.includes(stmt, control, labels) {
                return true;
            }
            control = self.uniformity.after(stmt, control);
        }
        false
    }

    fn find_needed(&mut self, block: &[Stmt], mut control: Control, labels: &mut Vec<Label>) {
        for stmt in block {
            if self.includes(stmt, control, labels) {
                stmt.reads(|var| {
                    self.needed.insert(var);
                });
                let depth = labels.len();
                if let Stmt::Labelled(label, _) = stmt {
                    labels.push(*label);
                }
                let inside = self.uniformity.inside(stmt, control);
                for inner in stmt.blocks() {
                    self.find_needed(inner, inside, labels);
                }
                labels.truncate(depth);
            }
            control = self.uniformity.after(stmt, control);
        }
    }
}
