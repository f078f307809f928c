//! Merges a loop that starts another into it. A filter searches for its next item in a loop of its own, which would
//! keep a GPU's work-items waiting for each other.
//!
//! ```text
//! loop {                                  loop {
//!     'found: {                               'next: {
//!         loop {                                  'found: {
//!             ...                     =>              ...
//!             if c { break 'found; }                  if c { break 'found; }
//!         }                                           break 'next;
//!     }                                           }
//!     work                                        work
//! }                                           }
//!                                         }
//! ```

use super::structure;
use crate::ir::{Block, Kernel, Label, LoopHint, Stmt, for_each_stmt_mut};

pub fn run(kernel: &mut Kernel) {
    let mut changed = false;
    for_each_stmt_mut(&mut kernel.body, &mut |stmt| {
        if let Stmt::Loop(outer, _) = stmt
            && !outer.iter().any(Stmt::has_barrier)
        {
            let next_iteration = kernel.symbols.new_label();
            if open_first_loop(outer, next_iteration) {
                *outer = vec![Stmt::Labelled(next_iteration, std::mem::take(outer))];
                changed = true;
            }
        }
    });
    if changed {
        structure::run(kernel);
    }
}

/// Replaces the loop that starts the block with one iteration of it. Returns whether there was one.
fn open_first_loop(block: &mut Block, next_iteration: Label) -> bool {
    match block.first_mut() {
        Some(Stmt::Labelled(_, inner)) => open_first_loop(inner, next_iteration),
        Some(Stmt::Loop(body, LoopHint::None)) => {
            *block = std::mem::take(body);
            block.push(Stmt::Break(next_iteration));
            open_first_loop(block, next_iteration);
            true
        }
        _ => false,
    }
}
