//! Gives a counted loop that still has checks a fast version without them, which drivers can unroll.
//!
//! A check of invariant values, or of the counter at an invariant offset, becomes a [guard](guards) before the loop. On
//! a GPU, a loop that only reads memory can also [run past](speculate) its other checks, and note in a flag that one
//! failed. Whenever the guard or the flag says so, the loop as written runs from its start, and so raises exactly the
//! fault that it would have.
//!
//! ```text
//! 'a: { loop {                                let may_fail = len(x) < n;
//!     if !(k < n) { break 'a; }               if !may_fail {
//!     if !(k < len(x)) { fault(0); }    =>        // the loop without the check
//!     sum = sum + x[k];                       }
//!     k = exact(k + 1);                       if may_fail {
//! } }                                             // the loop as it was
//!                                             }
//! ```

mod extremes;
mod guards;
mod short_counter;
mod speculate;

use crate::Scalar;
use crate::analysis::loops::{CountedLoop, Loop};
use crate::analysis::uses::Uses;
use crate::ir::{Block, Kernel, Label, Operand, Stmt, Summary, Symbols, rename_temporaries, retarget, rewrite};
use guards::Guards;

/// `speculated_iterations` is how far a loop may run past a failed check, if it may at all. `narrows` says whether the
/// device gains by [counters of 32 bits](short_counter).
pub fn run(Kernel { symbols, body, .. }: &mut Kernel, speculated_iterations: Option<u64>, narrows: bool) {
    let in_kernel = Uses::of(body);
    Versioner { symbols, in_kernel, speculated_iterations, narrows }.block(body);
}

struct Versioner<'a> {
    symbols: &'a mut Symbols,
    in_kernel: Uses,
    speculated_iterations: Option<u64>,
    narrows: bool,
}

impl Versioner<'_> {
    fn block(&mut self, block: &mut Block) {
        for mut stmt in std::mem::take(block) {
            let versions = match stmt {
                Stmt::Loop(..) => self.versions_of_last_loop(&stmt),
                _ => self.versions(&stmt),
            };
            if let Some(versions) = versions {
                block.extend(versions);
                continue;
            }
            for inner in stmt.blocks_mut() {
                self.block(inner);
            }
            block.push(stmt);
        }
    }

    /// A loop that ends the kernel is left by returning. It needs a label, so that the slow version can follow it.
    fn versions_of_last_loop(&mut self, stmt: &Stmt) -> Option<Block> {
        let exit = self.symbols.new_label();
        let mut inner = vec![stmt.clone()];
        retarget(&mut inner, Label::EXIT, exit);
        let mut versions = self.versions(&Stmt::Labelled(exit, inner))?;
        versions.push(Stmt::Break(Label::EXIT));
        Some(versions)
    }

    fn versions(&mut self, original: &Stmt) -> Option<Block> {
        let Loop { label, body, hint } = Loop::of(original)?;
        let counted = CountedLoop::of(body).filter(|counted| self.suits(counted, body, label))?;
        let mut out = Block::new();
        let mut builder = self.symbols.append_to(&mut out);
        let guards = Guards::new(&mut builder, &counted, body)?;

        let mut fast_body = body.to_vec();
        let mut doubts = Vec::new();
        rewrite(&mut fast_body, &mut |stmt, block| match stmt
            .failure()
            .and_then(|failure| guards.may_happen(&mut builder, failure))
        {
            Some(doubt) => doubts.push(doubt),
            None => block.push(stmt),
        });
        let speculation = self.speculated_iterations.filter(|_| speculate::is_possible(builder.symbols, &fast_body));
        if doubts.is_empty() && speculation.is_none() {
            return None;
        }

        let needs_checks = builder.symbols.new_mutable(Scalar::Bool, "checked");
        if let Some(max_iterations) = speculation {
            let body = &mut fast_body;
            doubts.extend(speculate::flag_checks(&mut builder, &guards, &counted, body, needs_checks, max_iterations));
        }
        if self.narrows {
            doubts.extend(short_counter::narrow(&mut builder, &mut fast_body, guards.end));
        }
        let fast_loop = Stmt::Labelled(counted.test.exit, vec![Stmt::Loop(fast_body, hint)]);
        let fast = match speculation {
            Some(_) => speculate::undone_on_failure(builder.symbols, fast_loop, needs_checks),
            None => vec![fast_loop],
        };
        let mut slow = vec![original.clone()];
        rename_temporaries(builder.symbols, &mut slow);

        let any_doubt = doubts.into_iter().fold(Operand::FALSE, |any, doubt| builder.or(any, doubt));
        out.push(Stmt::copy(needs_checks, any_doubt));
        out.push(Stmt::If(any_doubt, Block::new(), fast));
        out.push(Stmt::when(needs_checks.into(), slow));
        Some(out)
    }

    /// Whether it is an innermost loop with checks, which counts upwards and can be copied.
    fn suits(&self, counted: &CountedLoop, body: &[Stmt], label: Option<Label>) -> bool {
        let summary = Summary::of(body);
        label == Some(counted.test.exit)
            && counted.step.op.is_exact()
            && counted.step.stride().is_some()
            && summary.faults > 0
            && summary.only_computes_and_checks()
            && Uses::of(body).keeps_its_temporaries(self.symbols, &self.in_kernel)
    }
}
