//! Tests before a loop whether an index stays in bounds, if it is a linear function of the counter.
//!
//! Such a value lies between those of the first and the last iteration, as long as no step in computing those two wraps.

use super::guards::Guards;
use crate::Scalar;
use crate::analysis::loops::CounterStep;
use crate::ir::{Binary, Builder, Operand, Rvalue, Unary, Var};
use std::collections::HashMap;

/// Longer computations are not followed.
const MAX_DEPTH: usize = 8;

/// A value in the first and in the last iteration.
type Ends = [Operand; 2];

pub struct Extremes<'a, 'b> {
    guards: &'a Guards<'b>,
    /// The counter, and each temporary that has been followed back to it.
    ends: HashMap<Var, Ends>,
    /// Conditions before the loop, any of which means that an operation may wrap or an index may be out of bounds.
    pub doubts: Vec<Operand>,
}

impl<'a, 'b> Extremes<'a, 'b> {
    /// The step must add a positive constant. A loop without iterations may raise doubts, which does no harm.
    pub fn new(before_loop: &mut Builder, guards: &'a Guards<'b>, step: CounterStep) -> Self {
        let (first, ty) = (step.counter.into(), before_loop.symbols[step.counter].ty);
        let mut last = before_loop.binary(Binary::Sub, guards.end, Operand::int(ty, 1));
        if let Some(stride @ 2..) = step.stride() {
            let distance = before_loop.binary(Binary::Sub, last, first);
            let distance = before_loop.cast(distance, ty.unsigned());
            let excess = before_loop.binary(Binary::Rem, distance, Operand::int(ty.unsigned(), stride));
            let excess = before_loop.cast(excess, ty);
            last = before_loop.binary(Binary::Sub, last, excess);
        }
        Self { guards, ends: HashMap::from([(step.counter, [first, last])]), doubts: Vec::new() }
    }

    /// Whether the doubts cover overflow in the operation that gives this temporary.
    pub fn covers(&self, var: Var) -> bool {
        self.ends.contains_key(&var)
    }

    /// Adds the doubt that the index may not be below `len`, and says whether it could.
    pub fn bound(&mut self, before_loop: &mut Builder, index: Operand, len: Operand) -> bool {
        if !self.is_linear(before_loop, index, MAX_DEPTH) {
            return false;
        }
        let Some(ends) = self.ends_of(before_loop, index) else { return false };
        for end in ends {
            // A negative index becomes too large.
            let end = before_loop.cast(end, Scalar::U64);
            let is_inside = before_loop.less(end, len);
            self.doubts.push(before_loop.not(is_inside));
        }
        true
    }

    fn is_linear(&self, builder: &Builder, value: Operand, depth: usize) -> bool {
        let ty = builder.symbols.type_of(value);
        if ty.is_float() || ty == Scalar::Bool || ty == Scalar::Char {
            return false;
        }
        let is_invariant = |operand| self.guards.invariant(operand).is_some();
        if is_invariant(value) || value.variable().is_some_and(|var| self.covers(var)) {
            return true;
        }
        let Some(depth) = depth.checked_sub(1) else { return false };
        match self.guards.definition(value) {
            Some(&Rvalue::Unary(Unary::Cast(_), a)) => self.is_linear(builder, a, depth),
            Some(&Rvalue::Binary(op, a, b)) => {
                let keeps_it_linear = match op.wrapping() {
                    Binary::Add | Binary::Sub => true,
                    Binary::Mul => is_invariant(a) || is_invariant(b),
                    _ => false,
                };
                keeps_it_linear
                    && !op.is_overflow_test()
                    && self.is_linear(builder, a, depth)
                    && self.is_linear(builder, b, depth)
            }
            _ => false,
        }
    }

    /// The value must be linear.
    fn ends_of(&mut self, before_loop: &mut Builder, value: Operand) -> Option<Ends> {
        if let Some(invariant) = self.guards.invariant(value) {
            return Some([invariant; 2]);
        }
        let var = value.variable()?;
        if let Some(ends) = self.ends.get(&var) {
            return Some(*ends);
        }
        let ends = match *self.guards.definition(value)? {
            Rvalue::Unary(Unary::Cast(to), a) => self.ends_of(before_loop, a)?.map(|a| self.cast(before_loop, a, to)),
            Rvalue::Binary(op, a, b) => {
                let (a, b) = (self.ends_of(before_loop, a)?, self.ends_of(before_loop, b)?);
                let (op, test) = (op.wrapping(), op.wrapping().overflow_test()?);
                [0, 1].map(|end| {
                    self.doubts.push(before_loop.binary(test, a[end], b[end]));
                    before_loop.binary(op, a[end], b[end])
                })
            }
            _ => return None,
        };
        self.ends.insert(var, ends);
        Some(ends)
    }

    /// Adds the doubt that the cast changes the number.
    fn cast(&mut self, before_loop: &mut Builder, value: Operand, to: Scalar) -> Operand {
        let from = before_loop.symbols.type_of(value);
        if from.min_value() < to.min_value() {
            self.doubts.push(before_loop.less(value, Operand::int(from, to.min_value())));
        }
        if to.max_value() < from.max_value() {
            self.doubts.push(before_loop.less(Operand::int(from, to.max_value()), value));
        }
        before_loop.cast(value, to)
    }
}
