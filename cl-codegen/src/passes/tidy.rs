//! Merges small branches into conditions and selections, as a person would write them.

use crate::Scalar;
use crate::ir::{Binary, Block, Kernel, Operand, Rvalue, Stmt, Unary, Var};

/// The most operations to run that the source would have skipped.
const MAX_SPECULATED: usize = 4;

pub fn run(kernel: &mut Kernel) {
    let body = std::mem::take(&mut kernel.body);
    kernel.body = tidy(kernel, body);
}

fn tidy(kernel: &mut Kernel, block: Block) -> Block {
    let mut out = Block::with_capacity(block.len());
    for mut stmt in block {
        stmt.blocks_mut().for_each(|inner| *inner = tidy(kernel, std::mem::take(inner)));
        match stmt {
            Stmt::If(condition, then, otherwise) => branch(kernel, condition, then, otherwise, &mut out),
            other => out.push(other),
        }
    }
    out
}

/// Whether the statement is cheap, and harmless to run where the source would not.
fn can_speculate(kernel: &Kernel, stmt: &Stmt) -> bool {
    let Stmt::Assign(var, value) = stmt else { return false };
    !kernel[*var].mutable
        && match value {
            Rvalue::Binary(Binary::Div | Binary::Rem, ..) | Rvalue::Load(_) | Rvalue::Math(..) => false,
            Rvalue::Binary(op, a, _) => !(op.is_exact() && kernel.type_of(*a).is_signed()),
            _ => true,
        }
}

/// The block's last statement, if all before it can be speculated.
fn after_speculation<'a>(kernel: &Kernel, block: &'a [Stmt]) -> Option<&'a Stmt> {
    let (last, before) = block.split_last()?;
    (before.len() <= MAX_SPECULATED && before.iter().all(|stmt| can_speculate(kernel, stmt))).then_some(last)
}

fn copied(kernel: &Kernel, block: &[Stmt]) -> Option<(Var, Operand)> {
    match after_speculation(kernel, block)? {
        Stmt::Assign(var, Rvalue::Use(value)) => Some((*var, *value)),
        _ => None,
    }
}

fn branch(kernel: &mut Kernel, mut condition: Operand, mut then: Block, mut otherwise: Block, out: &mut Block) {
    if then.is_empty() {
        condition = kernel.compute(out, Rvalue::Unary(Unary::Not, condition));
        std::mem::swap(&mut then, &mut otherwise);
    }
    if let (Some((var, a)), Some((other, b))) = (copied(kernel, &then), copied(kernel, &otherwise))
        && var == other
    {
        for mut side in [then, otherwise] {
            side.pop();
            out.append(&mut side);
        }
        let value = select(kernel, condition, a, b, out);
        return out.push(Stmt::Assign(var, value));
    }
    let nested = matches!(after_speculation(kernel, &then), Some(Stmt::If(_, _, none)) if none.is_empty());
    if otherwise.is_empty()
        && nested
        && let Some(Stmt::If(inner, body, _)) = then.pop()
    {
        out.append(&mut then);
        (condition, then) = (kernel.compute(out, Rvalue::Binary(Binary::And, condition, inner)), body);
    }
    let is_test =
        |stmt: &&Stmt| can_speculate(kernel, stmt) && stmt.target().is_some_and(|var| kernel[var].ty == Scalar::Bool);
    let between = out.iter().rev().take(MAX_SPECULATED).take_while(is_test).count();
    if let (Some(at), [Stmt::Break(_)], []) = (out.len().checked_sub(between + 1), &then[..], &otherwise[..])
        && let Stmt::If(earlier, same, none) = &out[at]
        && (same, none) == (&then, &otherwise)
    {
        let either = Rvalue::Binary(Binary::Or, *earlier, condition);
        out.remove(at);
        condition = kernel.compute(out, either);
    }
    out.push(Stmt::If(condition, then, otherwise));
}

fn select(kernel: &mut Kernel, condition: Operand, a: Operand, b: Operand, out: &mut Block) -> Rvalue {
    if kernel.type_of(a) != Scalar::Bool || (a.constant().is_none() && b.constant().is_none()) {
        return Rvalue::Select(condition, a, b);
    }
    let mut opposite = || kernel.compute(out, Rvalue::Unary(Unary::Not, condition));
    let value = match (a, b) {
        (Operand::TRUE, b) => Rvalue::Binary(Binary::Or, condition, b),
        (a, Operand::FALSE) => Rvalue::Binary(Binary::And, condition, a),
        (Operand::FALSE, b) => Rvalue::Binary(Binary::And, opposite(), b),
        (a, _) => Rvalue::Binary(Binary::Or, opposite(), a),
    };
    crate::ir::fold(&value).map_or(value, Rvalue::Use)
}
