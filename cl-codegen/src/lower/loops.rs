//! Lowers a loop, again and again until its variables have their final [shapes](super::cell).
//!
//! If each attempt at a loop took the loops inside it through all their attempts, a nest would take exponential time.
//! So a loop starts with *drafts*, in which each inner loop gets one attempt. Only once its own variables have settled
//! do the inner loops get as many as they need.

use super::{Flow, Lowering, Stop};
use crate::ir::Stmt;
use crate::syntax::Unroll;

/// Of one loop. Only a reference that finds ever new things to point to needs so many.
const MAX_ATTEMPTS: usize = 128;
/// Of all loops in a nest. A nest can be built so that drafts settle nothing.
const MAX_RETRIES: usize = 4096;

/// An attempt at a loop that is under way.
pub struct ActiveLoop {
    pub number: u32,
    pub first_cell: usize,
    pub first_var: usize,
    /// A variable has grown after the attempt relied on its shape.
    pub is_stale: bool,
    is_draft: bool,
    has_unfinished_inner_loop: bool,
}

impl Lowering {
    pub(super) fn repeat(&mut self, unroll: Unroll, mut body: impl FnMut(&mut Self) -> Flow<()>) -> Flow<()> {
        if self.loops.is_empty() {
            self.retries = 0;
        }
        let exits_before: Vec<usize> = self.joins.iter().map(|join| join.exits.len()).collect();
        let sites_before = self.shared.sites.len();
        let growth_before = self.growth_mark();
        let mut is_draft = true;
        for _ in 0..MAX_ATTEMPTS {
            self.begin_attempt(is_draft);
            let iteration = self.branch(&mut body)?;
            let Some(attempt) = self.loops.pop() else { break };

            let is_finished = !attempt.is_stale && !attempt.has_unfinished_inner_loop;
            let outer_loop_will_retry = self.loops.iter().any(|outer| outer.is_draft || outer.is_stale);
            if is_finished || outer_loop_will_retry {
                if let Some(outer) = self.loops.last_mut() {
                    outer.has_unfinished_inner_loop |= !is_finished;
                }
                self.emit(Stmt::Loop(iteration, unroll.into()));
                return Err(Stop::Diverged);
            }

            self.retries += 1;
            if self.retries > MAX_RETRIES {
                return self.error(
                    "these nested loops give their enums and references new cases too often to be compiled; \
                     start such variables with the case that they end with, or keep a flag and a value",
                );
            }
            is_draft = attempt.is_stale;
            self.shared.sites.truncate(sites_before.max(self.shared.functions.end_of_sites));
            self.shrink_to(growth_before);
            for (join, count) in self.joins.iter_mut().zip(&exits_before) {
                join.exits.truncate(*count);
            }
        }
        self.error("a reference in this loop may point to too many different things; keep an index instead")
    }

    fn begin_attempt(&mut self, is_draft: bool) {
        self.loops_begun += 1;
        self.loops.push(ActiveLoop {
            number: self.loops_begun,
            first_cell: self.cells.len(),
            first_var: self.symbols.vars.len(),
            is_stale: false,
            is_draft,
            has_unfinished_inner_loop: false,
        });
    }
}
