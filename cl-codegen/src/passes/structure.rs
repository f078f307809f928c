//! Turns jumps back into `if` and `else` where it can, and flattens guards.

use crate::ir::{Block, Kernel, Label, Operand, Rvalue, Stmt, Unary, diverges, for_each_stmt_mut};
use crate::syntax::Unroll;

/// Longer chains of `else` stay as jumps, since C compilers limit nesting.
const MAX_NESTING: usize = 12;

pub fn run(kernel: &mut Kernel) {
    let body = std::mem::take(&mut kernel.body);
    let mut body = restructure(kernel, body);
    exit_directly(&mut body);
    drop_final_breaks(&mut body, Label::EXIT);
    kernel.body = body;
}

/// Merges a loop that starts another into it. A filter searches for its next item in a loop of its own, which would
/// keep a GPU's work-items waiting for each other.
pub fn flatten_loops(kernel: &mut Kernel) {
    let (mut body, mut changed) = (std::mem::take(&mut kernel.body), false);
    for_each_stmt_mut(&mut body, &mut |stmt| {
        if let Stmt::Loop(outer, _) = stmt
            && !outer.iter().any(Stmt::has_barrier)
        {
            let next_turn = kernel.new_label();
            if open_first_loop(outer, next_turn) {
                (*outer, changed) = (vec![Stmt::Labelled(next_turn, std::mem::take(outer))], true);
            }
        }
    });
    kernel.body = body;
    if changed {
        run(kernel);
    }
}

fn open_first_loop(block: &mut Block, next_turn: Label) -> bool {
    match block.first_mut() {
        Some(Stmt::Labelled(_, inner)) => open_first_loop(inner, next_turn),
        Some(Stmt::Loop(turn, Unroll::Auto)) => {
            *block = std::mem::take(turn);
            block.push(Stmt::Break(next_turn));
            open_first_loop(block, next_turn);
            true
        }
        _ => false,
    }
}

fn restructure(kernel: &mut Kernel, block: Block) -> Block {
    let mut out = Block::with_capacity(block.len());
    let mut stmts = block.into_iter().peekable();
    while let Some(mut stmt) = stmts.next() {
        // A loop keeps its own exit, which is how later passes know it.
        if let (Stmt::Labelled(label, body), Some(Stmt::Break(onward))) = (&mut stmt, stmts.peek())
            && !matches!(body.last(), Some(Stmt::Loop(..)))
        {
            retarget(body, *label, *onward);
        }
        stmt.blocks_mut().for_each(|inner| *inner = restructure(kernel, std::mem::take(inner)));
        match stmt {
            Stmt::If(condition, then, otherwise) => push_branch(kernel, condition, then, otherwise, &mut out),
            Stmt::Labelled(label, mut body) => {
                if can_absorb(&body, label, 0) {
                    absorb(kernel, &mut body, label);
                } else {
                    drop_final_breaks(&mut body, label);
                }
                let inside = body.split_off(first_break(&body, label).unwrap_or(body.len()));
                out.append(&mut body);
                out.extend((!inside.is_empty()).then_some(Stmt::Labelled(label, inside)));
            }
            other => out.push(other),
        }
        if diverges(&out) {
            break;
        }
    }
    out
}

/// Appends an `if` whose first branch is not empty, and has no `else` if it jumps away.
fn push_branch(kernel: &mut Kernel, mut condition: Operand, mut then: Block, mut otherwise: Block, out: &mut Block) {
    if then.is_empty() && otherwise.is_empty() {
        return;
    }
    if then.is_empty() || (diverges(&otherwise) && (!diverges(&then) || otherwise.len() < then.len())) {
        condition = kernel.compute(out, Rvalue::Unary(Unary::Not, condition));
        std::mem::swap(&mut then, &mut otherwise);
    }
    let rest = if diverges(&then) { std::mem::take(&mut otherwise) } else { Block::new() };
    out.push(Stmt::If(condition, then, otherwise));
    out.extend(rest);
}

fn first_break(block: &[Stmt], label: Label) -> Option<usize> {
    block.iter().position(|stmt| stmt.breaks_to(label))
}

/// Whether [`absorb`] would leave no break to the label.
fn can_absorb(block: &[Stmt], label: Label, nesting: usize) -> bool {
    let Some(at) = first_break(block, label) else { return true };
    let within = |inner: &[Stmt]| nesting < MAX_NESTING && can_absorb(inner, label, nesting + 1);
    match (&block[at], &block[at + 1..]) {
        (Stmt::Break(_), _) => true,
        (Stmt::If(_, then, otherwise), []) => within(then) && within(otherwise),
        (Stmt::If(_, then, otherwise), rest) => otherwise.is_empty() && diverges(then) && within(then) && within(rest),
        (Stmt::Labelled(_, inner), []) => within(inner),
        _ => false,
    }
}

/// Moves what follows each guard into its `else`, so that every break to the label comes last and can go.
fn absorb(kernel: &mut Kernel, block: &mut Block, label: Label) {
    let Some(at) = first_break(block, label) else { return };
    let rest = block.split_off(at + 1);
    match block.pop() {
        Some(Stmt::If(condition, mut then, mut otherwise)) => {
            otherwise.extend(rest);
            absorb(kernel, &mut then, label);
            absorb(kernel, &mut otherwise, label);
            push_branch(kernel, condition, then, otherwise, block);
        }
        Some(Stmt::Labelled(inner_label, mut inner)) => {
            absorb(kernel, &mut inner, label);
            block.push(Stmt::Labelled(inner_label, inner));
        }
        _ => {}
    }
}

fn drop_final_breaks(block: &mut Block, label: Label) {
    match block.last_mut() {
        Some(Stmt::Break(target)) if *target == label => drop(block.pop()),
        Some(stmt @ (Stmt::If(..) | Stmt::Labelled(..))) => {
            stmt.blocks_mut().for_each(|inner| drop_final_breaks(inner, label));
        }
        _ => {}
    }
}

pub fn retarget(block: &mut Block, from: Label, to: Label) {
    for_each_stmt_mut(block, &mut |stmt| {
        if *stmt == Stmt::Break(from) {
            *stmt = Stmt::Break(to);
        }
    });
}

/// A jump to the end of the kernel is a return, which the handling of barriers needs to see.
fn exit_directly(block: &mut Block) {
    while let Some(Stmt::Labelled(label, mut body)) = block.pop_if(|stmt| matches!(stmt, Stmt::Labelled(..))) {
        retarget(&mut body, label, Label::EXIT);
        block.append(&mut body);
    }
    if let Some(stmt @ Stmt::If(..)) = block.last_mut() {
        stmt.blocks_mut().for_each(exit_directly);
    }
}
