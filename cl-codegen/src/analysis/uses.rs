//! How often each variable is read and assigned.

use crate::ir::{Stmt, Symbols, Var, statements};
use std::collections::HashMap;

/// The counts for a block at the time when they were taken.
pub struct Uses(HashMap<Var, Counts>);

#[derive(Clone, Copy, Default)]
struct Counts {
    reads: usize,
    assignments: usize,
}

impl Uses {
    pub fn of(block: &[Stmt]) -> Self {
        let mut counts = HashMap::<Var, Counts>::new();
        for stmt in statements(block) {
            stmt.reads(|var| counts.entry(var).or_default().reads += 1);
            if let Some(var) = stmt.target() {
                counts.entry(var).or_default().assignments += 1;
            }
        }
        Self(counts)
    }

    pub fn reads(&self, var: Var) -> usize {
        self.0.get(&var).map_or(0, |counts| counts.reads)
    }

    pub fn assignments(&self, var: Var) -> usize {
        self.0.get(&var).map_or(0, |counts| counts.assignments)
    }

    pub fn assigns(&self, var: Var) -> bool {
        self.assignments(var) > 0
    }

    /// Whether nothing else in the kernel reads the temporaries that this block assigns. Only then can the block have
    /// a second copy, with temporaries of its own.
    pub fn keeps_its_temporaries(&self, symbols: &Symbols, in_kernel: &Self) -> bool {
        let mut temporaries = self.0.keys().filter(|var| self.assigns(**var) && !symbols[**var].mutable);
        temporaries.all(|var| self.reads(*var) == in_kernel.reads(*var))
    }
}
