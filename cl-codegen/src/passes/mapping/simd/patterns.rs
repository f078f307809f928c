//! How the integers of neighbouring lanes relate, which decides how they reach memory.

use super::divergence::Divergence;
use crate::ir::{Address, Axis, Binary, Kernel, Operand, Query, Rvalue, Space, Stmt, Symbols, Unary, statements};

/// What holds in most vectors. It only steers a choice, so it may be wrong.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pattern {
    /// All lanes have one value, as in `i / width`.
    Same,
    /// Each lane has one more than the lane before it, as in `(i + 1) % width`.
    Consecutive,
    Scattered,
}

pub struct Patterns(Vec<Pattern>);

impl Patterns {
    pub fn of(kernel: &Kernel, divergence: &Divergence) -> Self {
        let mut patterns = Self(vec![Pattern::Same; kernel.symbols.vars.len()]);
        while patterns.propagate(kernel, divergence) {}
        while patterns.scatter_blends(kernel, divergence) {
            while patterns.propagate(kernel, divergence) {}
        }
        patterns
    }

    /// Lanes that have taken different ways have different values, unless those follow their ids. Most vectors stay
    /// together at a test of an id, as for the edge of a grid. Returns whether any pattern has changed.
    fn scatter_blends(&mut self, kernel: &Kernel, divergence: &Divergence) -> bool {
        let mut has_changed = false;
        for outermost in &kernel.body {
            let parts_lanes = |stmt: &Stmt| match stmt {
                Stmt::If(condition, ..) => self.get(*condition) != Pattern::Same && stmt.failure().is_none(),
                _ => false,
            };
            if !outermost.with_nested().any(parts_lanes) {
                continue;
            }
            for var in outermost.with_nested().filter(|stmt| divergence.blends(stmt)).filter_map(Stmt::target) {
                if self.0[var.0] == Pattern::Same {
                    self.0[var.0] = Pattern::Scattered;
                    has_changed = true;
                }
            }
        }
        has_changed
    }

    fn get(&self, operand: Operand) -> Pattern {
        operand.variable().map_or(Pattern::Same, |var| self.0[var.0])
    }

    /// The pattern of the places themselves. Only scalars in a slice can be consecutive.
    pub fn at(&self, symbols: &Symbols, address: &Address) -> Pattern {
        match address.indices().map(|index| self.get(index)).max().unwrap_or(Pattern::Same) {
            Pattern::Consecutive if address.path.len() > 1 || !symbols.space_of(address).is_global() => {
                Pattern::Scattered
            }
            pattern => pattern,
        }
    }

    /// Returns whether any pattern has changed.
    fn propagate(&mut self, kernel: &Kernel, divergence: &Divergence) -> bool {
        let mut has_changed = false;
        for stmt in statements(&kernel.body) {
            let Some(var) = stmt.target().filter(|var| divergence.varies((*var).into())) else { continue };
            let pattern = match stmt {
                Stmt::Assign(_, value) => self.given_by(&kernel.symbols, value),
                _ => Pattern::Scattered,
            };
            if pattern > self.0[var.0] {
                self.0[var.0] = pattern;
                has_changed = true;
            }
        }
        has_changed
    }

    fn given_by(&self, symbols: &Symbols, value: &Rvalue) -> Pattern {
        use Pattern::*;
        let mut widest = Same;
        value.operands(&mut |operand| widest = widest.max(self.get(*operand)));
        match *value {
            Rvalue::Query(Query::Axis(Axis::GlobalId | Axis::LocalId, 0)) => Consecutive,
            Rvalue::Load(ref address) if *symbols.space_of(address) == Space::Private => Scattered,
            _ if widest != Consecutive => widest,
            Rvalue::Use(_) | Rvalue::Select(..) => Consecutive,
            Rvalue::Unary(Unary::Cast(to), _) if !to.is_float() => Consecutive,
            Rvalue::Binary(op, a, b) => match (op.wrapping(), self.get(a), self.get(b)) {
                _ if op.is_overflow_test() => Same,
                (Binary::Lt | Binary::Eq, ..) | (Binary::Div | Binary::Shr, _, Same) => Same,
                (Binary::Sub, Consecutive, Consecutive) => Same,
                (Binary::Add, Same, _) | (Binary::Min | Binary::Max, ..) => Consecutive,
                (Binary::Add | Binary::Sub | Binary::Rem | Binary::And, _, Same) => Consecutive,
                _ => Scattered,
            },
            _ => Scattered,
        }
    }
}
