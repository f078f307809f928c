//! Computes in 64 bits the part of an index that changes between the copies of an unrolled loop, where that is inside
//! another loop. The driver can then keep one address and fixed offsets from it. In 32 bits, it builds each address anew.

use crate::Scalar;
use crate::ir::{Binary, Block, Kernel, Operand, Rvalue, Space, Step, Stmt, Unary, Var};
use crate::syntax::Unroll;
use std::collections::{HashMap, HashSet};

pub fn run(kernel: &mut Kernel) {
    let mut body = std::mem::take(&mut kernel.body);
    Offsets { kernel, unrolled: HashSet::new(), wide: HashMap::new() }.block(&mut body, false);
    kernel.body = body;
}

struct Offsets<'a> {
    kernel: &'a mut Kernel,
    /// The variables that are constants in each copy of an unrolled loop.
    unrolled: HashSet<Var>,
    wide: HashMap<Operand, Operand>,
}

impl Offsets<'_> {
    fn block(&mut self, block: &mut Block, repeats: bool) {
        for mut stmt in std::mem::take(block) {
            if let Stmt::Loop(body, Unroll::Fully) = &stmt
                && repeats
            {
                self.unrolled.extend(body.last().and_then(Stmt::target));
            }
            let inner_repeats = repeats || matches!(stmt, Stmt::Loop(_, unroll) if unroll != Unroll::Fully);
            stmt.blocks_mut().for_each(|inner| self.block(inner, inner_repeats));
            if let Some(address) = stmt.address_mut()
                && matches!(self.kernel[address.memory].space, Space::Global { .. })
                && let Some(Step::Index(index)) = address.path.first_mut()
            {
                *index = *self.wide.get(index).unwrap_or(index);
            }
            if let Stmt::Assign(var, value) = &stmt
                && !self.kernel[*var].mutable
                && repeats
            {
                self.note(*var, value, block);
            }
            block.push(stmt);
        }
    }

    fn note(&mut self, var: Var, value: &Rvalue, out: &mut Block) {
        let is_unrolled = |operand: Operand| operand.variable().is_some_and(|var| self.unrolled.contains(&var));
        let mut is_constant = !matches!(value, Rvalue::Load(_) | Rvalue::Query(_));
        value.operands(&mut |operand| is_constant &= operand.constant().is_some() || is_unrolled(*operand));
        if is_constant {
            self.unrolled.insert(var);
        } else if let Rvalue::Binary(op @ (Binary::AddExact | Binary::MulExact), a, b) = *value
            && self.kernel[var].ty == Scalar::I32
            && [a, b].iter().any(|part| is_unrolled(*part) || self.wide.contains_key(part))
        {
            let [a, b] = [a, b].map(|part| {
                let cast = Rvalue::Unary(Unary::Cast(Scalar::I64), part);
                self.wide.get(&part).copied().unwrap_or_else(|| self.kernel.compute(out, cast))
            });
            self.wide.insert(Operand::Var(var), self.kernel.compute(out, Rvalue::Binary(op, a, b)));
        }
    }
}
