//! What stays known, at the start of every iteration, of a variable that a loop assigns.
//!
//! One that only grows keeps its lower bound, and one that only shrinks keeps its upper bound. One that goes from a
//! constant in constant steps takes no values in between. All else is forgotten, so one visit of the body is enough.

use super::interval::Interval;
use super::knowledge::{Knowledge, Progression};
use crate::Scalar;
use crate::ir::{Binary, Operand, Rvalue, Stmt, Symbols, Var, statements};
use std::collections::{BTreeMap, HashMap};

/// Turns what is known before a loop into what is known at the start of each of its iterations. `bounds` gives a
/// range that holds all the values of a variable, if one is known.
pub fn enter(symbols: &Symbols, known: &mut Knowledge, body: &[Stmt], bounds: impl Fn(Var) -> Option<Interval>) {
    let mut temporaries = HashMap::new();
    let mut changes = BTreeMap::<Var, Vec<&Stmt>>::new();
    for stmt in statements(body) {
        let Some(var) = stmt.target() else { continue };
        if symbols[var].mutable {
            changes.entry(var).or_default().push(stmt);
        } else if let Stmt::Assign(_, value) = stmt {
            temporaries.insert(var, value);
        }
    }
    for (var, assignments) in changes {
        let ty = symbols[var].ty;
        let any = Interval::of(ty);
        let start = known.held(var).filter(|_| !ty.is_float()).map_or(any, |value| known.range(value));
        let updates: Vec<Update> = assignments.iter().map(|stmt| Update::of(stmt, var, ty, &temporaries)).collect();
        let low = if updates.iter().all(|update| update.never_lowers) { start.low } else { any.low };
        let high = if updates.iter().all(|update| update.never_raises) { start.high } else { any.high };
        let progression = match (start.single(), &updates[..]) {
            (Some(start), &[Update { adds: Some(step @ 2..), .. }]) => Some(Progression { start, step }),
            _ => None,
        };
        let value = known.changing(ty, progression);
        known.narrow(value, Interval::new(low, high));
        if let Some(bounds) = bounds(var).filter(|_| !ty.is_float()) {
            known.narrow(value, bounds);
        }
        known.hold(var, value);
    }
}

/// How the value that a statement gives a variable relates to an earlier value of that variable.
#[derive(Clone, Copy)]
struct Update {
    never_lowers: bool,
    never_raises: bool,
    /// The constant by which the two differ.
    adds: Option<i128>,
}

impl Update {
    const UNRELATED: Self = Self { never_lowers: false, never_raises: false, adds: None };
    const COPY: Self = Self { never_lowers: true, never_raises: true, adds: Some(0) };
    const UP: Self = Self { never_lowers: true, ..Self::UNRELATED };
    const DOWN: Self = Self { never_raises: true, ..Self::UNRELATED };

    /// Follows the left operands, through the loop's temporaries, back to the variable.
    fn of(stmt: &Stmt, var: Var, ty: Scalar, temporaries: &HashMap<Var, &Rvalue>) -> Self {
        let Stmt::Assign(_, assigned) = stmt else { return Self::UNRELATED };
        let mut value = assigned;
        let mut total = Self::COPY;
        while let Some((Operand::Var(source), update)) = Self::of_operation(value, ty) {
            total = total.followed_by(update);
            if source == var {
                return total;
            }
            let Some(earlier) = temporaries.get(&source) else { break };
            value = earlier;
        }
        Self::UNRELATED
    }

    /// The operand that an operation starts from, and what it does to that.
    fn of_operation(value: &Rvalue, ty: Scalar) -> Option<(Operand, Self)> {
        let (op, source, by) = match *value {
            Rvalue::Use(source) => return Some((source, Self::COPY)),
            Rvalue::Binary(op, source, by) => (op, source, by),
            _ => return None,
        };
        let is_unsigned = !ty.is_signed() && !ty.is_float();
        let is_not_negative = is_unsigned || by.integer().is_some_and(|by| by >= 0);
        let update = match op {
            Binary::AddExact => Self { never_lowers: is_not_negative, never_raises: false, adds: by.integer() },
            Binary::SubExact if is_not_negative => Self::DOWN,
            Binary::MulExact if is_unsigned && by.positive().is_some() => Self::UP,
            Binary::Div | Binary::Shr if is_unsigned => Self::DOWN,
            Binary::Min => Self::DOWN,
            Binary::Max => Self::UP,
            _ => return None,
        };
        Some((source, update))
    }

    fn followed_by(self, other: Self) -> Self {
        Self {
            never_lowers: self.never_lowers && other.never_lowers,
            never_raises: self.never_raises && other.never_raises,
            adds: self.adds.zip(other.adds).map(|(a, b)| a + b),
        }
    }
}
