//! The difference of two values that are computed from the same terms, such as `(i + 1) * n` and `i * n`.
//! Ranges alone cannot see that the terms cancel.

use super::interval::{self, Interval};
use super::knowledge::{Knowledge, Value};
use crate::ir::{Binary, Operand, Rvalue, Var};
use std::collections::BTreeMap;

const MAX_DEPTH: usize = 5;
const MAX_TERMS: usize = 16;

/// The coefficient of each product of values.
type Polynomial = BTreeMap<Vec<Var>, i128>;

/// The constant or the single value that `a.wrapping_sub(b)` comes down to.
pub fn remainder(known: &Knowledge, a: Value, b: Value) -> Option<Value> {
    let terms = Vec::from_iter(cancelled(known, a, b, Arithmetic::Modular)?);
    match &terms[..] {
        [] => Some(Operand::int(known.ty(a), 0)),
        [(factors, constant)] if factors.is_empty() => Some(Operand::int(known.ty(a), *constant)),
        [(factors, 1)] if factors.len() == 1 => Some(Operand::Var(factors[0])),
        _ => None,
    }
}

/// The range of `a - b` as whole numbers.
pub fn difference(known: &Knowledge, a: Value, b: Value) -> Option<Interval> {
    let mut total = Interval::point(0);
    for (factors, coefficient) in cancelled(known, a, b, Arithmetic::Whole)? {
        let mut term = bounded(Interval::point(coefficient))?;
        for factor in factors {
            term = bounded(interval::unbounded(Binary::Mul, term, known.range(Operand::Var(factor)))?)?;
        }
        total = bounded(interval::unbounded(Binary::Add, total, term)?)?;
    }
    Some(total)
}

/// Keeps clear of where the arithmetic on ranges saturates.
fn bounded(range: Interval) -> Option<Interval> {
    (range.low > -(1 << 120) && range.high < 1 << 120).then_some(range)
}

/// In what sense a polynomial equals its value.
#[derive(Clone, Copy, PartialEq)]
enum Arithmetic {
    /// As whole numbers, so an operation that may wrap cannot be expanded.
    Whole,
    /// Modulo the size of the type.
    Modular,
}

/// What is left of `a - b`, if expanding both lets some terms cancel.
fn cancelled(known: &Knowledge, a: Value, b: Value, arithmetic: Arithmetic) -> Option<Polynomial> {
    if a.constant().is_some() || b.constant().is_some() {
        return None;
    }
    let a = expand(known, a, arithmetic, MAX_DEPTH);
    let b = expand(known, b, arithmetic, MAX_DEPTH);
    let shares_term = a.keys().any(|term| !term.is_empty() && b.contains_key(term));
    if shares_term { sum(a, &b, -1) } else { None }
}

fn expand(known: &Knowledge, value: Value, arithmetic: Arithmetic, depth: usize) -> Polynomial {
    match value {
        Operand::Const(constant) => [(Vec::new(), constant.integer())].into(),
        Operand::Var(number) => match expand_definition(known, value, arithmetic, depth) {
            Some(terms) if terms.len() <= MAX_TERMS => terms,
            _ => [(vec![number], 1)].into(),
        },
    }
}

fn expand_definition(known: &Knowledge, value: Value, arithmetic: Arithmetic, depth: usize) -> Option<Polynomial> {
    let depth = depth.checked_sub(1)?;
    let &Rvalue::Binary(op, a, b) = known.definition(value)? else { return None };
    let unwrapped = interval::unbounded(op, known.range(a), known.range(b))?;
    if arithmetic == Arithmetic::Whole && !unwrapped.fits(known.ty(value)) {
        return None;
    }
    let a = expand(known, a, arithmetic, depth);
    let b = expand(known, b, arithmetic, depth);
    match op {
        Binary::Add => sum(a, &b, 1),
        Binary::Sub => sum(a, &b, -1),
        Binary::Mul => product(&a, &b),
        _ => None,
    }
}

/// `a + factor * b`.
fn sum(mut a: Polynomial, b: &Polynomial, factor: i128) -> Option<Polynomial> {
    for (term, coefficient) in b {
        let total = a.entry(term.clone()).or_default();
        *total = total.checked_add(coefficient.checked_mul(factor)?)?;
    }
    a.retain(|_, coefficient| *coefficient != 0);
    Some(a)
}

fn product(a: &Polynomial, b: &Polynomial) -> Option<Polynomial> {
    let mut total = Polynomial::new();
    for (factors, coefficient) in a {
        let times_factors = |(others, other_coefficient): (&Vec<Var>, &i128)| {
            let mut all = [&factors[..], others].concat();
            all.sort_unstable();
            (all, *other_coefficient)
        };
        total = sum(total, &b.iter().map(times_factors).collect(), *coefficient)?;
    }
    Some(total)
}
