//! Computes in `int` the 64-bit values that a plan shows to fit. A GPU takes two registers and up to four instructions
//! for 64 bits, and Rust indexes with nothing less.

use crate::Scalar;
use crate::ir::{Binary, Block, Kernel, Operand, Rvalue, Stmt, Unary, Var};
use crate::plan::{Plan, Property};

pub fn run(kernel: &mut Kernel, plan: &Plan) {
    let mut original = vec![None; kernel.vars.len()];
    for property in &plan.proved {
        if let Property::FitsInt(var) = *property {
            original[var.0] = Some(std::mem::replace(&mut kernel.vars[var.0].ty, Scalar::I32));
        }
    }
    let body = std::mem::take(&mut kernel.body);
    kernel.body = Narrower { kernel, original }.block(body);
}

struct Narrower<'a> {
    kernel: &'a mut Kernel,
    /// The type that each narrowed variable had.
    original: Vec<Option<Scalar>>,
}

impl Narrower<'_> {
    fn block(&mut self, block: Block) -> Block {
        let mut out = Block::with_capacity(block.len());
        for mut stmt in block {
            stmt.blocks_mut().for_each(|inner| *inner = self.block(std::mem::take(inner)));
            match &mut stmt {
                Stmt::Assign(var, value) => *value = self.rvalue(*var, value.clone(), &mut out),
                Stmt::Store(_, value) => *value = self.wide(*value, &mut out),
                Stmt::Atomic(.., values) => values.iter_mut().for_each(|value| *value = self.wide(*value, &mut out)),
                _ => {}
            }
            out.push(stmt);
        }
        out
    }

    fn original(&self, operand: Operand) -> Option<Scalar> {
        *self.original.get(operand.variable()?.0)?
    }

    fn wide(&mut self, operand: Operand, out: &mut Block) -> Operand {
        self.original(operand).map_or(operand, |ty| self.kernel.compute(out, Rvalue::Unary(Unary::Cast(ty), operand)))
    }

    /// The operand as an `int`, if it is known to fit.
    fn short(&self, operand: Operand) -> Option<Operand> {
        match operand.constant().filter(|value| value.ty.size() == 8).and(operand.integer()) {
            Some(value) => Scalar::I32.holds(value.abs()).then(|| Operand::int(Scalar::I32, value)),
            None => self.original(operand).map(|_| operand),
        }
    }

    fn rvalue(&mut self, var: Var, mut value: Rvalue, out: &mut Block) -> Rvalue {
        // The analysis sees no bound on a counter at the head of its loop, but a copy holds what the counter does.
        if let (Rvalue::Use(source), None, false) = (&value, self.original[var.0], self.kernel[var].mutable)
            && self.original(*source).is_some()
        {
            self.original[var.0] = Some(std::mem::replace(&mut self.kernel.vars[var.0].ty, Scalar::I32));
        }
        let fits = self.original[var.0].is_some();
        match self.in_ints(&value, fits) {
            // Signed division needs extra steps for operands that here cannot be negative.
            Some(Rvalue::Binary(op @ (Binary::Div | Binary::Rem), a, b))
                if self.original[var.0] == Some(Scalar::U64) =>
            {
                let [a, b] =
                    [a, b].map(|operand| self.kernel.compute(out, Rvalue::Unary(Unary::Cast(Scalar::U32), operand)));
                return Rvalue::Unary(Unary::Cast(Scalar::I32), self.kernel.compute(out, Rvalue::Binary(op, a, b)));
            }
            Some(short) => return short,
            None => {}
        }
        if !matches!(value, Rvalue::Load(_)) {
            value.operands_mut(&mut |operand| *operand = self.wide(*operand, out));
        }
        if fits { Rvalue::Unary(Unary::Cast(Scalar::I32), self.kernel.compute(out, value)) } else { value }
    }

    /// The same computation on `int`s, where its operands fit, and its result does too or is not 64 bits wide.
    fn in_ints(&self, value: &Rvalue, fits: bool) -> Option<Rvalue> {
        use Binary::*;
        Some(match *value {
            Rvalue::Use(a) if fits => Rvalue::Use(self.short(a)?),
            Rvalue::Select(condition, a, b) if fits => Rvalue::Select(condition, self.short(a)?, self.short(b)?),
            Rvalue::Unary(Unary::Cast(_), a) if fits => match self.short(a) {
                Some(a) => Rvalue::Use(a),
                None if self.kernel.type_of(a).is_float() => return None,
                None => Rvalue::Unary(Unary::Cast(Scalar::I32), a),
            },
            Rvalue::Unary(op @ Unary::Cast(_), a) => Rvalue::Unary(op, self.short(a)?),
            Rvalue::Binary(op @ (Eq | Lt), a, b) => Rvalue::Binary(op, self.short(a)?, self.short(b)?),
            // Operands this small cannot wrap in 64 bits and still give a small result.
            Rvalue::Binary(op, a, b) if fits && op.exact().is_exact() => {
                Rvalue::Binary(op.exact(), self.short(a)?, self.short(b)?)
            }
            Rvalue::Binary(op @ (Div | Rem | And | Or | Xor | Min | Max), a, b) if fits => {
                Rvalue::Binary(op, self.short(a)?, self.short(b)?)
            }
            Rvalue::Binary(op @ (Shl | Shr), a, count) if fits && count.integer().is_some_and(|count| count < 32) => {
                Rvalue::Binary(op, self.short(a)?, count)
            }
            _ => return None,
        })
    }
}
