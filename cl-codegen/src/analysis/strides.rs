//! How far apart the values of neighbouring items lie.

use crate::ir::{Address, Axis, Binary, Kernel, Operand, Query, Rvalue, Space, Stmt, Symbols, statements};

/// Items whose indices lie further apart than this do not share a vector.
const MAX_SMALL_FACTOR: i128 = 4;

/// Roughly how a value differs between neighbours along a dimension. It only steers a choice, so it may be wrong.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stride {
    Zero,
    Small,
    Large,
}

pub struct Strides {
    dimension: u8,
    of_variables: Vec<Stride>,
}

impl Strides {
    pub fn along(kernel: &Kernel, dimension: u8) -> Self {
        let mut strides = Self { dimension, of_variables: vec![Stride::Zero; kernel.symbols.vars.len()] };
        while strides.propagate(kernel) {}
        strides
    }

    /// Returns whether any stride grew.
    fn propagate(&mut self, kernel: &Kernel) -> bool {
        let mut grew = false;
        for stmt in statements(&kernel.body) {
            let Some(var) = stmt.target() else { continue };
            let stride = self.given_by(&kernel.symbols, stmt);
            if stride > self.of_variables[var.0] {
                self.of_variables[var.0] = stride;
                grew = true;
            }
        }
        grew
    }

    fn given_by(&self, symbols: &Symbols, stmt: &Stmt) -> Stride {
        let Stmt::Assign(_, value) = stmt else { return Stride::Large };
        let mut widest = Stride::Zero;
        stmt.reads(|var| widest = widest.max(self.of_variables[var.0]));
        let is_small = |factor: &Operand| factor.integer().is_some_and(|factor| factor.abs() <= MAX_SMALL_FACTOR);
        match value {
            Rvalue::Query(Query::Axis(Axis::GlobalId | Axis::LocalId, dimension)) if *dimension == self.dimension => {
                Stride::Small
            }
            Rvalue::Load(address) if *symbols.space_of(address) == Space::Private => Stride::Large,
            _ if widest == Stride::Zero => widest,
            Rvalue::Binary(Binary::Mul | Binary::MulExact, a, b) if is_small(a) || is_small(b) => widest,
            Rvalue::Binary(Binary::Mul | Binary::MulExact | Binary::Shl, ..) | Rvalue::Load(_) => Stride::Large,
            _ => widest,
        }
    }

    /// Only the innermost index can keep neighbours close in memory.
    pub fn at(&self, address: &Address) -> Stride {
        address.indices().fold(Stride::Zero, |outer, index| match outer {
            Stride::Zero => index.variable().map_or(Stride::Zero, |var| self.of_variables[var.0]),
            Stride::Small | Stride::Large => Stride::Large,
        })
    }
}
