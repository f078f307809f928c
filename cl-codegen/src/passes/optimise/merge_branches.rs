//! Merges small branches into conditions and selections, as a person would write them.
//!
//! ```text
//! if c { v = a; } else { v = b; }           =>    v = select(c, a, b);
//! if a { if b { ... } }                     =>    if a & b { ... }
//! if a { return; }  if b { return; }        =>    if a | b { return; }
//! if a { v = 1; break 'c; }                 =>    if a | b { v = select(a, 1, 2); break 'c; }
//! if b { v = 2; break 'c; }
//! ```

use crate::Scalar;
use crate::ir::{Binary, Block, Builder, Kernel, Label, Operand, Rvalue, Stmt, Symbols, Var, fold, rewrite};
use std::collections::{BTreeMap, BTreeSet};

/// The most operations to run that the source would have skipped.
const MAX_SPECULATED: usize = 4;
/// Each becomes a selection when its exit is merged with another.
const MAX_COPIES_IN_EXIT: usize = 4;

pub fn run(Kernel { symbols, body, .. }: &mut Kernel) {
    rewrite(body, &mut |stmt, out| match stmt {
        Stmt::If(condition, then, otherwise) => push_branch(&mut symbols.append_to(out), condition, then, otherwise),
        other => out.push(other),
    });
}

fn push_branch(builder: &mut Builder, mut condition: Operand, mut then: Block, mut otherwise: Block) {
    if then.is_empty() {
        condition = builder.not(condition);
        std::mem::swap(&mut then, &mut otherwise);
    }
    if otherwise.is_empty() {
        let (condition, then) = merge_nested(builder, condition, then);
        let (condition, then) = merge_with_earlier_exit(builder, condition, then);
        builder.push(Stmt::when(condition, then));
    } else if let Some(first) = CopyAtEnd::of(builder.symbols, &then)
        && let Some(second) = CopyAtEnd::of(builder.symbols, &otherwise)
        && first.target == second.target
    {
        builder.block.extend(first.speculated);
        builder.block.extend(second.speculated);
        let value = select(builder, condition, first.value, second.value);
        builder.push(Stmt::Assign(first.target, value));
    } else {
        builder.push(Stmt::If(condition, then, otherwise));
    }
}

/// The statement in a form that may run where the source would not, if it has a cheap one.
fn speculated(symbols: &Symbols, stmt: &Stmt) -> Option<Stmt> {
    let Stmt::Assign(var, value) = stmt else { return None };
    let is_cheap = match *value {
        Rvalue::Binary(Binary::Div | Binary::Rem, ..) | Rvalue::Load(_) | Rvalue::Math(..) => false,
        // Drivers make use of knowing that a signed operation does not wrap.
        Rvalue::Binary(op, a, _) => !(op.is_exact() && symbols.type_of(a).is_signed()),
        _ => true,
    };
    if !is_cheap || symbols[*var].mutable {
        return None;
    }
    Some(Stmt::Assign(*var, value.unguarded(symbols)?))
}

/// The block's last statement, and the others in speculated form, if they have one.
fn split_speculated<'a>(symbols: &Symbols, block: &'a [Stmt]) -> Option<(Block, &'a Stmt)> {
    let (last, before) = block.split_last().filter(|(_, before)| before.len() <= MAX_SPECULATED)?;
    let before = before.iter().map(|stmt| speculated(symbols, stmt)).collect::<Option<_>>()?;
    Some((before, last))
}

/// A branch that only computes a value, and copies it to a variable.
struct CopyAtEnd {
    speculated: Block,
    target: Var,
    value: Operand,
}

impl CopyAtEnd {
    fn of(symbols: &Symbols, block: &[Stmt]) -> Option<Self> {
        let (speculated, last) = split_speculated(symbols, block)?;
        let Stmt::Assign(target, Rvalue::Use(value)) = *last else { return None };
        Some(Self { speculated, target, value })
    }
}

