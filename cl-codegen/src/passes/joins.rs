//! Ends with a barrier each path that joins another which has passed different barriers.
//!
//! PoCL 3.1 copies the code behind such a join once for each branch into it, and then sends the whole group the way of
//! its first work-item. So in `if n > 0 { barrier; if a { ..; if b { .. } } }` every item would get item 0's `a`. With
//! a barrier before the join, there is one branch into it.
//!
//! It runs after [`super::barriers`], so all work-items agree on the control flow around barriers.

use crate::ir::{Block, Kernel, Label, Meeting, Stmt, diverges};

const BARRIER: Stmt = Stmt::Barrier(Meeting::Certain);

pub fn run(kernel: &mut Kernel) {
    let Some(last) = kernel.body.iter().rposition(Stmt::has_barrier) else { return };
    let mut tail = kernel.body.split_off(last + 1);
    visit(&mut kernel.body, &mut Vec::new());
    if !tail.is_empty() && kernel.body.iter().any(|stmt| stmt.breaks_to(Label::EXIT)) {
        let end = kernel.new_label();
        leave_by(end, &mut tail);
        tail = vec![Stmt::Labelled(end, tail), BARRIER];
    }
    kernel.body.append(&mut tail);
}

/// `open` holds the labels around the block that have barriers inside.
fn visit(block: &mut Block, open: &mut Vec<Label>) {
    for stmt in block {
        let (depth, is_loop) = (open.len(), matches!(stmt, Stmt::Loop(..)));
        if let Stmt::Labelled(label, _) = &*stmt
            && stmt.has_barrier()
        {
            open.push(*label);
        }
        for inner in stmt.blocks_mut() {
            visit(inner, open);
            if !is_loop {
                end_together(inner, open);
            }
        }
        open.truncate(depth);
    }
}

fn end_together(block: &mut Block, open: &[Label]) {
    let jump = block.pop_if(|stmt| matches!(stmt, Stmt::Break(label) if open.contains(label)));
    let joins = match jump {
        Some(_) => block.iter().any(|stmt| !matches!(stmt, Stmt::Assign(..))),
        None => block.iter().any(Stmt::has_barrier),
    };
    if joins && !diverges(block) && !ends_in_barrier(block) {
        block.push(BARRIER);
    }
    block.extend(jump);
}

/// For a block whose statements have been visited.
fn ends_in_barrier(block: &Block) -> bool {
    match block.last() {
        Some(Stmt::If(_, then, otherwise)) => ends_in_barrier(then) && ends_in_barrier(otherwise),
        Some(last) => last.has_barrier(),
        None => true,
    }
}

/// Turns each way out of the kernel into a jump to `end`.
fn leave_by(end: Label, block: &mut Block) {
    block.iter_mut().flat_map(Stmt::blocks_mut).for_each(|inner| leave_by(end, inner));
    match block.pop_if(|stmt| matches!(stmt, Stmt::Fault(_) | Stmt::Break(Label::EXIT))) {
        Some(Stmt::Fault(report)) => block.extend([Stmt::Report(report), Stmt::Break(end)]),
        Some(_) => block.push(Stmt::Break(end)),
        None => {}
    }
}
