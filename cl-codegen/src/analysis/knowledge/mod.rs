//! What is known at a point in the program: which value each variable holds, and the range of each value.
//!
//! This is value numbering: equal computations get equal numbers. A number is written as an [`Operand::Var`] of its
//! own space, so that a computation on values is again an [`Rvalue`]. Numbers last for ever, but what is learnt about
//! them goes on a trail, and is undone when the branch that it holds in ends.

mod merge;

use super::interval::{self, Interval};
use crate::Scalar;
use crate::ir::{Binary, Operand, Rvalue, Unary, Var};
use merge::Path;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

/// A constant or a value's number.
pub type Value = Operand;

/// The values `start`, `start + step`, `start + 2 * step` and so on.
#[derive(Clone, Copy)]
pub struct Progression {
    pub start: i128,
    pub step: i128,
}

struct Numbered {
    ty: Scalar,
    definition: Option<Rvalue>,
    range: Interval,
    progression: Option<Progression>,
    /// It is computed from a variable that a loop changes.
    varies_in_loop: bool,
    /// A variable that held it when last seen.
    holder: Option<Var>,
    /// For a flag or a tag that paths have merged into, those paths. Learning more of it rules some of them out.
    paths: Option<Rc<[Path]>>,
}

#[derive(Clone, Copy)]
pub enum Fact {
    Holds(Var, Option<Value>),
    /// The variable is a value's number.
    Range(Var, Interval),
}

/// A point on the trail.
#[derive(Clone, Copy)]
pub struct Mark(usize);

#[derive(Default)]
pub struct Knowledge {
    held: Vec<Option<Value>>,
    values: Vec<Numbered>,
    numbers: HashMap<Rvalue, Value>,
    /// The facts that newer ones replaced.
    trail: Vec<Fact>,
}

impl Knowledge {
    pub fn new(variables: usize) -> Self {
        Self { held: vec![None; variables], ..Self::default() }
    }

    /// Allows for variables that have been made since.
    pub fn make_room(&mut self, variables: usize) {
        self.held.resize(variables, None);
    }

    /// A new value, which may be any of its type.
    pub fn unknown(&mut self, ty: Scalar) -> Value {
        self.add(ty, None, None, false)
    }

    /// A new value for a variable at the head of a loop.
    pub fn changing(&mut self, ty: Scalar, progression: Option<Progression>) -> Value {
        self.add(ty, None, progression, true)
    }

    /// The value of a pure computation on values.
    pub fn number(&mut self, ty: Scalar, computation: Rvalue) -> Value {
        // A driver may round a float differently each time that it is computed, so only a copy is surely the same.
        if let Some(&value) = self.numbers.get(&computation)
            && (!ty.is_float() || self.holder(value).is_some())
        {
            return value;
        }
        let is_steady = computation.all_operands(|value| self.numbered(value).is_none_or(|it| !it.varies_in_loop));
        let value = self.add(ty, Some(computation.clone()), None, !is_steady);
        self.numbers.insert(computation, value);
        value
    }

    fn add(
        &mut self,
        ty: Scalar,
        definition: Option<Rvalue>,
        progression: Option<Progression>,
        varies_in_loop: bool,
    ) -> Value {
        let range = Interval::of(ty);
        self.values.push(Numbered { ty, definition, range, progression, varies_in_loop, holder: None, paths: None });
        Operand::Var(Var(self.values.len() - 1))
    }

    pub fn definition(&self, value: Value) -> Option<&Rvalue> {
        self.numbered(value)?.definition.as_ref()
    }

    fn numbered(&self, value: Value) -> Option<&Numbered> {
        value.variable().map(|number| &self.values[number.0])
    }

    pub fn ty(&self, value: Value) -> Scalar {
        match value {
            Operand::Var(number) => self.values[number.0].ty,
            Operand::Const(value) => value.ty,
        }
    }

    pub fn range(&self, value: Value) -> Interval {
        match value {
            Operand::Var(number) => self.values[number.0].range,
            Operand::Const(value) => Interval::point(value.integer()),
        }
    }

    /// The value as a constant, if its range has one member.
    ///
    /// A counter stays a counter, so that its loop keeps its form. With a constant for its step, the loop would also
    /// look endless to the driver, and PoCL 3.1 miscompiles such loops.
    pub fn resolved(&self, value: Value) -> Value {
        let Some(numbered) = self.numbered(value) else { return value };
        let may_fold = numbered.ty == Scalar::Bool || !(numbered.ty.is_float() || numbered.varies_in_loop);
        match numbered.range.single() {
            Some(single) if may_fold => Operand::int(numbered.ty, single),
            _ => value,
        }
    }

    pub fn is_true(&self, computation: &Rvalue) -> bool {
        self.numbers.get(computation).is_some_and(|value| self.range(*value).low == 1)
    }

    pub fn held(&self, var: Var) -> Option<Value> {
        self.held[var.0]
    }

    /// A variable that holds the value now.
    pub fn holder(&self, value: Value) -> Option<Var> {
        self.numbered(value)?.holder.filter(|holder| self.held(*holder) == Some(value))
    }

    pub fn hold(&mut self, var: Var, value: Value) {
        if self.held(var) != Some(value) {
            self.learn(Fact::Holds(var, Some(value)));
        }
        if let Operand::Var(number) = value
            && self.holder(value).is_none()
        {
            self.values[number.0].holder = Some(var);
        }
    }

