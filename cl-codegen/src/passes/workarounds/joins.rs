//! Ends with a barrier each path that joins another which has passed different barriers.
//!
//! PoCL 3.1 copies the code behind such a join once for each branch into it, and then sends the whole group the way of
//! its first work-item. So on the left, every item would get item 0's `c`. With a barrier before the join, there is one
//! branch into it.
//!
//! ```text
//! if 0 < n {                          if 0 < n {
//!     barrier();                          barrier();
//!     if c { out[i] = 7; }      =>        if c { out[i] = 7; }
//!                                         barrier();
//! }                                   }
//! ```

use crate::ir::{Barrier, Block, Kernel, Label, Stmt, diverges, redirect_exits};

const BARRIER: Stmt = Stmt::Barrier(Barrier::Inserted);

pub fn run(Kernel { symbols, body, .. }: &mut Kernel) {
    let Some(last) = body.iter().rposition(Stmt::has_barrier) else { return };
    let mut tail = body.split_off(last + 1);
    visit(body, &mut Vec::new());
    // The end of the kernel is a join too, if the group can return before the tail.
    if !tail.is_empty() && body.iter().any(|stmt| stmt.breaks_to(Label::EXIT)) {
        let end = symbols.new_label();
        redirect_exits(&mut tail, end, |label| (label == Label::EXIT).then(Block::new));
        tail = vec![Stmt::Labelled(end, tail), BARRIER];
    }
    body.append(&mut tail);
}

/// `labels` are those around the block that have barriers inside.
fn visit(block: &mut Block, labels: &mut Vec<Label>) {
    for stmt in block {
        let depth = labels.len();
        if let Stmt::Labelled(label, _) = &*stmt
            && stmt.has_barrier()
        {
            labels.push(*label);
        }
        let is_loop = matches!(stmt, Stmt::Loop(..));
        for inner in stmt.blocks_mut() {
            visit(inner, labels);
            if !is_loop {
                end_with_barrier(inner, labels);
            }
        }
        labels.truncate(depth);
    }
}

/// Adds the barrier if the block ends in a join that needs one.
fn end_with_barrier(block: &mut Block, labels: &[Label]) {
    let jump = block.pop_if(|stmt| matches!(stmt, Stmt::Break(label) if labels.contains(label)));
    let needs_barrier = match jump {
        Some(_) => block.iter().any(|stmt| !matches!(stmt, Stmt::Assign(..))),
        None => block.iter().any(Stmt::has_barrier),
    };
    if needs_barrier && !diverges(block) && !ends_in_barrier(block) {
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
