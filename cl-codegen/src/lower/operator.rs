//! Operators, with Rust's order of evaluation and Rust's checks.

use super::expr::Access;
use super::value::Value;
use super::{Flow, Lowering};
use crate::Scalar;
use crate::definition::{FnDef, Probe};
use crate::ir::{Binary, Operand, Rvalue, Unary};
use crate::syntax::{BinaryOp, Expr, Position, ProbeId, UnaryOp};

impl Lowering {
    pub(super) fn operator(
        &mut self,
        op: BinaryOp,
        left: &'static Expr,
        right: &'static Expr,
        probe: ProbeId,
        position: Position,
    ) -> Flow<Value> {
        use BinaryOp::*;
        let callee = self.callee(probe)?;
        let borrows = matches!(op, Eq | Ne | Lt | Le | Gt | Ge) && matches!(*self.define(callee), FnDef::Source(..));
        let mut operand =
            |expr| if borrows { self.place(expr, Access::Read).map(Value::Ref) } else { self.value(expr) };
        let operands = vec![operand(left)?, operand(right)?];
        self.move_to(position);
        self.call(callee, operands)
    }

    pub(super) fn compound_assignment(
        &mut self,
        target: &'static Expr,
        value: &'static Expr,
        probe: ProbeId,
        position: Position,
        order: Option<ProbeId>,
    ) -> Flow<()> {
        let callee = self.callee(probe)?;
        // Rust evaluates the value first only where both sides are written as primitives.
        let value_first = match order.map(|order| self.probe(order)) {
            Some(Probe::Flag(value_first)) => *value_first,
            _ => matches!(*self.define(callee), FnDef::Intrinsic(_)),
        };
        let early = value_first.then(|| self.value(value)).transpose()?;
        let place = self.place(target, Access::Write)?;
        let value = early.map_or_else(|| self.value(value), Ok)?;
        self.move_to(position);
        self.call(callee, vec![Value::Ref(place), value]).map(drop)
    }

    pub(super) fn primitive_unary(&mut self, op: UnaryOp, a: Operand) -> Flow<Operand> {
        let ty = self.symbols.type_of(a);
        if op == UnaryOp::Not {
            return Ok(self.not(a));
        }
        if self.shared.overflow_checks && ty.is_signed() {
            let overflows = self.binary(Binary::Eq, a, Operand::int(ty, ty.min_value()));
            self.fault_if(overflows, "attempt to negate with overflow")?;
        }
        Ok(self.compute(Rvalue::Unary(Unary::Neg, a)))
    }

    pub(super) fn primitive_binary(&mut self, op: BinaryOp, a: Operand, b: Operand) -> Flow<Operand> {
        use BinaryOp::*;
        match op {
            Add => self.arithmetic(Binary::Add, a, b, "attempt to add with overflow"),
            Sub => self.arithmetic(Binary::Sub, a, b, "attempt to subtract with overflow"),
            Mul => self.arithmetic(Binary::Mul, a, b, "attempt to multiply with overflow"),
            Div => self.division(Binary::Div, a, b, ["attempt to divide by zero", "attempt to divide with overflow"]),
            Rem => {
                let by_zero = "attempt to calculate the remainder with a divisor of zero";
                self.division(Binary::Rem, a, b, [by_zero, "attempt to calculate the remainder with overflow"])
            }
            Shl => self.shift(Binary::Shl, a, b, "attempt to shift left with overflow"),
            Shr => self.shift(Binary::Shr, a, b, "attempt to shift right with overflow"),
            BitAnd => Ok(self.binary(Binary::And, a, b)),
            BitOr => Ok(self.binary(Binary::Or, a, b)),
            BitXor => Ok(self.binary(Binary::Xor, a, b)),
            Eq | Ne | Lt | Le | Gt | Ge => Ok(self.compare(op, a, b)),
        }
    }

    pub(super) fn compare(&mut self, op: BinaryOp, a: Operand, b: Operand) -> Operand {
        let float = self.symbols.type_of(a).is_float();
        let (test, a, b, negated) = match op {
            BinaryOp::Lt => (Binary::Lt, a, b, false),
            BinaryOp::Gt => (Binary::Lt, b, a, false),
            BinaryOp::Le if float => (Binary::Le, a, b, false),
            BinaryOp::Ge if float => (Binary::Le, b, a, false),
            BinaryOp::Le => (Binary::Lt, b, a, true),
            BinaryOp::Ge => (Binary::Lt, a, b, true),
            _ => (Binary::Eq, a, b, op == BinaryOp::Ne),
        };
        let result = self.binary(test, a, b);
        if negated { self.not(result) } else { result }
    }

    fn arithmetic(&mut self, op: Binary, a: Operand, b: Operand, message: &'static str) -> Flow<Operand> {
        match op.overflow_test().filter(|_| self.shared.overflow_checks && !self.symbols.type_of(a).is_float()) {
            Some(test) => {
                let overflows = self.binary(test, a, b);
                self.fault_if(overflows, message)?;
                Ok(self.binary(op.exact(), a, b))
            }
            None => Ok(self.binary(op, a, b)),
        }
    }

    fn division(
        &mut self,
        op: Binary,
        a: Operand,
        b: Operand,
        [by_zero, overflow]: [&'static str; 2],
    ) -> Flow<Operand> {
        let ty = self.symbols.type_of(a);
        if !ty.is_float() {
            let zero = self.binary(Binary::Eq, b, Operand::int(ty, 0));
            self.fault_if(zero, by_zero)?;
        }
        if ty.is_signed() {
            let least = self.binary(Binary::Eq, a, Operand::int(ty, ty.min_value()));
            let minus_one = self.binary(Binary::Eq, b, Operand::int(ty, -1));
            let overflows = self.binary(Binary::And, least, minus_one);
            self.fault_if(overflows, overflow)?;
        }
        Ok(self.binary(op, a, b))
    }

    fn shift(&mut self, op: Binary, a: Operand, count: Operand, message: &'static str) -> Flow<Operand> {
        let last_bit = self.symbols.type_of(a).bits() - 1;
        if self.shared.overflow_checks {
            let unsigned = self.symbols.type_of(count).unsigned();
            let count = self.cast(count, unsigned);
            let overflows = self.binary(Binary::Lt, Operand::int(unsigned, last_bit), count);
            self.fault_if(overflows, message)?;
        }
        let count = self.cast(count, Scalar::U32);
        let count = self.binary(Binary::And, count, Operand::int(Scalar::U32, last_bit));
        Ok(self.binary(op, a, count))
    }
}
