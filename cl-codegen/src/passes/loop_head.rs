//! What stays known of a variable that a loop assigns.

use super::interval::Interval;
use super::knowledge::Knowledge;
use crate::Scalar;
use crate::ir::{Binary, Block, Kernel, Operand, Rvalue, Stmt, Var, for_each_stmt};
use std::collections::{BTreeMap, HashMap};

/// Forgets each such variable, except for the side that it only moves away from, and a fixed step.
pub fn enter(kernel: &Kernel, known: &mut Knowledge, body: &Block) {
    let (mut temporaries, mut changes) = (HashMap::new(), BTreeMap::<Var, Vec<Option<&Rvalue>>>::new());
    for_each_stmt(body, &mut |stmt| {
        let value = if let Stmt::Assign(_, value) = stmt { Some(value) } else { None };
        match stmt.target() {
            Some(var) if kernel[var].mutable => changes.entry(var).or_default().push(value),
            Some(var) => temporaries.extend(value.map(|value| (var, value))),
            None => {}
        }
    });
    for (var, assigned) in changes {
        let (ty, any) = (kernel[var].ty, Interval::of(kernel[var].ty));
        let start = known.held(var).filter(|_| !ty.is_float()).map_or(any, |value| known.range(value));
        let only = |up| assigned.iter().all(|value| value.is_some_and(|value| moves(value, var, ty, up, &temporaries)));
        let range = Interval::new(
            if only(true) { start.low } else { any.low },
            if only(false) { start.high } else { any.high },
        );
        let step = if let [Some(value)] = &assigned[..] { step(value, var, &temporaries) } else { None };
        let value = known.changing(ty, start.single().zip(step.filter(|step| *step > 1)));
        known.narrow(value, range);
        known.hold(var, value);
    }
}

/// The constant that `value` adds to an earlier value of `var`.
fn step(value: &Rvalue, var: Var, temporaries: &HashMap<Var, &Rvalue>) -> Option<i128> {
    let (source, added) = match *value {
        Rvalue::Use(source) => (source.variable()?, 0),
        Rvalue::Binary(Binary::AddExact, source, added) => (source.variable()?, added.integer()?),
        _ => return None,
    };
    Some(added + if source == var { 0 } else { step(temporaries.get(&source)?, var, temporaries)? })
}

/// Whether `value` is an earlier value of `var`, or one moved only up or only down from it.
fn moves(value: &Rvalue, var: Var, ty: Scalar, up: bool, temporaries: &HashMap<Var, &Rvalue>) -> bool {
    let from = |operand: Operand| match operand {
        Operand::Var(source) => {
            source == var || temporaries.get(&source).is_some_and(|v| moves(v, var, ty, up, temporaries))
        }
        Operand::Const(_) => false,
    };
    let natural = |step: Operand| !ty.is_signed() || step.integer().is_some_and(|step| step >= 0);
    match *value {
        Rvalue::Use(source) => from(source),
        Rvalue::Binary(Binary::AddExact, source, step) => up && natural(step) && from(source),
        Rvalue::Binary(Binary::SubExact, source, step) => !up && natural(step) && from(source),
        Rvalue::Binary(Binary::MulExact, source, step) => {
            up && !ty.is_signed() && step.integer() > Some(0) && from(source)
        }
        Rvalue::Binary(Binary::Div | Binary::Shr, source, _) => !up && !ty.is_signed() && from(source),
        Rvalue::Binary(Binary::Min, source, _) => !up && from(source),
        Rvalue::Binary(Binary::Max, source, _) => up && from(source),
        _ => false,
    }
}
