//! Turns jumps back into `if` and `else` where it can, and keeps the code after an early exit out of an `else`.
//!
//! ```text
//! 'a: {                           if !c {
//!     if c { break 'a; }    =>        out[0] = 1;
//!     out[0] = 1;                 }
//! }
//! ```
//!
//! It also turns each jump to the end of the kernel into a `return`, which `converge` must be able to tell from a jump
//! past a barrier.

use crate::ir::{Block, Kernel, Label, Operand, Stmt, Symbols, diverges, retarget};

/// Longer chains of `else` stay as jumps, since C compilers limit nesting.
const MAX_NESTING: usize = 12;

pub fn run(Kernel { symbols, body, .. }: &mut Kernel) {
    restructure(symbols, body);
    return_directly(body);
    drop_final_breaks(body, Label::EXIT);
}

fn restructure(symbols: &mut Symbols, block: &mut Block) {
    let mut stmts = std::mem::take(block).into_iter().peekable();
    while let Some(mut stmt) = stmts.next() {
        // A jump to a jump goes straight on. A loop keeps its own label, though, which is how later passes know it.
        if let Stmt::Labelled(label, body) = &mut stmt
            && let Some(Stmt::Break(onward)) = stmts.peek()
            && !matches!(body.last(), Some(Stmt::Loop(..)))
        {
            retarget(body, *label, *onward);
        }
        for inner in stmt.blocks_mut() {
            restructure(symbols, inner);
        }
        match stmt {
            Stmt::If(condition, then, otherwise) => push_branch(symbols, condition, then, otherwise, block),
            Stmt::Labelled(label, body) => push_labelled(symbols, label, body, block),
            other => block.push(other),
        }
        if diverges(block) {
            break;
        }
    }
}

/// Appends an `if` whose first branch is not empty, and that has no `else` if that branch jumps away.
fn push_branch(symbols: &mut Symbols, mut condition: Operand, mut then: Block, mut otherwise: Block, out: &mut Block) {
    if then.is_empty() && otherwise.is_empty() {
        return;
    }
    let else_is_the_early_exit = diverges(&otherwise) && (!diverges(&then) || otherwise.len() < then.len());
    if then.is_empty() || else_is_the_early_exit {
        condition = symbols.append_to(out).not(condition);
        std::mem::swap(&mut then, &mut otherwise);
    }
    if diverges(&then) {
        out.push(Stmt::when(condition, then));
        out.append(&mut otherwise);
    } else {
        out.push(Stmt::If(condition, then, otherwise));
    }
}

/// Appends a block, with its label around only the statements that still need it.
fn push_labelled(symbols: &mut Symbols, label: Label, mut body: Block, out: &mut Block) {
    if can_absorb(&body, label, 0) {
        absorb(symbols, &mut body, label);
    } else {
        drop_final_breaks(&mut body, label);
    }
    let inside = body.split_off(first_break(&body, label).unwrap_or(body.len()));
    out.append(&mut body);
    if !inside.is_empty() {
        out.push(Stmt::Labelled(label, inside));
    }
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

/// Moves what follows each early exit into its `else`, so that every break to the label comes last and can go.
fn absorb(symbols: &mut Symbols, block: &mut Block, label: Label) {
    let Some(at) = first_break(block, label) else { return };
    let rest = block.split_off(at + 1);
    match block.pop() {
        Some(Stmt::If(condition, mut then, mut otherwise)) => {
            otherwise.extend(rest);
            absorb(symbols, &mut then, label);
            absorb(symbols, &mut otherwise, label);
            push_branch(symbols, condition, then, otherwise, block);
        }
        Some(Stmt::Labelled(inner_label, mut inner)) => {
            absorb(symbols, &mut inner, label);
            block.push(Stmt::Labelled(inner_label, inner));
        }
        // The break itself.
        _ => {}
    }
}

/// Drops the breaks to the label that stand where control would go there anyway.
fn drop_final_breaks(block: &mut Block, label: Label) {
    if block.last() == Some(&Stmt::Break(label)) {
        block.pop();
    } else if let Some(stmt @ (Stmt::If(..) | Stmt::Labelled(..))) = block.last_mut() {
        for inner in stmt.blocks_mut() {
            drop_final_breaks(inner, label);
        }
    }
}

fn return_directly(block: &mut Block) {
    while let Some(Stmt::Labelled(label, mut body)) = block.pop_if(|stmt| matches!(stmt, Stmt::Labelled(..))) {
        retarget(&mut body, label, Label::EXIT);
        block.append(&mut body);
    }
    if let Some(Stmt::If(_, then, otherwise)) = block.last_mut() {
        return_directly(then);
        return_directly(otherwise);
    }
}
