//! Finds kernels in which an item may wait for another, as for a lock.
//!
//! Such a kernel may end only if each item gets from one barrier to the next without a stop between two of its atomic
//! operations. Otherwise the second item would wait for ever for a lock that the first holds while it is stopped. An
//! item that polls plain memory has a data race, and is promised nothing.

use super::loops::CountedLoop;
use super::uses::Uses;
use crate::ir::{AtomicOp, Atomics, Binary, Jump, Operand, Rvalue, Stmt, Symbols, Unary, diverges, statements};

/// Whether some loop reads the result of an atomic operation, and may go on until another item has acted.
pub fn may_wait(symbols: &Symbols, body: &[Stmt]) -> bool {
    atomics_in(symbols, body) == Atomics::Waits
}

pub fn atomics_in(symbols: &Symbols, body: &[Stmt]) -> Atomics {
    let uses = Uses::of(body);
    let own = |stmt: &Stmt| match stmt {
        Stmt::Atomic(result, ..) if uses.reads(*result) > 0 => Atomics::Polls,
        Stmt::Atomic(..) => Atomics::Updates,
        Stmt::Call(call) => call.atomics,
        _ => Atomics::None,
    };
    let waits = |body: &[Stmt]| {
        statements(body).any(|stmt| own(stmt) >= Atomics::Polls) && !only_counts(body) && !only_retries(symbols, body)
    };
    let each = statements(body).map(|stmt| match stmt {
        Stmt::Loop(body, _) if waits(body) => Atomics::Waits,
        _ => own(stmt),
    });
    each.max().unwrap_or(Atomics::None)
}

pub fn has_atomic(stmt: &Stmt) -> bool {
    stmt.with_nested().any(is_atomic)
}

fn is_atomic(stmt: &Stmt) -> bool {
    matches!(stmt, Stmt::Atomic(..)) || matches!(stmt, Stmt::Call(call) if call.atomics != Atomics::None)
}

/// Whether the number of a loop's iterations is settled when it starts.
fn only_counts(body: &[Stmt]) -> bool {
    let Some(counted) = CountedLoop::of(body) else { return false };
    let end_changes = counted.end().variable().is_some_and(|end| Uses::of(body).assigns(end));
    let has_break = counted.work.iter().flat_map(Stmt::exits).any(|jump| jump != Jump::Fault);
    counted.step.stride().is_some() && !end_changes && !has_break
}

/// Whether a loop tries a compare-exchange again with the value that it found, as an addition of floats does. That
/// succeeds as soon as no other item acts.
fn only_retries(symbols: &Symbols, body: &[Stmt]) -> bool {
    let is_exchange = |stmt: &Stmt| matches!(stmt, Stmt::Atomic(_, AtomicOp::CompareExchange, ..));
    let Some(exchange) = body.iter().position(is_exchange) else { return false };
    let [Stmt::Atomic(found, _, address, operands), rest @ .., Stmt::Assign(old, renewal)] = &body[exchange..] else {
        return false;
    };
    let uses = Uses::of(body);
    let found = Operand::Var(*found);
    let bits_of = |operand| source_of_bits(symbols, body, operand);
    let is_success = |condition| match definition(symbols, body, condition) {
        Some(&Rvalue::Binary(Binary::Eq, a, b)) if !symbols.type_of(a).is_float() => {
            let compared = [bits_of(a), bits_of(b)];
            compared.contains(&found) && compared.contains(&Operand::Var(*old))
        }
        _ => false,
    };
    let leaves_on_success =
        |stmt: &Stmt| matches!(stmt, Stmt::If(condition, then, _) if is_success(*condition) && diverges(then));

    let is_only_atomic = statements(body).filter(|stmt| is_atomic(stmt)).count() == 1;
    let keeps_address = address.indices().filter_map(Operand::variable).all(|index| !uses.assigns(index));
    let expects_old = bits_of(operands[0]) == Operand::Var(*old) && uses.assignments(*old) == 1;
    let renews_old = copied_bits(renewal).map(bits_of) == Some(found);
    is_only_atomic && keeps_address && expects_old && renews_old && rest.iter().any(leaves_on_success)
}

/// The value that a block, outside its nested ones, gives to a temporary.
fn definition<'a>(symbols: &Symbols, block: &'a [Stmt], operand: Operand) -> Option<&'a Rvalue> {
    let temporary = operand.variable().filter(|var| !symbols[*var].mutable)?;
    block.iter().find_map(|stmt| match stmt {
        Stmt::Assign(var, value) if *var == temporary => Some(value),
        _ => None,
    })
}

/// Follows an operand back through the block's copies and reinterpretations.
fn source_of_bits(symbols: &Symbols, block: &[Stmt], mut operand: Operand) -> Operand {
    while let Some(source) = definition(symbols, block, operand).and_then(copied_bits) {
        operand = source;
    }
    operand
}

fn copied_bits(value: &Rvalue) -> Option<Operand> {
    match *value {
        Rvalue::Use(source) | Rvalue::Unary(Unary::Reinterpret(_), source) => Some(source),
        _ => None,
    }
}
