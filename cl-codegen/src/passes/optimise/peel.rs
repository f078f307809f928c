//! Peels the first iteration off a loop that makes the same check in every iteration.
//!
//! That iteration makes the check at its proper time, or not at all if the loop is not entered. `simplify` then knows
//! the outcome for the other iterations, and removes the check from the loop.
//!
//! ```text
//!                                             if !(k < n) { return; }
//!                                             if !(j < len(x)) { fault(0); }
//!                                             ...
//! loop {                                      loop {
//!     if !(k < n) { return; }           =>        if !(k < n) { return; }
//!     if !(j < len(x)) { fault(0); }              if !(j < len(x)) { fault(0); }
//!     ...                                         ...
//! }                                           }
//! ```

use crate::analysis::loops::Loop;
use crate::analysis::uses::Uses;
use crate::ir::{Block, Kernel, Stmt, Summary, Symbols, rename_temporaries, retarget, statements};
use std::collections::HashSet;

/// A longer loop is not worth a second copy.
const MAX_STATEMENTS: usize = 200;

pub fn has_work(kernel: &Kernel) -> bool {
    let in_kernel = Uses::of(&kernel.body);
    statements(&kernel.body).filter_map(Loop::of).any(|found| is_worth_peeling(&kernel.symbols, found.body, &in_kernel))
}

pub fn run(Kernel { symbols, body, .. }: &mut Kernel) {
    let in_kernel = Uses::of(body);
    visit(symbols, body, &in_kernel);
}

fn visit(symbols: &mut Symbols, block: &mut Block, in_kernel: &Uses) {
    for stmt in block {
        let Some(found) = Loop::of(stmt).filter(|found| is_worth_peeling(symbols, found.body, in_kernel)) else {
            for inner in stmt.blocks_mut() {
                visit(symbols, inner, in_kernel);
            }
            continue;
        };
        let end = symbols.new_label();
        let mut peeled = found.body.to_vec();
        rename_temporaries(symbols, &mut peeled);
        if let Some(exit) = found.label {
            retarget(&mut peeled, exit, end);
        }
        peeled.push(stmt.clone());
        *stmt = Stmt::Labelled(end, peeled);
    }
}

fn is_worth_peeling(symbols: &Symbols, body: &[Stmt], in_kernel: &Uses) -> bool {
    let summary = Summary::of(body);
    summary.loops == 0
        && summary.barriers == 0
        && summary.statements <= MAX_STATEMENTS
        && has_invariant_check(symbols, body)
        && Uses::of(body).keeps_its_temporaries(symbols, in_kernel)
}

fn has_invariant_check(symbols: &Symbols, body: &[Stmt]) -> bool {
    let mut changing: HashSet<_> = statements(body).filter_map(Stmt::target).collect();
    for stmt in body {
        if stmt.reads_any(|var| changing.contains(&var)) {
            continue;
        }
        if stmt.failure().is_some() {
            return true;
        }
        if let Stmt::Assign(var, value) = stmt
            && !symbols[*var].mutable
            && value.address().is_none_or(|address| symbols.space_of(address).is_read_only())
        {
            changing.remove(var);
        }
    }
    false
}
