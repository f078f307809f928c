//! Decides where each variable is declared: as late and as deep as all its uses allow.

use super::inlining::Inlined;
use crate::ir::{Kernel, Stmt, StmtId, Var};
use std::collections::HashMap;

pub struct Scopes {
    /// The variables to declare before a statement.
    ahead: HashMap<StmtId, Vec<Var>>,
    /// For a variable that its first assignment declares, that assignment and the last statement that mentions it.
    by_assignment: HashMap<Var, (StmtId, StmtId)>,
}

#[derive(Clone)]
struct Mentions<'a> {
    /// The statements around the first mention, outermost first, down to the block that holds all mentions.
    first: Vec<&'a Stmt>,
    /// In that block, the statement with the last mention.
    last: &'a Stmt,
}

impl Scopes {
    pub fn plan(kernel: &Kernel, inlined: &Inlined) -> Self {
        let mut mentions = vec![None; kernel.symbols.vars.len()];
        walk(&kernel.body, &mut Vec::new(), inlined, &mut mentions);
        let mut scopes = Self { ahead: HashMap::new(), by_assignment: HashMap::new() };
        for (var, mentions) in (0..).map(Var).zip(mentions) {
            let Some(Mentions { first, last }) = mentions else { continue };
            let stmt = first[first.len() - 1];
            let mut reads_itself = false;
            visit_reads(stmt, inlined, &mut |read| reads_itself |= read == var);
            if stmt.target() == Some(var) && !reads_itself {
                scopes.by_assignment.insert(var, (stmt, last));
                continue;
            }
            // A variable that is not assigned first may carry its value from one iteration of a loop to the next.
            let outermost_loop =
                first.iter().find(|stmt| kernel.symbols[var].mutable && matches!(stmt, Stmt::Loop(..)));
            scopes.ahead.entry(*outermost_loop.unwrap_or(&stmt)).or_default().push(var);
        }
        scopes
    }

    pub fn ahead_of(&self, stmt: &Stmt) -> Vec<Var> {
        self.ahead.get(&std::ptr::from_ref(stmt)).cloned().unwrap_or_default()
    }

    pub fn declares(&self, stmt: &Stmt, var: Var) -> bool {
        self.by_assignment.get(&var).is_some_and(|(first, _)| std::ptr::eq(*first, stmt))
    }

    /// Whether `declaration` declares the variable, and nothing after `stmt` mentions it.
    pub fn lives_until(&self, var: Var, declaration: &Stmt, stmt: &Stmt) -> bool {
        self.by_assignment.get(&var) == Some(&(declaration, stmt))
    }
}

/// The variables in a statement's line of C.
fn visit_reads(stmt: &Stmt, inlined: &Inlined, visit: &mut impl FnMut(Var)) {
    let mut pending = Vec::new();
    stmt.reads(|var| pending.push(var));
    while let Some(var) = pending.pop() {
        match inlined.get(var) {
            Some(value) => value.operands(&mut |operand| pending.extend(operand.variable())),
            None => visit(var),
        }
    }
}

fn walk<'a>(block: &'a [Stmt], path: &mut Vec<&'a Stmt>, inlined: &Inlined, found: &mut [Option<Mentions<'a>>]) {
    for stmt in block.iter().filter(|stmt| inlined.is_written(stmt)) {
        path.push(stmt);
        let mut mention = |var: Var| {
            let Mentions { first, last } =
                found[var.0].get_or_insert_with(|| Mentions { first: path.clone(), last: stmt });
            let shared = first.iter().zip(&*path).take_while(|(a, b)| std::ptr::eq(**a, **b)).count();
            let mut depth = (shared + 1).min(first.len()).min(path.len());
            // The two branches of an `if` are different blocks.
            if depth > 1
                && !path[depth - 2]
                    .blocks()
                    .any(|block| holds(block, first[depth - 1]) && holds(block, path[depth - 1]))
            {
                depth -= 1;
            }
            first.truncate(depth);
            *last = path[depth - 1];
        };
        visit_reads(stmt, inlined, &mut mention);
        if let Some(var) = stmt.target() {
            mention(var);
        }
        for inner in stmt.blocks() {
            walk(inner, path, inlined, found);
        }
        path.pop();
    }
}

fn holds(block: &[Stmt], stmt: &Stmt) -> bool {
    block.as_ptr_range().contains(&std::ptr::from_ref(stmt))
}
