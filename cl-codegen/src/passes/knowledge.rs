//! What is known at a point in the program: which value each variable holds, and the range of each value.
//!
//! Values are numbered, and equal computations get equal numbers. A number is written as an [`Operand::Var`] of its
//! own space, so that a computation on values is again an [`Rvalue`].

use super::interval::Interval;
use crate::Scalar;
use crate::ir::{Binary, Operand, Rvalue, Unary, Var};
use std::collections::{BTreeMap, HashMap};

/// A constant or a value's number.
pub type Value = Operand;

struct Numbered {
    ty: Scalar,
    definition: Option<Rvalue>,
    range: Interval,
    /// For a loop counter, its start and its step: it takes no values in between.
    lattice: Option<(i128, i128)>,
    /// It is computed from a variable that a loop changes.
    turns: bool,
    /// A variable that held it when last seen.
    holder: Option<Var>,
}

#[derive(Clone, Copy)]
pub enum Fact {
    Holds(Var, Option<Value>),
    Range(usize, Interval),
}

#[derive(Default)]
pub struct Knowledge {
    held: Vec<Option<Value>>,
    values: Vec<Numbered>,
    numbers: HashMap<Rvalue, Value>,
    /// The facts that newer ones replaced, so that a branch can be undone.
    trail: Vec<Fact>,
}

impl Knowledge {
    pub fn new(variables: usize) -> Self {
        Self { held: vec![None; variables], ..Self::default() }
    }

    pub fn unknown(&mut self, ty: Scalar) -> Value {
        self.values.push(Numbered {
            ty,
            definition: None,
            range: Interval::of(ty),
            lattice: None,
            turns: false,
            holder: None,
        });
        Operand::Var(Var(self.values.len() - 1))
    }

    /// The value of a variable at the head of a loop, with its start and step if it has fixed ones.
    pub fn changing(&mut self, ty: Scalar, lattice: Option<(i128, i128)>) -> Value {
        let value = self.unknown(ty);
        self.values.last_mut().into_iter().for_each(|numbered| (numbered.lattice, numbered.turns) = (lattice, true));
        value
    }

    /// The value of a pure computation on values.
    pub fn number(&mut self, ty: Scalar, computation: Rvalue) -> Value {
        if let Some(value) = self.numbers.get(&computation) {
            return *value;
        }
        let value = self.unknown(ty);
        let mut turns = false;
        computation.operands(&mut |operand| turns |= self.numbered(*operand).is_some_and(|numbered| numbered.turns));
        self.numbers.insert(computation.clone(), value);
        if let Some(numbered) = self.values.last_mut() {
            (numbered.definition, numbered.turns) = (Some(computation), turns);
        }
        value
    }

    pub fn definition(&self, value: Value) -> Option<&Rvalue> {
        self.numbered(value)?.definition.as_ref()
    }

