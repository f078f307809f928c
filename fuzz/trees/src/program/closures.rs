//! Finds the statements that can be the body of a closure.

use super::prune::{blocks, own_expressions};
use super::{Expr, Head, Label, Local, Stmt};

/// What a closure around a branch or a loop would capture, unless the statement is neither, or jumps out of itself.
pub fn captures(stmt: &Stmt) -> Option<Vec<Local>> {
    if !matches!(stmt, Stmt::If(..) | Stmt::Loop(..)) {
        return None;
    }
    let mut search = Search::default();
    search.stmt(&mut stmt.clone());
    let Search { mut used, declared, jumps_out, .. } = search;
    used.retain(|local| !declared.contains(local));
    (!jumps_out).then_some(used)
}

#[derive(Default)]
struct Search {
    used: Vec<Local>,
    declared: Vec<Local>,
    labels: Vec<Label>,
    jumps_out: bool,
}

impl Search {
    fn stmt(&mut self, stmt: &mut Stmt) {
        self.used.extend(own_expressions(stmt).into_iter().flat_map(Expr::locals));
        match stmt {
            Stmt::Let(local, _) => self.declared.push(*local),
            Stmt::Loop(label, _, head, _) => {
                self.labels.push(*label);
                if let Head::For(locals, ..) = head {
                    self.declared.extend_from_slice(locals);
                }
            }
            Stmt::Labelled(label, _) => self.labels.push(*label),
            Stmt::Break(label) | Stmt::Continue(label) => self.jumps_out |= !self.labels.contains(label),
            Stmt::Return => self.jumps_out = true,
            Stmt::Protected(before, _, after) => [before, after].into_iter().for_each(|part| self.stmt(part)),
            _ => {}
        }
        blocks(stmt).into_iter().flatten().for_each(|inner| self.stmt(inner));
    }
}
