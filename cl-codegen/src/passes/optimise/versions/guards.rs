//! Finds, for a check in a counted loop, one test before the loop that can rule it out.

use crate::Scalar;
use crate::analysis::loops::CountedLoop;
use crate::analysis::uses::Uses;
use crate::ir::{Binary, Builder, Operand, Rvalue, Stmt, Unary, Var, statements};
use std::collections::HashMap;

pub struct Guards<'a> {
    counter: Operand,
    /// The loop's end, as it can be had before the loop.
    pub end: Operand,
    in_loop: Uses,
    definitions: HashMap<Var, &'a Rvalue>,
    /// For each temporary that is the same in every iteration, its copy before the loop.
    invariants: HashMap<Var, Operand>,
}

impl<'a> Guards<'a> {
    /// Computes the loop's invariants in `before_loop`. It is `None` unless the loop's end is one of them.
    pub fn new(before_loop: &mut Builder, counted: &CountedLoop, body: &'a [Stmt]) -> Option<Self> {
        let mut guards = Self {
            counter: counted.counter().into(),
            end: counted.end(),
            in_loop: Uses::of(body),
            definitions: HashMap::new(),
            invariants: HashMap::new(),
        };
        for stmt in statements(body) {
            if let Stmt::Assign(var, value) = stmt
                && !before_loop.symbols[*var].mutable
            {
                guards.definitions.insert(*var, value);
                if let Some(copy) = guards.hoisted(before_loop, value) {
                    guards.invariants.insert(*var, copy);
                }
            }
        }
        guards.end = guards.invariant(counted.end())?;
        Some(guards)
    }

    /// Computes a value before the loop, if no iteration changes it and it is safe there.
    fn hoisted(&self, before_loop: &mut Builder, value: &Rvalue) -> Option<Operand> {
        // The driver may round the copy of a float otherwise than the original, which the loop still uses.
        let is_computed_float = before_loop.symbols.type_of_rvalue(value).is_float() && value.address().is_none();
        if is_computed_float || !value.all_operands(|operand| self.invariant(operand).is_some()) {
            return None;
        }
        let mut copy = value.unguarded(before_loop.symbols)?;
        copy.operands_mut(&mut |operand| *operand = self.invariant(*operand).unwrap_or(*operand));
        Some(before_loop.compute(copy))
    }

    /// The operand as it can be had before the loop, if it is the same in every iteration.
    pub fn invariant(&self, operand: Operand) -> Option<Operand> {
        match operand {
            Operand::Var(var) if self.in_loop.assigns(var) => self.invariants.get(&var).copied(),
            _ => Some(operand),
        }
    }

    pub fn definition(&self, operand: Operand) -> Option<&'a Rvalue> {
        self.definitions.get(&operand.variable()?).copied()
    }

    /// A condition before the loop that holds if `failure` might in any iteration.
    pub fn may_happen(&self, before_loop: &mut Builder, failure: Operand) -> Option<Operand> {
        if let Some(invariant) = self.invariant(failure) {
            return Some(invariant);
        }
        let is_inside = match *self.definition(failure)? {
            Rvalue::Binary(Binary::AddOverflows, a, b) => {
                return self.may_reach(before_loop, [a, b], Operand::int(Scalar::U64, u64::MAX));
            }
            Rvalue::Unary(Unary::Not, is_inside) => is_inside,
            _ => return None,
        };
        let &Rvalue::Binary(Binary::Lt, index, bound) = self.definition(is_inside)? else { return None };
        let bound = self.invariant(bound)?;
        if index == self.counter {
            return Some(before_loop.less(bound, self.end));
        }
        match self.definition(index) {
            Some(&Rvalue::Binary(Binary::Add | Binary::AddExact, a, b)) => self.may_reach(before_loop, [a, b], bound),
            _ => self.may_reach(before_loop, [index, Operand::usize(0)], bound),
        }
    }

    /// For the terms of a `u64` sum of the counter and an invariant, whether it might overflow or reach `bound`.
    fn may_reach(&self, before_loop: &mut Builder, [a, b]: [Operand; 2], bound: Operand) -> Option<Operand> {
        if [a, b, bound].iter().any(|term| before_loop.symbols.type_of(*term) != Scalar::U64) {
            return None;
        }
        let widened_counter = Rvalue::Unary(Unary::Cast(Scalar::U64), self.counter);
        let is_counter = |term| term == self.counter || self.definition(term) == Some(&widened_counter);
        let offset = match (is_counter(a), is_counter(b)) {
            (true, _) => self.invariant(b)?,
            (_, true) => self.invariant(a)?,
            _ => return None,
        };
        let zero = Operand::int(before_loop.symbols.type_of(self.counter), 0);
        let end = before_loop.cast(self.end, Scalar::U64);
        let limit = before_loop.binary(Binary::Add, offset, end);
        let starts_negative = before_loop.less(self.counter, zero);
        let overflows = before_loop.less(limit, offset);
        let passes_bound = before_loop.less(bound, limit);
        let wraps = before_loop.or(starts_negative, overflows);
        Some(before_loop.or(wraps, passes_bound))
    }
}