    fn numbered(&self, value: Value) -> Option<&Numbered> {
        if let Operand::Var(number) = value { Some(&self.values[number.0]) } else { None }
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

    /// The value as a constant, if its range has one member. A counter stays a counter: with a constant for its step,
    /// a loop would look endless to the driver, and PoCL miscompiles such loops.
    pub fn resolved(&self, value: Value) -> Value {
        let may_fold =
            |numbered: &&Numbered| numbered.ty == Scalar::Bool || !(numbered.ty.is_float() || numbered.turns);
        let single = self.numbered(value).filter(may_fold).and_then(|numbered| numbered.range.single());
        single.map_or(value, |single| Operand::int(self.ty(value), single))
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
        if let (Operand::Var(number), None) = (value, self.holder(value)) {
            self.values[number.0].holder = Some(var);
        }
    }

    /// Narrows a value's range. Returns false if that leaves nothing, so that this point cannot be reached.
    pub fn narrow(&mut self, value: Value, range: Interval) -> bool {
        let mut narrowed = self.range(value).intersection(range);
        if let Some((start, step)) = self.numbered(value).and_then(|numbered| numbered.lattice) {
            narrowed.low += (start - narrowed.low).rem_euclid(step);
            narrowed.high -= (narrowed.high - start).rem_euclid(step);
        }
        if let Operand::Var(number) = value
            && !narrowed.is_empty()
            && narrowed != self.range(value)
        {
            self.learn(Fact::Range(number.0, narrowed));
        }
        !narrowed.is_empty()
    }

    /// Takes a condition as true or false. Returns false if it cannot be.
    pub fn assume(&mut self, condition: Value, truth: bool) -> bool {
        self.narrow(condition, Interval::point(truth.into()))
            && match self.definition(condition).cloned() {
                Some(Rvalue::Unary(Unary::Not, inner)) => self.assume(inner, !truth),
                Some(Rvalue::Binary(op @ (Binary::And | Binary::Or), a, b)) if truth == (op == Binary::And) => {
                    self.assume(a, truth) && self.assume(b, truth)
                }
                Some(Rvalue::Binary(op, a, b)) if !self.ty(a).is_float() => self.assume_comparison(op, a, b, truth),
                _ => true,
            }
    }

    fn assume_comparison(&mut self, op: Binary, a: Value, b: Value, truth: bool) -> bool {
        match (op, truth) {
            (Binary::Lt, true) => self.assume_order(a, b, 1),
            (Binary::Lt, false) => self.assume_order(b, a, 0),
            (Binary::Eq, true) => self.assume_order(a, b, 0) && self.assume_order(b, a, 0),
            (Binary::Eq, false) => [(a, b), (b, a)].into_iter().all(|(value, other)| {
                let Interval { low, high } = self.range(value);
                match self.range(other).single() {
                    Some(excluded) if excluded == low => self.narrow(value, Interval::new(low + 1, high)),
                    Some(excluded) if excluded == high => self.narrow(value, Interval::new(low, high - 1)),
                    _ => true,
                }
            }),
            _ => true,
        }
    }

    /// Takes `small + gap <= large`.
    fn assume_order(&mut self, small: Value, large: Value, gap: i128) -> bool {
        let (least, most) = (self.range(small).low, self.range(large).high);
        self.narrow_through(small, Interval::new(least, most - gap))
            && self.narrow_through(large, Interval::new(least + gap, most))
    }

    /// Narrows a value, and the operand that it was computed from by a cast or a fixed offset.
    fn narrow_through(&mut self, value: Value, range: Interval) -> bool {
        if !self.narrow(value, range) {
            return false;
        }
        let (source, offset) = match self.definition(value) {
            Some(&Rvalue::Unary(Unary::Cast(_), source)) if !self.ty(source).is_float() => (source, 0),
            Some(&Rvalue::Binary(Binary::Add, source, Operand::Const(step))) => (source, step.integer()),
            Some(&Rvalue::Binary(Binary::Sub, source, Operand::Const(step))) => (source, -step.integer()),
            _ => return true,
        };
        let shifted = |range: Interval, by: i128| Interval::new(range.low + by, range.high + by);
        let wraps = !shifted(self.range(source), offset).fits(self.ty(value));
        wraps || self.narrow(source, shifted(range, -offset))
    }

    fn swap(&mut self, fact: Fact) -> Fact {
        match fact {
            Fact::Holds(var, value) => Fact::Holds(var, std::mem::replace(&mut self.held[var.0], value)),
            Fact::Range(at, range) => Fact::Range(at, std::mem::replace(&mut self.values[at].range, range)),
        }
    }

    fn learn(&mut self, fact: Fact) {
        let old = self.swap(fact);
        self.trail.push(old);
    }

    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    pub fn rewind(&mut self, mark: usize) {
        while let Some(old) = (self.trail.len() > mark).then(|| self.trail.pop()).flatten() {
            self.swap(old);
        }
    }

    /// What has changed since the mark, as it stands now.
    pub fn since(&self, mark: usize) -> Vec<Fact> {
        let current = |fact: &Fact| match *fact {
            Fact::Holds(var, _) => Fact::Holds(var, self.held(var)),
            Fact::Range(at, _) => Fact::Range(at, self.values[at].range),
        };
        self.trail[mark..].iter().map(current).collect()
    }

    /// Learns what holds on all of several paths, each given by its changes from the present state.
    pub fn merge(&mut self, paths: &[Vec<Fact>], is_mutable: impl Fn(Var) -> bool) {
        if let [only] = paths {
            return only.iter().for_each(|fact| self.learn(*fact));
        }
        let mut held = BTreeMap::<Var, Vec<Option<Value>>>::new();
        let mut ranges = vec![BTreeMap::new(); paths.len()];
        for (path, facts) in paths.iter().enumerate() {
            for fact in facts {
                match *fact {
                    Fact::Holds(var, value) => {
                        held.entry(var).or_insert_with(|| vec![self.held(var); paths.len()])[path] = value;
                    }
                    Fact::Range(at, range) => drop(ranges[path].insert(Var(at), range)),
                }
            }
        }
        let widest = |known: &Self, values: &mut dyn Iterator<Item = Value>| {
            let on_path = |(value, ranges): (Value, &BTreeMap<Var, Interval>)| match value {
                Operand::Var(number) if let Some(range) = ranges.get(&number) => *range,
                _ => known.range(value),
            };
            values.zip(&ranges).map(on_path).reduce(Interval::union)
        };
        let mut learnt = Vec::new();
        for number in ranges.first().into_iter().flat_map(BTreeMap::keys) {
            let value = Operand::Var(*number);
            learnt.extend(widest(self, &mut std::iter::repeat(value)).map(|range| (value, range)));
        }
        for (var, values) in held {
            match values.iter().copied().collect::<Option<Vec<Value>>>() {
                Some(values) if values.iter().all(|value| *value == values[0]) => self.hold(var, values[0]),
                Some(values) if is_mutable(var) => {
                    let merged = self.unknown(self.ty(values[0]));
                    learnt.extend(widest(self, &mut values.into_iter()).map(|range| (merged, range)));
                    self.hold(var, merged);
                }
                _ => self.learn(Fact::Holds(var, None)),
            }
        }
        for (value, range) in learnt {
            self.narrow(value, range);
        }
    }
}
