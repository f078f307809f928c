//! Makes a kernel a coroutine, so that a work-item gets from one barrier to the next within a single segment.
//!
//! At a barrier, a work-item notes the barrier's number and *pauses*: it leaves the body. The real barriers stand behind
//! the body, in a loop. In the next iteration, the work-item skips all that comes before its number, and goes on. That
//! costs a vote for each barrier of the kernel at every pause, so it is only for a kernel that could hang otherwise.
//!
//! ```text
//!                             let mut paused_at = 0;
//!                             loop {
//!                                 'pause: {
//! if c {                              if paused_at == 0 { taken = c; }
//!     first();                        if paused_at <= 1 { if taken {
//!     barrier();        =>                if paused_at == 0 { first(); paused_at = 1; break 'pause; }
//!     second();                           paused_at = 0;
//! }                                       second();
//!                                     } }
//!                                     return;
//!                                 }
//!                                 if paused_at == 1 { barrier(); }
//!                             }
//! ```

use super::vote::word;
use crate::Scalar;
use crate::analysis::assignment::read_before_assignment;
use crate::ir::{Barrier, Block, Const, Kernel, Label, LoopHint, Operand, Stmt, Symbols, Var};

/// In place of a barrier's number. Those start at 1, and follow the text.
const RUNNING: u32 = 0;

/// Returns the variable that holds the barrier's number.
pub fn run(Kernel { symbols, body, .. }: &mut Kernel) -> Var {
    let paused_at = symbols.new_mutable(Scalar::U32, "paused_at");
    let pause = symbols.new_label();
    let mut coroutine = Coroutine { symbols, paused_at, pause, barriers: Vec::new() };
    let mut resumable = coroutine.block(std::mem::take(body));
    resumable.push(Stmt::Break(Label::EXIT));

    let mut iteration = vec![Stmt::Labelled(pause, resumable)];
    for (barrier, number) in coroutine.barriers.into_iter().zip(1..) {
        let is_here = symbols.append_to(&mut iteration).equal(paused_at.into(), word(number));
        iteration.push(Stmt::when(is_here, vec![Stmt::Barrier(barrier)]));
    }
    // These must outlast an iteration. `paused_at` is among them, and starts as `RUNNING`.
    for var in read_before_assignment(symbols, &iteration) {
        symbols[var].mutable = true;
        body.push(Stmt::copy(var, Operand::Const(Const { ty: symbols[var].ty, bits: 0 })));
    }
    body.push(Stmt::Loop(iteration, LoopHint::None));
    paused_at
}

struct Coroutine<'a> {
    symbols: &'a mut Symbols,
    paused_at: Var,
    pause: Label,
    /// Those in the text so far.
    barriers: Vec<Barrier>,
}

impl Coroutine<'_> {
    fn block(&mut self, block: Block) -> Block {
        let mut out = Block::new();
        let mut plain = Block::new();
        for mut stmt in block {
            if !stmt.has_barrier() {
                plain.push(stmt);
                continue;
            }
            // A work-item must resume in the branch that it took, even if the condition has changed since.
            if let Stmt::If(condition, ..) = &mut stmt {
                let taken = self.symbols.new_mutable(Scalar::Bool, "taken");
                plain.push(Stmt::copy(taken, *condition));
                *condition = taken.into();
            }
            if let Stmt::Barrier(barrier) = stmt {
                plain.push(Stmt::copy(self.paused_at, word(self.last_number() + 1)));
                plain.push(Stmt::Break(self.pause));
                self.push_unless_paused_later(std::mem::take(&mut plain), &mut out);
                self.barriers.push(barrier);
                stmt = Stmt::copy(self.paused_at, word(RUNNING));
            } else {
                self.push_unless_paused_later(std::mem::take(&mut plain), &mut out);
                for inner in stmt.blocks_mut() {
                    *inner = self.block(std::mem::take(inner));
                }
            }
            self.push_unless_paused_later(vec![stmt], &mut out);
        }
        self.push_unless_paused_later(plain, &mut out);
        out
    }

    fn last_number(&self) -> u32 {
        self.barriers.len() as u32
    }

    /// Appends code that a work-item skips on its way to a barrier that is further down in the text.
    fn push_unless_paused_later(&mut self, code: Block, out: &mut Block) {
        if !code.is_empty() {
            let next = word(self.last_number() + 1);
            let enters = self.symbols.append_to(out).less(self.paused_at.into(), next);
            out.push(Stmt::when(enters, code));
        }
    }
}
