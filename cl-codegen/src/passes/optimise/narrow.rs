//! Computes in `i32` the 64-bit values that a plan shows to fit. A GPU takes two registers and up to four instructions
//! for 64 bits, and Rust indexes with nothing less.
//!
//! ```text
//! let i = global_id(0);           let i = global_id(0) as i32;
//! let j = i + 1;            =>    let j = exact(i + 1i32);
//! out[j] = j;                     out[j] = j as u64;
//! ```

use crate::Scalar;
use crate::ir::{Binary, Block, Call, Kernel, Operand, Rvalue, Stmt, Symbols, Unary, Var, rewrite};
use crate::plan::{Plan, Property};
use std::collections::HashMap;

pub fn run(Kernel { symbols, body, .. }: &mut Kernel, plan: &Plan) {
    let mut narrower = Narrower { symbols, original_types: HashMap::new() };
    for property in &plan.proved {
        if let Property::FitsInt(var) = *property {
            narrower.narrow(var);
        }
    }
    rewrite(body, &mut |stmt, out| narrower.stmt(stmt, out));
}

struct Narrower<'a> {
    symbols: &'a mut Symbols,
    /// The type that each narrowed variable had.
    original_types: HashMap<Var, Scalar>,
}

impl Narrower<'_> {
    fn narrow(&mut self, var: Var) {
        self.original_types.insert(var, self.symbols[var].ty);
        self.symbols[var].ty = Scalar::I32;
    }

    fn original_type(&self, operand: Operand) -> Option<Scalar> {
        self.original_types.get(&operand.variable()?).copied()
    }

    /// An index or a reported value may have any type, so only what goes into memory or a call must be widened again.
    fn stmt(&mut self, mut stmt: Stmt, out: &mut Block) {
        match &mut stmt {
            Stmt::Assign(var, value) => *value = self.rvalue(*var, value.clone(), out),
            Stmt::Store(_, value) => *value = self.widened(*value, out),
            Stmt::Atomic(.., values) | Stmt::Call(Call { arguments: values, .. }) => {
                for value in values {
                    *value = self.widened(*value, out);
                }
            }
            _ => {}
        }
        out.push(stmt);
    }

    /// The operand in the type that it had.
    fn widened(&mut self, operand: Operand, out: &mut Block) -> Operand {
        match self.original_type(operand) {
            // The driver then sees that it is not negative, and can compare it with a `u32` in 32 bits.
            Some(Scalar::U64) => {
                let mut builder = self.symbols.append_to(out);
                let unsigned = builder.cast(operand, Scalar::U32);
                builder.cast(unsigned, Scalar::U64)
            }
            Some(ty) => self.symbols.append_to(out).cast(operand, ty),
            None => operand,
        }
    }

    /// The 64-bit operand as an `i32`, if it is known to fit.
    fn narrowed(&self, operand: Operand) -> Option<Operand> {
        match operand {
            Operand::Const(constant) => {
                let value = operand.integer().filter(|_| constant.ty.size() == 8)?;
                Scalar::I32.holds(value.abs()).then(|| Operand::int(Scalar::I32, value))
            }
            Operand::Var(var) => self.original_types.contains_key(&var).then_some(operand),
        }
    }

    fn rvalue(&mut self, var: Var, mut value: Rvalue, out: &mut Block) -> Rvalue {
        // The analysis sees no bound on a counter at the head of its loop, but a copy holds what the counter does.
        let copies_narrowed = matches!(value, Rvalue::Use(source) if self.original_type(source).is_some());
        if copies_narrowed && !self.symbols[var].mutable && !self.original_types.contains_key(&var) {
            self.narrow(var);
        }
        let original_type = self.original_type(var.into());
        let result_fits = original_type.is_some();
        match self.in_ints(&value, result_fits) {
            // Signed division needs extra steps for operands that here cannot be negative.
            Some(Rvalue::Binary(op @ (Binary::Div | Binary::Rem), a, b)) if original_type == Some(Scalar::U64) => {
                let mut builder = self.symbols.append_to(out);
                let a = builder.cast(a, Scalar::U32);
                let b = builder.cast(b, Scalar::U32);
                return Rvalue::Unary(Unary::Cast(Scalar::I32), builder.binary(op, a, b));
            }
            Some(narrowed) => return narrowed,
            None => {}
        }
        if !matches!(value, Rvalue::Load(_)) {
            value.operands_mut(&mut |operand| *operand = self.widened(*operand, out));
        }
        if !result_fits {
            return value;
        }
        Rvalue::Unary(Unary::Cast(Scalar::I32), self.symbols.append_to(out).compute(value))
    }

    /// The same computation on `i32`s, where its operands fit, and its result does too or is not 64 bits wide.
    fn in_ints(&self, value: &Rvalue, result_fits: bool) -> Option<Rvalue> {
        use Binary::*;
        let binary = |op, a, b| Some(Rvalue::Binary(op, self.narrowed(a)?, self.narrowed(b)?));
        match *value {
            Rvalue::Binary(op @ (Eq | Lt), a, b) => binary(op, a, b),
            Rvalue::Unary(op @ Unary::Cast(_), a) if !result_fits => Some(Rvalue::Unary(op, self.narrowed(a)?)),
            _ if !result_fits => None,
            Rvalue::Use(a) => self.narrowed(a).map(Rvalue::Use),
            Rvalue::Select(condition, a, b) => Some(Rvalue::Select(condition, self.narrowed(a)?, self.narrowed(b)?)),
            Rvalue::Unary(Unary::Cast(_), a) if !self.symbols.type_of(a).is_float() => match self.narrowed(a) {
                Some(a) => Some(Rvalue::Use(a)),
                None => Some(Rvalue::Unary(Unary::Cast(Scalar::I32), a)),
            },
            // Operands this small cannot wrap in 64 bits and still give a small result.
            Rvalue::Binary(op, a, b) if op.wraps() || op.is_exact() => binary(op.exact(), a, b),
            Rvalue::Binary(op @ (Div | Rem | And | Or | Xor | Min | Max), a, b) => binary(op, a, b),
            Rvalue::Binary(op @ (Shl | Shr), a, count) if count.integer().is_some_and(|count| count < 32) => {
                Some(Rvalue::Binary(op, self.narrowed(a)?, count))
            }
            _ => None,
        }
    }
}
