//! Computes in 64 bits the part of an index that changes between the copies of an unrolled loop, where that is inside
//! another loop. The driver can then keep one address and fixed offsets from it. In 32 bits, it builds each address
//! anew.
//!
//! ```text
//! loop {                                      loop {
//!     #[unroll] loop {                            #[unroll] loop {
//!         let v = x[exact(row + k)];    =>            let v = x[exact(row as i64 + k as i64)];
//!         k = exact(k + 1i32);                        k = exact(k + 1i32);
//! ```

use crate::Scalar;
use crate::analysis::loops::CounterStep;
use crate::ir::{Binary, Block, Kernel, LoopHint, Operand, Rvalue, Step, Stmt, Symbols, Var};
use std::collections::{HashMap, HashSet};

pub fn run(Kernel { symbols, body, .. }: &mut Kernel) {
    Offsets { symbols, constants: HashSet::new(), widened: HashMap::new() }.block(body, false);
}

struct Offsets<'a> {
    symbols: &'a mut Symbols,
    /// The variables that are constants in each copy of an unrolled loop.
    constants: HashSet<Var>,
    /// The 64-bit form of each index that depends on those.
    widened: HashMap<Operand, Operand>,
}

impl Offsets<'_> {
    fn block(&mut self, block: &mut Block, in_rolled_loop: bool) {
        for mut stmt in std::mem::take(block) {
            if in_rolled_loop
                && let Stmt::Loop(body, LoopHint::Unroll) = &stmt
                && let Some(step) = body.last().and_then(CounterStep::of)
            {
                self.constants.insert(step.counter);
            }
            let is_rolled_loop = matches!(stmt, Stmt::Loop(_, hint) if hint != LoopHint::Unroll);
            for inner in stmt.blocks_mut() {
                self.block(inner, in_rolled_loop || is_rolled_loop);
            }
            for address in stmt.addresses_mut() {
                if self.symbols.space_of(address).is_global()
                    && let Some(Step::Index(index)) = address.path.first_mut()
                    && let Some(widened) = self.widened.get(index)
                {
                    *index = *widened;
                }
            }
            if in_rolled_loop
                && let Stmt::Assign(var, value) = &stmt
                && !self.symbols[*var].mutable
            {
                self.widen(*var, value, block);
            }
            block.push(stmt);
        }
    }

    fn is_unrolled_constant(&self, operand: Operand) -> bool {
        operand.variable().is_some_and(|var| self.constants.contains(&var))
    }

    /// Computes a sum or a product in 64 bits too, if it changes between the copies.
    fn widen(&mut self, var: Var, value: &Rvalue, out: &mut Block) {
        let is_constant = |operand: Operand| operand.constant().is_some() || self.is_unrolled_constant(operand);
        if !matches!(value, Rvalue::Load(_) | Rvalue::Query(_)) && value.all_operands(is_constant) {
            self.constants.insert(var);
            return;
        }
        let Rvalue::Binary(op @ (Binary::AddExact | Binary::MulExact), a, b) = *value else { return };
        let changes = |part| self.is_unrolled_constant(part) || self.widened.contains_key(&part);
        if self.symbols[var].ty == Scalar::I32 && (changes(a) || changes(b)) {
            let mut builder = self.symbols.append_to(out);
            let [a, b] = [a, b].map(|part| match self.widened.get(&part) {
                Some(widened) => *widened,
                None => builder.cast(part, Scalar::I64),
            });
            self.widened.insert(var.into(), builder.binary(op, a, b));
        }
    }
}
