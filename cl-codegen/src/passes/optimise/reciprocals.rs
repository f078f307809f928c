//! Multiplies in place of dividing by a float that is always one of some powers of two. That gives the same bits.
//!
//! ```text
//! if c { d = 4.0; }               if c { d = 4.0; reciprocal = 0.25; }
//! else { d = 2.0; }       =>      else { d = 2.0; reciprocal = 0.5; }
//! let q = x / d;                  let q = x * reciprocal;
//! ```

use crate::ir::{Binary, Kernel, Operand, Rvalue, Stmt, Var, rewrite, statements};
use std::collections::{BTreeMap, BTreeSet};

pub fn has_work(kernel: &Kernel) -> bool {
    !divisors(kernel).is_empty()
}

pub fn run(kernel: &mut Kernel) {
    let reciprocals: BTreeMap<Var, Var> = (divisors(kernel).into_iter())
        .map(|divisor| (divisor, kernel.symbols.new_mutable(kernel.symbols[divisor].ty, "reciprocal")))
        .collect();
    rewrite(&mut kernel.body, &mut |stmt, out| match stmt {
        Stmt::Assign(var, Rvalue::Binary(Binary::Div, a, Operand::Var(b)))
            if let Some(&factor) = reciprocals.get(&b) =>
        {
            out.push(Stmt::Assign(var, Rvalue::Binary(Binary::Mul, a, factor.into())));
        }
        _ => {
            let reciprocal = stmt.target().and_then(|var| reciprocals.get(&var)).zip(assigned_reciprocal(&stmt));
            out.push(stmt);
            out.extend(reciprocal.map(|(var, value)| Stmt::copy(*var, value)));
        }
    });
}

/// The variables that something is divided by, and that get nothing but powers of two.
fn divisors(kernel: &Kernel) -> BTreeSet<Var> {
    let mut divisors = BTreeSet::new();
    for stmt in statements(&kernel.body) {
        if let Stmt::Assign(_, Rvalue::Binary(Binary::Div, _, Operand::Var(divisor))) = stmt
            && kernel.symbols[*divisor].ty.is_float()
        {
            divisors.insert(*divisor);
        }
    }
    for stmt in statements(&kernel.body).filter(|stmt| assigned_reciprocal(stmt).is_none()) {
        if let Some(var) = stmt.target() {
            divisors.remove(&var);
        }
    }
    divisors
}

fn assigned_reciprocal(stmt: &Stmt) -> Option<Operand> {
    let Stmt::Assign(_, Rvalue::Use(Operand::Const(value))) = stmt else { return None };
    value.exact_reciprocal().map(Operand::Const)
}
