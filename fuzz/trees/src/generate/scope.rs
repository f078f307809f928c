//! What the statement at hand can name, and what it must keep to.

use super::Generator;
use super::style::{Diet, Style};
use crate::number::Number;
use crate::program::{Expr, Label, Local};

#[derive(Clone, Copy, PartialEq)]
pub enum Size {
    /// Seldom negative or above a few dozen.
    Small,
    Any,
}

/// A variable, or a field of one.
#[derive(Clone)]
pub struct Variable {
    pub place: Expr,
    pub ty: Number,
    pub size: Size,
    pub is_mutable: bool,
    /// It is meant to be the same in all items of a group. Now and then a statement breaks that on purpose.
    pub is_uniform: bool,
}

impl Variable {
    pub fn new(place: impl Into<Expr>, ty: Number, size: Size) -> Self {
        Self { place: place.into(), ty, size, is_mutable: false, is_uniform: false }
    }
}

/// A private array of small numbers, or a table of them.
#[derive(Clone, Copy)]
pub struct Array {
    pub local: Local,
    pub ty: Number,
    pub len: usize,
    pub is_mutable: bool,
}

/// The small counter of an enclosing loop.
#[derive(Clone, Copy)]
pub struct Counter {
    pub local: Local,
    pub ty: Number,
    /// A constant that it stays below.
    pub end: Option<usize>,
    pub is_uniform: bool,
}

impl Counter {
    pub fn index(self) -> Expr {
        Expr::from(self.local).cast(self.ty, Number::Usize)
    }
}

/// An enclosing loop or block.
#[derive(Clone, Copy)]
pub struct Target {
    pub label: Label,
    pub can_continue: bool,
    /// All items are meant to leave it together.
    pub is_uniform: bool,
}

#[derive(Clone, Default)]
pub struct Scope {
    pub variables: Vec<Variable>,
    pub arrays: Vec<Array>,
    pub counters: Vec<Counter>,
    pub targets: Vec<Target>,
}

#[derive(Clone, Copy)]
pub struct Context {
    pub diet: Diet,
    /// Every check must be one that a proof can remove.
    pub is_provable: bool,
    /// Values must be the same in all items of a group.
    pub wants_uniform: bool,
    /// Some items of a group may be elsewhere.
    pub is_divergent: bool,
    /// It is between two barriers, where items use each other's local memory.
    pub shares_tiles: bool,
    pub holds_lock: bool,
    pub nesting: usize,
    pub loops: usize,
}

impl Context {
    pub fn of(style: &Style) -> Self {
        Self {
            diet: Diet::Anything,
            is_provable: style.is_provable,
            wants_uniform: false,
            is_divergent: false,
            shares_tiles: false,
            holds_lock: false,
            nesting: 0,
            loops: 0,
        }
    }

    pub fn may_load(self) -> bool {
        self.diet != Diet::Arithmetic
    }

    pub fn may_store(self) -> bool {
        matches!(self.diet, Diet::Anything | Diet::Streaming)
    }
}

impl Generator {
    /// Undoes afterwards what `write` does to the scope and the context.
    pub(super) fn nested<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.scope.clone();
        let context = self.context;
        self.context.nesting += 1;
        let written = write(self);
        self.scope = scope;
        self.context = context;
        written
    }

    /// If `is_uniform`, the expressions that `write` makes are the same in all items of a group.
    pub(super) fn uniform_if<T>(&mut self, is_uniform: bool, write: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.context.wants_uniform;
        self.context.wants_uniform |= is_uniform;
        let written = write(self);
        self.context.wants_uniform = before;
        written
    }

    /// A variable that passes the test, and most likely a recent one.
    pub(super) fn variable(&mut self, test: impl Fn(&Variable) -> bool) -> Option<Variable> {
        let suits = |variable: &&Variable| test(variable) && (variable.is_uniform || !self.context.wants_uniform);
        let candidates: Vec<_> = self.scope.variables.iter().filter(suits).collect();
        self.random.recent(&candidates).cloned()
    }

    pub(super) fn counter(&mut self, test: impl Fn(&Counter) -> bool) -> Option<Counter> {
        let suits = |counter: &Counter| test(counter) && (counter.is_uniform || !self.context.wants_uniform);
        let candidates: Vec<_> = self.scope.counters.iter().copied().filter(suits).collect();
        self.random.recent(&candidates)
    }

    /// Makes later statements likelier to use the variable, so that they meet what the compiler has learnt of it.
    pub(super) fn dwell_on(&mut self, variable: &Variable) {
        self.scope.variables.push(variable.clone());
    }
}
