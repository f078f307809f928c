//! Rewrites each varying branch around a barrier as jumps past it, which leaves one kind of divergence to handle.
//!
//! A work-item that avoids the barrier first does all that it can without one. If it returns or faults on the way, it
//! has finished, and is excused.
//!
//! ```text
//! if c {                          if !c {
//!     barrier();                      out[i] = 2;
//!     out[i] = 1;       =>            return;
//!     return;                     }
//! }                               barrier();
//! out[i] = 2;                     out[i] = 1;
//! ```

use crate::analysis::uniformity::Uniformity;
use crate::ir::{Block, Kernel, Label, Operand, Stmt, Symbols, Var, diverges};

/// `varying` counts as that, whatever it holds.
pub fn to_jumps(kernel: &mut Kernel, varying: Option<Var>) {
    let mut uniformity = Uniformity::with_varying(kernel, varying);
    // What moves into a varying branch is varying from then on, and may steer another.
    while restore_else(&uniformity, &mut kernel.body) {
        uniformity = Uniformity::with_varying(kernel, varying);
    }
    rewrite(&mut kernel.symbols, &uniformity, &mut kernel.body, true);
}

/// Where a varying branch has a barrier and then jumps away, makes the code after it its `else`. That code may have
/// been the early `return` of the source, since `structure` takes either side for the exit. Returns whether it did.
fn restore_else(uniformity: &Uniformity, block: &mut Block) -> bool {
    let leaves_after_barrier = |stmt: &Stmt| match stmt {
        Stmt::If(condition, then, otherwise) => {
            otherwise.is_empty() && uniformity.varies(*condition) && diverges(then) && stmt.has_barrier()
        }
        _ => false,
    };
    let mut has_moved = false;
    if let Some(at) = block.iter().position(leaves_after_barrier).filter(|at| at + 1 < block.len()) {
        let rest = block.split_off(at + 1);
        if let Stmt::If(_, _, otherwise) = &mut block[at] {
            *otherwise = rest;
        }
        has_moved = true;
    }
    for inner in block.iter_mut().flat_map(Stmt::blocks_mut) {
        has_moved |= restore_else(uniformity, inner);
    }
    has_moved
}

fn rewrite(symbols: &mut Symbols, uniformity: &Uniformity, block: &mut Block, ends_kernel: bool) {
    let count = block.len();
    for (at, mut stmt) in std::mem::take(block).into_iter().enumerate() {
        if !stmt.has_barrier() {
            block.push(stmt);
            continue;
        }
        let is_last = ends_kernel && at + 1 == count && !matches!(stmt, Stmt::Loop(..));
        for inner in stmt.blocks_mut() {
            rewrite(symbols, uniformity, inner, is_last);
        }
        match stmt {
            // Those who jump to the end of the kernel have finished, and are excused from the barrier.
            Stmt::If(condition, then, otherwise) if uniformity.varies(condition) && is_last => {
                block.extend(as_jumps(symbols, condition, then, otherwise, Label::EXIT));
            }
            Stmt::If(condition, then, otherwise) if uniformity.varies(condition) => {
                let end = symbols.new_label();
                block.push(Stmt::Labelled(end, as_jumps(symbols, condition, then, otherwise, end)));
            }
            other => block.push(other),
        }
    }
}

/// An `if` with barriers, as code in which no barrier is inside an `if`. `end` is the label around it.
fn as_jumps(symbols: &mut Symbols, condition: Operand, then: Block, otherwise: Block, end: Label) -> Block {
    let mut out = Block::new();
    let (takes_other, mut with_barrier, mut other) = if then.iter().any(Stmt::has_barrier) {
        (symbols.append_to(&mut out).not(condition), then, otherwise)
    } else {
        (condition, otherwise, then)
    };
    if let Some(first_barrier) = other.iter().position(Stmt::has_barrier) {
        let rest_of_other = other.split_off(first_barrier);
        let before_rest = symbols.new_label();
        end_with_break(&mut other, before_rest);
        with_barrier.insert(0, Stmt::when(takes_other, other));
        end_with_break(&mut with_barrier, end);
        out.push(Stmt::Labelled(before_rest, with_barrier));
        out.extend(rest_of_other);
    } else {
        end_with_break(&mut other, end);
        out.push(Stmt::when(takes_other, other));
        out.append(&mut with_barrier);
    }
    out
}

fn end_with_break(block: &mut Block, label: Label) {
    if !diverges(block) {
        block.push(Stmt::Break(label));
    }
}
