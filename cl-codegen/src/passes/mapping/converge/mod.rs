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

mod branches;
mod guard;
mod resumable;
mod skeleton;
mod stops;
mod vote;

use crate::analysis::uniformity::Uniformity;
use crate::analysis::waiting;
use crate::ir::{Kernel, Label, Stmt, Var};
use skeleton::Skeleton;

pub fn run(kernel: &mut Kernel) {
    if !kernel.has_barrier() {
        return;
    }
    label_last_loop(kernel);
    let mut skeleton = find_skeleton(kernel, None);
    if waiting::may_wait(&kernel.symbols, &kernel.body) && stops::come_between_atomics(&skeleton, &kernel.body) {
        // Were this variable uniform, the skeleton would take in the code that sets it, and stop there again.
        let paused_at = resumable::run(kernel);
        skeleton = find_skeleton(kernel, Some(paused_at));
    }
    guard::run(&mut kernel.symbols, &skeleton, &mut kernel.body);
}

/// A loop that ends the kernel is left by `return`, which would cost a vote in each iteration. Where all return together,
/// they jump to its end instead, as they do in any other loop.
fn label_last_loop(kernel: &mut Kernel) {
    if !kernel.body.last().is_some_and(|last| matches!(last, Stmt::Loop(..)) && last.has_barrier()) {
        return;
    }
    let (uniformity, end) = (Uniformity::of(kernel), kernel.symbols.new_label());
    let Some(Stmt::Loop(body, _)) = kernel.body.last_mut() else { return };
    let mut is_used = false;
    for stmt in body {
        if let Stmt::If(condition, then, _) = stmt
            && let [Stmt::Break(label @ Label::EXIT)] = &mut then[..]
            && !uniformity.varies(*condition)
        {
            (*label, is_used) = (end, true);
        }
    }
    if is_used {
        let last = kernel.body.split_off(kernel.body.len() - 1);
        kernel.body.push(Stmt::Labelled(end, last));
    }
}

/// `varying` counts as that, whatever it holds.
fn find_skeleton(kernel: &mut Kernel, varying: Option<Var>) -> Skeleton {
    branches::to_jumps(kernel, varying);
    Skeleton::of(kernel, Uniformity::with_varying(kernel, varying))
}
