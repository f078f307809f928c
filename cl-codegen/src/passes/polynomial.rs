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

/// What is left of `a - b`, if expanding both lets some terms cancel. With `wrapping`, that is modulo the type's size.
fn cancelled(known: &Knowledge, a: Value, b: Value, wrapping: bool) -> Option<Polynomial> {
    if a.constant().is_some() || b.constant().is_some() {
        return None;
    }
    let (a, b) = (expand(known, a, wrapping, MAX_DEPTH), expand(known, b, wrapping, MAX_DEPTH));
    a.keys().any(|term| !term.is_empty() && b.contains_key(term)).then(|| sum(a, &b, -1))?
}

/// The constant or the single value that `a.wrapping_sub(b)` comes down to.
pub fn remainder(known: &Knowledge, a: Value, b: Value) -> Option<Value> {
    match Vec::from_iter(cancelled(known, a, b, true)?).as_slice() {
        [] => Some(Operand::int(known.ty(a), 0)),
        [(factors, constant)] if factors.is_empty() => Some(Operand::int(known.ty(a), *constant)),
        [(factors, 1)] if factors.len() == 1 => Some(Operand::Var(factors[0])),
        _ => None,
    }
}

/// The range of `a - b` as whole numbers.
pub fn difference(known: &Knowledge, a: Value, b: Value) -> Option<Interval> {
    cancelled(known, a, b, false)?.into_iter().try_fold(Interval::point(0), |total, (factors, coefficient)| {
        let times =
            |range, factor: &Var| bounded(interval::unbounded(Binary::Mul, range, known.range(Operand::Var(*factor)))?);
        bounded(interval::unbounded(
            Binary::Add,
            total,
            factors.iter().try_fold(bounded(Interval::point(coefficient))?, times)?,
        )?)
    })
}

/// Keeps clear of where the arithmetic on ranges saturates.
fn bounded(range: Interval) -> Option<Interval> {
    (range.low > -(1 << 120) && range.high < 1 << 120).then_some(range)
}

fn expand(known: &Knowledge, value: Value, wrapping: bool, depth: usize) -> Polynomial {
    let number = match value {
        Operand::Const(constant) => return [(Vec::new(), constant.integer())].into(),
        Operand::Var(number) => number,
    };
    let expanded = || {
        let (&Rvalue::Binary(op, a, b), depth) = (known.definition(value)?, depth.checked_sub(1)?) else { return None };
        interval::unbounded(op, known.range(a), known.range(b))
            .filter(|range| wrapping || range.fits(known.ty(value)))?;
        let (a, b) = (expand(known, a, wrapping, depth), expand(known, b, wrapping, depth));
        match op {
            Binary::Add => sum(a, &b, 1),
            Binary::Sub => sum(a, &b, -1),
            Binary::Mul => product(&a, &b),
            _ => None,
        }
    };
    expanded().filter(|terms| terms.len() <= MAX_TERMS).unwrap_or_else(|| [(vec![number], 1)].into())
}

fn sum(mut a: Polynomial, b: &Polynomial, sign: i128) -> Option<Polynomial> {
    for (term, coefficient) in b {
        let total = a.entry(term.clone()).or_default();
        *total = total.checked_add(coefficient.checked_mul(sign)?)?;
    }
    a.retain(|_, coefficient| *coefficient != 0);
    Some(a)
}

fn product(a: &Polynomial, b: &Polynomial) -> Option<Polynomial> {
    a.iter().try_fold(Polynomial::new(), |total, (factors, coefficient)| {
        let times = |(others, other): (&Vec<Var>, &i128)| {
            let mut all = [&factors[..], others].concat();
            all.sort_unstable();
            (all, *other)
        };
        sum(total, &b.iter().map(times).collect(), *coefficient)
    })
}
