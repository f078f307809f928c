//! Guesses whether vector code is faster than one item at a time. Costs are about those of a CPU, in instructions.

use super::divergence::Divergence;
use super::patterns::{Pattern, Patterns};
use crate::Scalar;
use crate::analysis::loops::{CountedLoop, Loop};
use crate::ir::{Address, Binary, Kernel, Rvalue, Space, Stmt, Summary, Symbols, Unary, diverges, statements};
use crate::profile::Simd;
use std::ops::{Add, Mul};

/// For a loop whose length is not known.
const ITERATIONS: f64 = 16.0;
/// A loop that lanes leave at different times runs about this much longer for all than for one.
const WAIT_FOR_SLOWEST: f64 = 1.7;
/// Scalar code hides the time that memory takes better than the counts show, and is quicker to build.
const MIN_GAIN: f64 = 1.3;
const MIN_GAIN_TO_DOUBLE: f64 = 2.5;
const MAX_STATEMENTS_TO_DOUBLE: usize = 200;

/// The lanes to use on a CPU whose vectors have `native`, unless scalar code is better.
pub fn best_width(kernel: &Kernel, native: usize) -> Option<usize> {
    let divergence = Divergence::of(kernel);
    let patterns = Patterns::of(kernel, &divergence);
    let model = Model { symbols: &kernel.symbols, divergence, patterns, lanes: native as f64 };
    let cost = model.block(&kernel.body);
    let gain = cost.item * model.lanes / cost.vector;
    let has_doubles =
        statements(&kernel.body).filter_map(Stmt::target).any(|var| kernel.symbols[var].ty == Scalar::F64);
    let has_spare_registers = Summary::of(&kernel.body).statements <= MAX_STATEMENTS_TO_DOUBLE && !has_doubles;
    // With two vectors in flight, a core has work while it waits for the result of one.
    let width = if has_spare_registers && gain >= MIN_GAIN_TO_DOUBLE { Simd::MAX_LANES } else { native };
    (gain >= MIN_GAIN).then_some(width)
}

#[derive(Clone, Copy, Default)]
struct Cost {
    /// Of one item in scalar code.
    item: f64,
    /// Of all lanes in vector code.
    vector: f64,
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { item: self.item + other.item, vector: self.vector + other.vector }
    }
}

impl Mul<f64> for Cost {
    type Output = Self;

    fn mul(self, times: f64) -> Self {
        Self { item: self.item * times, vector: self.vector * times }
    }
}

struct Model<'a> {
    symbols: &'a Symbols,
    divergence: Divergence,
    patterns: Patterns,
    lanes: f64,
}

impl Model<'_> {
    fn block(&self, block: &[Stmt]) -> Cost {
        block.iter().map(|stmt| self.stmt(stmt)).fold(Cost::default(), Cost::add)
    }

    fn stmt(&self, stmt: &Stmt) -> Cost {
        if let Some(Loop { label, body, .. }) = Loop::of(stmt) {
            let known = CountedLoop::of(body).and_then(|counted| counted.estimated_iterations());
            let mut cost = self.block(body) * known.map_or(ITERATIONS, |count| count.clamp(1, 1000) as f64);
            if label.is_some_and(|label| self.divergence.is_join(label)) {
                cost.vector *= WAIT_FOR_SLOWEST;
            }
            return cost;
        }
        match stmt {
            Stmt::If(..) if stmt.failure().is_some() => Cost { item: 0.5, vector: 2.0 },
            Stmt::If(condition, then, otherwise) => {
                let sides = self.block(then) + self.block(otherwise);
                if !self.divergence.varies(*condition) {
                    return sides * 0.5 + Cost { item: 1.0, vector: 1.0 };
                }
                // An item takes one side, and often after a misprediction. A vector takes both.
                let branch = if diverges(then) { 1.0 } else { 3.0 };
                let share = if stmt.has_loop() { 0.8 } else { 0.5 };
                Cost { item: share * sides.item + branch, vector: sides.vector + 4.0 }
            }
            Stmt::Labelled(_, body) => self.block(body),
            Stmt::Assign(_, Rvalue::Load(address)) => self.access(address, 2.5),
            Stmt::Store(address, _) => self.access(address, 3.0),
            Stmt::Assign(var, value) if self.divergence.varies((*var).into()) => self.operation(value),
            Stmt::Assign(_, value) => Cost { vector: self.operation(value).item, ..self.operation(value) },
            Stmt::Atomic(..) => self.lane_by_lane(20.0),
            _ => Cost::default(),
        }
    }

    fn access(&self, address: &Address, for_each_lane: f64) -> Cost {
        let is_private = *self.symbols.space_of(address) == Space::Private;
        let vector = match self.patterns.at(self.symbols, address) {
            _ if address.indices().all(|index| !self.divergence.varies(index)) => 1.0,
            Pattern::Same | Pattern::Consecutive if !is_private => 3.0,
            _ => for_each_lane * self.lanes,
        };
        Cost { item: 1.0, vector }
    }

    fn operation(&self, value: &Rvalue) -> Cost {
        let is_float = self.symbols.type_of_rvalue(value).is_float();
        match *value {
            Rvalue::Use(_) | Rvalue::Query(_) => Cost::default(),
            Rvalue::Math(op, _) if !op.is_vector_instruction() => Cost { item: 30.0, vector: 50.0 },
            Rvalue::Binary(Binary::Div, ..) if is_float => Cost { item: 4.0, vector: 6.0 },
            Rvalue::Binary(Binary::Div | Binary::Rem, _, divisor) if is_float || divisor.constant().is_none() => {
                self.lane_by_lane(10.0)
            }
            Rvalue::Unary(Unary::FromHalf | Unary::ToHalf, _) => self.lane_by_lane(4.0),
            Rvalue::Unary(Unary::Cast(_), from) if !is_float && !self.symbols.type_of(from).is_float() => {
                Cost { item: 0.0, vector: 1.0 }
            }
            _ => Cost { item: 1.0, vector: 1.5 },
        }
    }

    fn lane_by_lane(&self, item: f64) -> Cost {
        Cost { item, vector: (item + 2.0) * self.lanes }
    }
}