    /// Narrows a value's range. Returns false if that leaves nothing, so that this point cannot be reached.
    pub fn narrow(&mut self, value: Value, range: Interval) -> bool {
        let mut narrowed = self.range(value).intersection(range);
        if let Some(Progression { start, step }) = self.numbered(value).and_then(|numbered| numbered.progression) {
            narrowed.low += (start - narrowed.low).rem_euclid(step);
            narrowed.high -= (narrowed.high - start).rem_euclid(step);
        }
        if narrowed.is_empty() {
            return false;
        }
        if let Operand::Var(number) = value
            && narrowed != self.range(value)
        {
            self.learn(Fact::Range(number, narrowed));
            return self.rule_out_paths(number);
        }
        true
    }

    /// Works out an integer's range again from those of its operands, which branches may have narrowed since.
    pub fn refresh(&mut self, value: Value, depth: usize) {
        let Some(depth) = depth.checked_sub(1) else { return };
        let range = match self.definition(value) {
            Some(&Rvalue::Binary(op, a, b)) if op.wraps() && !self.ty(a).is_float() => {
                self.refresh(a, depth);
                self.refresh(b, depth);
                interval::binary(op, self.ty(a), self.range(a), self.range(b))
            }
            Some(&Rvalue::Unary(op @ Unary::Cast(to), a)) if !to.is_float() && !self.ty(a).is_float() => {
                self.refresh(a, depth);
                interval::unary(op, self.ty(a), self.range(a))
            }
            _ => return,
        };
        self.narrow(value, range);
    }

    /// Takes a condition as true or false, with all that follows for its parts. Returns false if it cannot be.
    pub fn assume(&mut self, condition: Value, truth: bool) -> bool {
        let mut pending = vec![(condition, truth)];
        // Conditions can share their parts, and following each path to a part would take exponential time.
        let mut done = HashSet::new();
        while let Some((condition, truth)) = pending.pop() {
            if !done.insert((condition, truth)) {
                continue;
            }
            if !self.narrow(condition, Interval::point(truth.into())) {
                return false;
            }
            match self.definition(condition) {
                Some(&Rvalue::Unary(Unary::Not, inner)) => pending.push((inner, !truth)),
                Some(&Rvalue::Binary(Binary::And, a, b)) if truth => pending.extend([(b, true), (a, true)]),
                Some(&Rvalue::Binary(Binary::Or, a, b)) if !truth => pending.extend([(b, false), (a, false)]),
                Some(&Rvalue::Binary(op, a, b)) if !self.ty(a).is_float() => {
                    let is_possible = self.assume_comparison(op, a, b, truth);
                    if !is_possible {
                        return false;
                    }
                }
                _ => {}
            }
        }
        true
    }

    fn assume_comparison(&mut self, op: Binary, a: Value, b: Value, truth: bool) -> bool {
        match (op, truth) {
            (Binary::Lt, true) => self.assume_order(a, b, 1),
            (Binary::Lt, false) => self.assume_order(b, a, 0),
            (Binary::Eq, true) => self.assume_order(a, b, 0) && self.assume_order(b, a, 0),
            (Binary::Eq, false) => self.exclude(a, b) && self.exclude(b, a),
            _ => true,
        }
    }

    /// Takes `value != other`, which narrows `value` if `other` is a constant at an end of its range.
    fn exclude(&mut self, value: Value, other: Value) -> bool {
        let Interval { low, high } = self.range(value);
        match self.range(other).single() {
            Some(excluded) if excluded == low => self.narrow(value, Interval::new(low + 1, high)),
            Some(excluded) if excluded == high => self.narrow(value, Interval::new(low, high - 1)),
            _ => true,
        }
    }

    /// Takes `small + gap <= large`.
    fn assume_order(&mut self, small: Value, large: Value, gap: i128) -> bool {
        let least = self.range(small).low;
        let most = self.range(large).high;
        self.narrow_with_source(small, Interval::new(least, most - gap))
            && self.narrow_with_source(large, Interval::new(least + gap, most))
    }

    /// Narrows a value, and the operand that it was computed from by a cast or a fixed offset.
    fn narrow_with_source(&mut self, value: Value, range: Interval) -> bool {
        if !self.narrow(value, range) {
            return false;
        }
        let (source, offset) = match self.definition(value) {
            Some(&Rvalue::Unary(Unary::Cast(_), source)) if !self.ty(source).is_float() => (source, 0),
            Some(&Rvalue::Binary(Binary::Add, source, Operand::Const(step))) => (source, step.integer()),
            Some(&Rvalue::Binary(Binary::Sub, source, Operand::Const(step))) => (source, -step.integer()),
            _ => return true,
        };
        let may_wrap = !self.range(source).shifted(offset).fits(self.ty(value));
        may_wrap || self.narrow(source, range.shifted(-offset))
    }

    /// Returns the fact that it replaces.
    fn replace(&mut self, fact: Fact) -> Fact {
        match fact {
            Fact::Holds(var, value) => Fact::Holds(var, std::mem::replace(&mut self.held[var.0], value)),
            Fact::Range(number, range) => {
                Fact::Range(number, std::mem::replace(&mut self.values[number.0].range, range))
            }
        }
    }

    fn learn(&mut self, fact: Fact) {
        let old = self.replace(fact);
        self.trail.push(old);
    }

    pub fn mark(&self) -> Mark {
        Mark(self.trail.len())
    }

    /// Forgets what was learnt since the mark.
    pub fn rewind(&mut self, mark: Mark) {
        for old in self.trail.split_off(mark.0).into_iter().rev() {
            self.replace(old);
        }
    }

    /// What has changed since the mark, as it stands now.
    pub fn since(&self, mark: Mark) -> Vec<Fact> {
        let current = |fact: &Fact| match *fact {
            Fact::Holds(var, _) => Fact::Holds(var, self.held(var)),
            Fact::Range(number, _) => Fact::Range(number, self.values[number.0].range),
        };
        self.trail[mark.0..].iter().map(current).collect()
    }
}
