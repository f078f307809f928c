//! Unrolls short loops over slices, where that lets their accesses be [merged](super::merge).
//!
//! ```text
//! let mut k = 0;
//! 'a: { loop {                            sum = sum + x[2 * i];
//!     if !(k < 2) { break 'a; }     =>    sum = sum + x[2 * i + 1];
//!     sum = sum + x[2 * i + k];
//!     k = k + 1;
//! } }
//! ```

use super::{merge, small_element};
use crate::analysis::loops::{CountedLoop, Loop};
use crate::ir::{Block, Kernel, LoopHint, Rvalue, Stmt, Summary, Symbols, rename_temporaries, statements};
use crate::passes::optimise::{dead_code, simplify, structure};

const MAX_ITERATIONS: i128 = 32;
const MAX_UNROLLED_STATEMENTS: usize = 2048;

pub fn run(kernel: &mut Kernel) {
    let mut trial = kernel.clone();
    if !unroll_short_loops(&mut trial.symbols, &mut trial.body) {
        return;
    }
    // Only with the counters folded can `merge` tell what it would gain.
    simplify::run(&mut trial);
    dead_code::run(&mut trial);
    structure::run(&mut trial);
    if merge::count(&trial) > merge::count(kernel) {
        *kernel = trial;
    }
}

/// Returns whether it unrolled any.
fn unroll_short_loops(symbols: &mut Symbols, block: &mut Block) -> bool {
    let mut changed = false;
    for mut stmt in std::mem::take(block) {
        if let Some(copies) = unrolled(symbols, block, &stmt) {
            block.extend(copies);
            changed = true;
            continue;
        }
        for inner in stmt.blocks_mut() {
            changed |= unroll_short_loops(symbols, inner);
        }
        block.push(stmt);
    }
    changed
}

/// The iterations one after another, if the statement is a short loop between constants. `before` precedes it.
fn unrolled(symbols: &mut Symbols, before: &[Stmt], stmt: &Stmt) -> Option<Block> {
    let Loop { label, body, hint } = Loop::of(stmt)?;
    let counted = CountedLoop::of(body)?;
    let has_usual_exit = counted.test.is_bare() && label.is_none_or(|label| label == counted.test.exit);
    if !has_usual_exit || !matches!(hint, LoopHint::None | LoopHint::Unroll) {
        return None;
    }
    let sets_counter = |stmt: &&Stmt| stmt.with_nested().any(|stmt| stmt.target() == Some(counted.counter()));
    let Stmt::Assign(_, Rvalue::Use(start)) = before.iter().rfind(sets_counter)? else { return None };
    let iterations = counted.iterations_from(start.integer()?).filter(|count| (2..=MAX_ITERATIONS).contains(count))?;
    if !suits(symbols, counted.work, iterations as usize) {
        return None;
    }

    let head = counted.test.head;
    let mut copies = Block::new();
    for _ in 0..iterations {
        let mut copy = [head, &body[head.len() + 1..]].concat();
        rename_temporaries(symbols, &mut copy);
        copies.append(&mut copy);
    }
    // What follows the loop may use the values of its last test.
    copies.extend_from_slice(head);
    if label.is_none() {
        copies.push(Stmt::Break(counted.test.exit));
    }
    Some(copies)
}

/// Whether the work is short, always runs to its end, and uses a slice of small elements.
fn suits(symbols: &Symbols, work: &[Stmt], iterations: usize) -> bool {
    let summary = Summary::of(work);
    summary.statements * iterations <= MAX_UNROLLED_STATEMENTS
        && summary.only_computes()
        && work.iter().flat_map(Stmt::exits).next().is_none()
        && statements(work).filter_map(Stmt::address).any(|address| small_element(symbols, address).is_some())
}
