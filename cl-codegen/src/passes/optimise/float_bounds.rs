//! Bounds a computed `f32` by a constant in one instruction, where the device has a minimum and a maximum that keep NaN.
//! `clamp` is two such bounds.
//!
//! ```text
//! let x = 1.0 - y;                            let x = 1.0 - y;
//! let low = select(x < 0.0, 0.0, x);    =>    let low = maximum(x, 0.0);
//! ```
//!
//! The instruction gives a NaN of its own, so `x` must come from arithmetic, whose NaN has no promised bits either. It also
//! puts −0 below +0, where the comparison takes them to be equal.

use crate::Scalar;
use crate::ir::{Binary, Block, Kernel, Math, Operand, Rvalue, Stmt, Symbols, Var};
use std::collections::HashMap;

/// What is known of a float that comes from arithmetic.
#[derive(Clone, Copy)]
struct Computed {
    may_be_negative_zero: bool,
}

pub fn run(Kernel { symbols, body, .. }: &mut Kernel) {
    Bounder { symbols, temporaries: HashMap::new(), mutables: HashMap::new() }.block(body);
}

struct Bounder<'a> {
    symbols: &'a Symbols,
    temporaries: HashMap<Var, Computed>,
    /// Only those that were assigned since the last place where paths may meet.
    mutables: HashMap<Var, Computed>,
}

impl Bounder<'_> {
    fn block(&mut self, block: &mut Block) {
        self.mutables.clear();
        for at in 0..block.len() {
            if let [.., test, choice] = &mut block[..=at]
                && let Stmt::Assign(_, value) = choice
                && let Some(bounded) = self.as_one_instruction(test, value)
            {
                *value = bounded;
            }
            self.learn(&block[at]);
            for inner in block[at].blocks_mut() {
                self.block(inner);
                self.mutables.clear();
            }
        }
    }

    fn learn(&mut self, stmt: &Stmt) {
        let Some(var) = stmt.target().filter(|var| self.symbols[*var].ty == Scalar::F32) else { return };
        let computed = match stmt {
            Stmt::Assign(_, value) => self.result_of(value),
            _ => None,
        };
        let known = if self.symbols[var].mutable { &mut self.mutables } else { &mut self.temporaries };
        match computed {
            Some(computed) => known.insert(var, computed),
            None => known.remove(&var),
        };
    }

    fn result_of(&self, value: &Rvalue) -> Option<Computed> {
        let is_nonzero = |operand: Operand| operand.constant().is_some_and(|constant| constant.real() != 0.0);
        match *value {
            // Only two zeros add up to −0.
            Rvalue::Binary(Binary::Add | Binary::Sub, a, b) => {
                Some(Computed { may_be_negative_zero: !is_nonzero(a) && !is_nonzero(b) })
            }
            Rvalue::Binary(Binary::Mul | Binary::Div, ..) => Some(Computed { may_be_negative_zero: true }),
            Rvalue::Math(Math::Minimum | Math::Maximum, ref args) => self.known(args[0]),
            Rvalue::Use(a) => self.known(a),
            Rvalue::Select(_, Operand::Const(bound), b) if !bound.real().is_nan() => {
                self.known(b).map(|_| Computed { may_be_negative_zero: true })
            }
            _ => None,
        }
    }

    fn known(&self, operand: Operand) -> Option<Computed> {
        let var = operand.variable()?;
        self.temporaries.get(&var).or(self.mutables.get(&var)).copied()
    }

    /// `choice` follows `test` directly, so both read the same value.
    fn as_one_instruction(&self, test: &Stmt, choice: &Rvalue) -> Option<Rvalue> {
        let Stmt::Assign(answer, Rvalue::Binary(Binary::Lt, lesser, greater)) = *test else { return None };
        let Rvalue::Select(condition, bound, x) = *choice else { return None };
        let op = match (lesser, greater) {
            _ if condition != answer.into() => return None,
            compared if compared == (x, bound) => Math::Maximum,
            compared if compared == (bound, x) => Math::Minimum,
            _ => return None,
        };
        let computed = self.known(x)?;
        let limit = bound.constant()?.real();
        let zeros_may_differ = limit == 0.0 && (limit.is_sign_negative() || computed.may_be_negative_zero);
        (!limit.is_nan() && !zeros_may_differ).then(|| Rvalue::Math(op, vec![x, bound]))
    }
}
