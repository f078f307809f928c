//! Tells the driver which loops to unroll.
//!
//! ```text
//! loop {                              #[unroll] loop {
//!     if !(k < 8) { break 'a; }           if !(k < 8) { break 'a; }
//!     private[k] = x[k];        =>        private[k] = x[k];
//!     k = exact(k + 1);                   k = exact(k + 1);
//! }                                   }
//! ```

use crate::analysis::loops::{CountedLoop, ExitTest};
use crate::analysis::uniformity::Uniformity;
use crate::ir::{Kernel, LoopHint, Rvalue, Space, Stmt, Summary, Symbols, for_each_stmt_mut, statements};
use crate::profile::Unrolling;
use std::collections::HashSet;

const MAX_ITERATIONS: i128 = 64;
/// A larger array would not fit a GPU's registers anyway.
const MAX_ARRAY_BYTES: usize = 512;
const MAX_UNROLLED_STATEMENTS: usize = 4096;
const MAX_STATEMENTS_IN_COPIES: usize = 384;
/// For a function such as `exp`.
const STATEMENTS_IN_ROUTINE: usize = 40;

/// Decides on the loops that have a small, constant number of iterations.
pub fn constant_loops(Kernel { symbols, body, .. }: &mut Kernel, unrolling: Unrolling) {
    decide(symbols, body, unrolling);
}

/// Returns the number of statements that the block will have once the driver has unrolled it.
fn decide(symbols: &Symbols, block: &mut [Stmt], unrolling: Unrolling) -> usize {
    let mut total = 0usize;
    for stmt in block {
        let inner = stmt.blocks_mut().map(|inner| decide(symbols, inner, unrolling)).fold(0, usize::saturating_add);
        let unrolled = match stmt {
            Stmt::Loop(body, hint) => decide_loop(symbols, body, inner, hint, unrolling),
            _ => None,
        };
        total = total.saturating_add(unrolled.unwrap_or(inner.saturating_add(1)));
    }
    total
}

/// Returns the size of the loop if it is to be unrolled, given that of its body.
fn decide_loop(symbols: &Symbols, body: &[Stmt], size: usize, hint: &mut LoopHint, rule: Unrolling) -> Option<usize> {
    let counted = CountedLoop::of(body)?;
    let iterations = counted.estimated_iterations().filter(|count| (1..=MAX_ITERATIONS).contains(count))?;
    let unrolled_size = size.saturating_mul(iterations as usize);
    match (rule, *hint) {
        (Unrolling::SmallArrays, LoopHint::None | LoopHint::Unroll) => {
            let is_small_enough = *hint == LoopHint::Unroll || unrolled_size <= MAX_UNROLLED_STATEMENTS;
            if !is_small_enough || !indexes_small_array(symbols, &counted) {
                return None;
            }
            *hint = LoopHint::Unroll;
            Some(unrolled_size)
        }
        (Unrolling::AtMost(limit), LoopHint::Unroll) if unrolled_size > limit => {
            *hint = LoopHint::UnrollBy(1);
            None
        }
        (Unrolling::AtMost(_), LoopHint::Unroll) => Some(unrolled_size),
        _ => None,
    }
}

/// Whether the loop indexes a small private array with its counter, or with something computed from that.
fn indexes_small_array(symbols: &Symbols, counted: &CountedLoop) -> bool {
    let mut derived = HashSet::from([counted.counter()]);
    for stmt in statements(counted.test.head).chain(statements(counted.work)) {
        if let Some(address) = stmt.address() {
            let memory = &symbols[address.memory];
            let is_small_array = memory.space == Space::Private && memory.ty.size() <= MAX_ARRAY_BYTES;
            if is_small_array
                && address.indices().filter_map(|index| index.variable()).any(|var| derived.contains(&var))
            {
                return true;
            }
        } else if stmt.reads_any(|var| derived.contains(&var)) {
            derived.extend(stmt.target());
        }
    }
    false
}

/// Makes `copies` of each short loop that only reads memory, and whose end all items share but the program does not know.
/// A longer loop gets fewer.
pub fn short_loops(kernel: &mut Kernel, copies: u32) {
    let uniformity = Uniformity::of(kernel);
    for_each_stmt_mut(&mut kernel.body, &mut |stmt| {
        let Stmt::Loop(body, hint @ LoopHint::None) = stmt else { return };
        let Some(test) = ExitTest::of(body).filter(ExitTest::is_bare) else { return };
        let has_shared_end = !uniformity.varies(test.right) && test.right.constant().is_none();
        let fitting = MAX_STATEMENTS_IN_COPIES / length(body);
        if has_shared_end && only_reads(body) && fitting >= 2 {
            *hint = LoopHint::UnrollBy(copies.min(1 << fitting.ilog2()));
        }
    });
}

fn only_reads(body: &[Stmt]) -> bool {
    let summary = Summary::of(body);
    summary.only_computes() && summary.stores == 0 && body.iter().flat_map(Stmt::exits).count() == 1
}

fn length(body: &[Stmt]) -> usize {
    let calls_routine =
        |stmt: &Stmt| matches!(stmt, Stmt::Assign(_, Rvalue::Math(op, _)) if !op.is_vector_instruction());
    statements(body).map(|stmt| if calls_routine(stmt) { STATEMENTS_IN_ROUTINE } else { 1 }).sum()
}