/// Gives the condition and the body of one `if` in place of two, where the body ends in the second.
fn merge_nested(builder: &mut Builder, condition: Operand, mut then: Block) -> (Operand, Block) {
    let before = match split_speculated(builder.symbols, &then) {
        Some((before, Stmt::If(_, _, otherwise))) if otherwise.is_empty() => before,
        _ => return (condition, then),
    };
    let Some(Stmt::If(inner_condition, body, _)) = then.pop() else { unreachable!("the last statement is an `if`") };
    builder.block.extend(before);
    (builder.and(condition, inner_condition), body)
}

/// A branch that only copies values to variables, and breaks.
struct Exit {
    copies: BTreeMap<Var, Operand>,
    label: Label,
}

impl Exit {
    fn of(symbols: &Symbols, block: &[Stmt]) -> Option<Self> {
        let (Stmt::Break(label), before) = block.split_last()? else { return None };
        if before.len() > MAX_COPIES_IN_EXIT {
            return None;
        }
        let mut copies = BTreeMap::new();
        for stmt in before {
            let Stmt::Assign(var, Rvalue::Use(value)) = *stmt else { return None };
            // No copy reads another's variable, so their order does not matter.
            if !symbols[var].mutable || !symbols.is_immutable(value) {
                return None;
            }
            copies.insert(var, value);
        }
        Some(Self { copies, label: *label })
    }
}

/// If `then` is an exit, and a few tests earlier an `if` has one to the same place, removes that and gives the condition
/// and the body of both.
fn merge_with_earlier_exit(builder: &mut Builder, condition: Operand, then: Block) -> (Operand, Block) {
    let Some(second) = Exit::of(builder.symbols, &then) else { return (condition, then) };
    let Some((is_first, first)) = take_earlier_exit(builder, &second) else { return (condition, then) };
    let mut both = Block::new();
    let mut in_both = builder.symbols.append_to(&mut both);
    for var in first.copies.keys().chain(second.copies.keys()).collect::<BTreeSet<_>>() {
        let [a, b] = [&first, &second].map(|exit| exit.copies.get(var).copied().unwrap_or((*var).into()));
        let value = select(&mut in_both, is_first, a, b);
        in_both.push(Stmt::Assign(*var, value));
    }
    both.push(Stmt::Break(second.label));
    (builder.or(is_first, condition), both)
}

/// Removes the exit that `later` can join, and gives it with its condition.
fn take_earlier_exit(builder: &mut Builder, later: &Exit) -> Option<(Operand, Exit)> {
    // A test needs no change to be safe, so it can stay where it is.
    let is_test = |stmt: &&Stmt| {
        let gives_bool = stmt.target().is_some_and(|var| builder.symbols[var].ty == Scalar::Bool);
        gives_bool && speculated(builder.symbols, stmt).as_ref() == Some(stmt)
    };
    let tests = builder.block.iter().rev().take(MAX_SPECULATED).take_while(is_test).count();
    let at = builder.block.len().checked_sub(tests + 1)?;
    let Stmt::If(condition, then, otherwise) = &builder.block[at] else { return None };
    let (condition, exit) = (*condition, Exit::of(builder.symbols, then)?);
    let changes_condition =
        condition.variable().is_some_and(|var| exit.copies.contains_key(&var) || later.copies.contains_key(&var));
    if exit.label != later.label || !otherwise.is_empty() || changes_condition {
        return None;
    }
    builder.block.remove(at);
    Some((condition, exit))
}

fn select(builder: &mut Builder, condition: Operand, a: Operand, b: Operand) -> Rvalue {
    let value = match (a, b) {
        (Operand::TRUE, _) => Rvalue::Binary(Binary::Or, condition, b),
        (_, Operand::FALSE) => Rvalue::Binary(Binary::And, condition, a),
        (Operand::FALSE, _) => Rvalue::Binary(Binary::And, builder.not(condition), b),
        (_, Operand::TRUE) => Rvalue::Binary(Binary::Or, builder.not(condition), a),
        _ => return Rvalue::Select(condition, a, b),
    };
    fold(&value).map_or(value, Rvalue::Use)
}
