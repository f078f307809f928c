//! Appends computations to a block.

use super::{Address, Axis, Binary, Block, Label, Operand, Query, Rvalue, Stmt, Symbols, Unary, fold};
use crate::Scalar;

pub struct Builder<'a> {
    pub symbols: &'a mut Symbols,
    pub block: &'a mut Block,
}

impl Builder<'_> {
    pub fn push(&mut self, stmt: Stmt) {
        self.block.push(stmt);
    }

    /// Assigns the value to a new temporary, unless it folds.
    pub fn compute(&mut self, value: Rvalue) -> Operand {
        if let Some(folded) = fold(&value) {
            return folded;
        }
        let var = self.symbols.new_temporary(self.symbols.type_of_rvalue(&value));
        self.push(Stmt::Assign(var, value));
        var.into()
    }

    pub fn binary(&mut self, op: Binary, a: Operand, b: Operand) -> Operand {
        self.compute(Rvalue::Binary(op, a, b))
    }

    pub fn less(&mut self, a: Operand, b: Operand) -> Operand {
        self.binary(Binary::Lt, a, b)
    }

    pub fn equal(&mut self, a: Operand, b: Operand) -> Operand {
        self.binary(Binary::Eq, a, b)
    }

    pub fn and(&mut self, a: Operand, b: Operand) -> Operand {
        self.binary(Binary::And, a, b)
    }

    pub fn or(&mut self, a: Operand, b: Operand) -> Operand {
        self.binary(Binary::Or, a, b)
    }

    pub fn not(&mut self, a: Operand) -> Operand {
        self.compute(Rvalue::Unary(Unary::Not, a))
    }

    pub fn break_unless_less(&mut self, a: Operand, b: Operand, label: Label) {
        let is_less = self.less(a, b);
        let is_not_less = self.not(is_less);
        self.push(Stmt::break_if(is_not_less, label));
    }

    /// `a * b + c`, which must not overflow.
    pub fn multiply_add(&mut self, a: Operand, b: Operand, c: Operand) -> Operand {
        let product = self.binary(Binary::MulExact, a, b);
        self.binary(Binary::AddExact, product, c)
    }

    pub fn cast(&mut self, a: Operand, to: Scalar) -> Operand {
        self.compute(Rvalue::Unary(Unary::Cast(to), a))
    }

    pub fn load(&mut self, address: Address) -> Operand {
        self.compute(Rvalue::Load(address))
    }

    pub fn query(&mut self, axis: Axis, dimension: u8) -> Operand {
        self.compute(Rvalue::Query(Query::Axis(axis, dimension)))
    }
}
