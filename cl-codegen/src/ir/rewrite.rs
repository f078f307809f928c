//! Edits that several passes share.

use super::{Block, Label, Operand, Stmt, Symbols, Var, for_each_stmt_mut, statements};
use std::collections::{HashMap, HashSet};

/// Replaces each statement at any depth with what `replace` appends to its block. Children come before their parent.
pub fn rewrite(block: &mut Block, replace: &mut impl FnMut(Stmt, &mut Block)) {
    for mut stmt in std::mem::take(block) {
        for inner in stmt.blocks_mut() {
            rewrite(inner, replace);
        }
        replace(stmt, block);
    }
}

/// Sends the breaks that go to one label to another.
pub fn retarget(block: &mut [Stmt], from: Label, to: Label) {
    for_each_stmt_mut(block, &mut |stmt| {
        if let Stmt::Break(label) = stmt
            && *label == from
        {
            *label = to;
        }
    });
}

pub fn replace_reads(block: &mut [Stmt], old: Var, new: Var) {
    for_each_stmt_mut(block, &mut |stmt| {
        stmt.operands_mut(&mut |operand| {
            if *operand == Operand::Var(old) {
                *operand = Operand::Var(new);
            }
        });
    });
}

/// Turns ways out of a block into breaks to `end`. A fault first reports, and counts as a break to [`Label::EXIT`].
///
/// `before_jump` gets the label of each. It gives the statements to run before the new break, or `None` to leave it.
pub fn redirect_exits(block: &mut Block, end: Label, before_jump: impl Fn(Label) -> Option<Block>) {
    rewrite(block, &mut |stmt, out| {
        if let Stmt::Fault(report) = &stmt
            && let Some(before) = before_jump(Label::EXIT)
        {
            out.push(Stmt::Report(report.clone()));
            out.extend(before);
            out.push(Stmt::Break(end));
        } else if let Stmt::Break(label) = stmt
            && let Some(before) = before_jump(label)
        {
            out.extend(before);
            out.push(Stmt::Break(end));
        } else {
            out.push(stmt);
        }
    });
}

/// Makes a copy of some statements independent of the original: it gets new labels for those that it defines, and new
/// variables for those that pass the test.
pub fn rename(symbols: &mut Symbols, block: &mut [Stmt], needs_new: impl Fn(Var) -> bool) {
    let mut vars = HashMap::new();
    let mut labels = HashMap::new();
    for_each_stmt_mut(block, &mut |stmt| {
        let mut rename_var = |var: &mut Var| {
            if needs_new(*var) {
                *var = *vars.entry(*var).or_insert_with(|| symbols.duplicate(*var));
            }
        };
        stmt.operands_mut(&mut |operand| {
            if let Operand::Var(var) = operand {
                rename_var(var);
            }
        });
        if let Some(var) = stmt.target_mut() {
            rename_var(var);
        }
        if let Stmt::Labelled(label, _) = stmt {
            let new = symbols.new_label();
            labels.insert(*label, new);
            *label = new;
        } else if let Stmt::Break(label) = stmt
            && let Some(new) = labels.get(label)
        {
            *label = *new;
        }
    });
}

/// Gives a copy of a loop's body its own labels and temporaries. It shares the mutable variables with the original.
pub fn rename_temporaries(symbols: &mut Symbols, block: &mut [Stmt]) {
    let assigned = statements(block).filter_map(Stmt::target);
    let temporaries: HashSet<_> = assigned.filter(|var| !symbols[*var].mutable).collect();
    rename(symbols, block, |var| temporaries.contains(&var));
}
