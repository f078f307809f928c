//! Makes every work-item of a group reach every barrier, as OpenCL demands.
//!
//! The [*skeleton*](skeleton) is the control flow around the barriers, with the uniform computations that steer it. All
//! work-items run it. The code between is cut into *segments*, each under a [guard](guard) that lets only an *awake*
//! work-item in. One that returns or faults is *finished*. One that jumps where the others may not follow is *asleep*
//! until the skeleton reaches its label.
//!
//! ```text
//!                                         let mut state = AWAKE;
//! if !(i < n) { return; }                 if !(i < n) { state = FINISHED; } else { tile[i] = 7; }
//! tile[i] = 7;                      =>
//! barrier();                              barrier();
//! out[i] = tile[0];                       if state == AWAKE { out[i] = tile[0]; }
//! ```
//!
//! Where the skeleton depends on who is awake, the group takes a [vote]. A barrier that some reach while others sleep is
//! a fault. If a work-item might hold a lock where the skeleton [stops] it, the kernel is made
//! [resumable] first.

mod guard;
mod resumable;
mod skeleton;
mod stops;
mod vote;

use crate::analysis::uniformity::Uniformity;
use crate::analysis::waiting;
use crate::ir::{Block, Kernel, Label, Operand, Stmt, Symbols, Var};
use skeleton::Skeleton;

pub fn run(kernel: &mut Kernel) {
    if !kernel.has_barrier() {
        return;
    }
    let mut skeleton = find_skeleton(kernel, None);
    if waiting::may_wait(&kernel.symbols, &kernel.body) && stops::come_between_atomics(&skeleton, &kernel.body) {
        // Were this variable uniform, the skeleton would take in the code that sets it, and stop there again.
        let paused_at = resumable::run(kernel);
        skeleton = find_skeleton(kernel, Some(paused_at));
    }
    guard::run(&mut kernel.symbols, &skeleton, &mut kernel.body);
}

/// `varying` counts as that, whatever it holds.
fn find_skeleton(kernel: &mut Kernel, varying: Option<Var>) -> Skeleton {
    let uniformity = Uniformity::with_varying(kernel, varying);
    branches_to_jumps(&mut kernel.symbols, &uniformity, &mut kernel.body, true);
    Skeleton::of(kernel, Uniformity::with_varying(kernel, varying))
}

/// Rewrites each varying branch around a barrier as jumps past it, which leaves one kind of divergence to handle.
fn branches_to_jumps(symbols: &mut Symbols, uniformity: &Uniformity, block: &mut Block, ends_kernel: bool) {
    let count = block.len();
    for (at, mut stmt) in std::mem::take(block).into_iter().enumerate() {
        if !stmt.has_barrier() {
            block.push(stmt);
            continue;
        }
        let is_last = ends_kernel && at + 1 == count && !matches!(stmt, Stmt::Loop(..));
        for inner in stmt.blocks_mut() {
            branches_to_jumps(symbols, uniformity, inner, is_last);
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
    if other.iter().any(Stmt::has_barrier) {
        let before_other = symbols.new_label();
        with_barrier.insert(0, Stmt::break_if(takes_other, before_other));
        with_barrier.push(Stmt::Break(end));
        out.push(Stmt::Labelled(before_other, with_barrier));
        out.append(&mut other);
    } else {
        other.push(Stmt::Break(end));
        out.push(Stmt::when(takes_other, other));
        out.append(&mut with_barrier);
    }
    out
}
