//! Where in its memory each access lies, as far as that shows whether two of them can overlap.

use super::linear::{Sum, Sums, low_zeros};
use crate::ir::{Kernel, Step, Stmt, StmtId, Symbols};
use std::collections::HashMap;

/// A path with its indices worked out. An empty one may be anywhere in its memory.
#[derive(Default, PartialEq)]
pub struct Place(Vec<Part>);

#[derive(PartialEq)]
enum Part {
    Index(Sum),
    Field { variant: usize, index: usize },
    Tag,
}

impl Place {
    /// For two accesses to one memory, in one iteration of any loop that holds both.
    pub fn may_overlap(&self, other: &Self) -> bool {
        for pair in self.0.iter().zip(&other.0) {
            match pair {
                (Part::Index(a), Part::Index(b)) if a.is_parallel_to(b) && a.constant != b.constant => return false,
                (Part::Index(_), Part::Index(_)) => {}
                (a, b) if a == b => {}
                (Part::Field { variant: a, .. }, Part::Field { variant: b, .. }) => return a != b,
                _ => return true,
            }
        }
        true
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        !self.0.is_empty() && self == other
    }
}

#[derive(Default)]
pub struct Places {
    known: HashMap<StmtId, Place>,
    anywhere: Place,
}

impl Places {
    pub fn find(kernel: &Kernel) -> Self {
        let mut places = Self::default();
        places.add_block(&kernel.symbols, &kernel.body, &mut Sums::new(&low_zeros(kernel)));
        places
    }

    pub fn of(&self, stmt: &Stmt) -> &Place {
        self.known.get(&std::ptr::from_ref(stmt)).unwrap_or(&self.anywhere)
    }

    fn add_block(&mut self, symbols: &Symbols, block: &[Stmt], sums: &mut Sums) {
        for stmt in block {
            let address = match stmt {
                Stmt::Assign(_, value) => value.address(),
                Stmt::Store(address, _) => Some(address),
                _ => None,
            };
            if let Some(address) = address {
                let parts = address.path.iter().map(|step| match *step {
                    Step::Index(index) => Part::Index(sums.of(symbols, index)),
                    Step::Field { variant, index } => Part::Field { variant, index },
                    Step::Tag => Part::Tag,
                });
                self.known.insert(stmt, Place(parts.collect()));
            }
            for inner in stmt.blocks() {
                // That forgets what another branch or an earlier iteration may have assigned.
                sums.step_over(symbols, stmt);
                self.add_block(symbols, inner, sums);
            }
            sums.step_over(symbols, stmt);
        }
    }
}
