//! Finds the variables that C must hold in vectors, once the pass [`simd`](crate::passes::mapping::simd) has run.

use crate::ir::{Axis, Kernel, Operand, Query, Rvalue, Space, Stmt, Symbols, statements};
use fixedbitset::FixedBitSet;

pub struct Vectors(FixedBitSet);

impl Vectors {
    /// It is empty for a kernel that is not vector code.
    pub fn of(kernel: &Kernel) -> Self {
        let mut vectors = Self(FixedBitSet::with_capacity(kernel.symbols.vars.len()));
        while kernel.vector_width.is_some() && vectors.propagate(kernel) {}
        vectors
    }

    pub fn contains(&self, operand: Operand) -> bool {
        operand.variable().is_some_and(|var| self.0.contains(var.0))
    }

    /// Returns whether it found any.
    fn propagate(&mut self, kernel: &Kernel) -> bool {
        let mut found = false;
        for stmt in statements(&kernel.body) {
            if let Some(var) = stmt.target()
                && self.gives_vector(&kernel.symbols, stmt)
            {
                found |= !self.0.put(var.0);
            }
        }
        found
    }

    fn gives_vector(&self, symbols: &Symbols, stmt: &Stmt) -> bool {
        match stmt {
            Stmt::Assign(_, Rvalue::Query(Query::Axis(Axis::LocalId, 0))) | Stmt::Atomic(..) => true,
            Stmt::Assign(_, Rvalue::Load(address)) if *symbols.space_of(address) == Space::Private => true,
            Stmt::Ballot(..) | Stmt::Shuffle(..) => false,
            _ => stmt.reads_any(|var| self.0.contains(var.0)),
        }
    }
}
