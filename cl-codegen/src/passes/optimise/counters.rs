//! Moves a loop counter's step to the end of the loop, which makes it a [counted loop](crate::analysis::loops).
//!
//! An iterator steps before the body runs, so the body works on a copy of the counter. With the step last, the copy
//! goes and the loop is a C `for`, which drivers know how to unroll.
//!
//! ```text
//! let mut k = 0;                      let mut k = 0;
//! loop {                              loop {
//!     let i = k;                          let i = k;
//!     if !(k < n) { return; }   =>        if !(k < n) { return; }
//!     let next = k + 1;                   let next = k + 1;
//!     k = next;                           out[i] = 7;
//!     out[i] = 7;                         k = k + 1;
//! }                                   }
//! ```
//!
//! Counters that start and step alike, as those of `zip` and `enumerate` do, become one.

use crate::analysis::loops::CounterStep;
use crate::analysis::uses::Uses;
use crate::ir::{Block, Kernel, Operand, Rvalue, Stmt, Symbols, Var, replace_reads};

pub fn run(Kernel { symbols, body, .. }: &mut Kernel) {
    let in_kernel = Uses::of(body);
    visit(symbols, body, &in_kernel);
}

fn visit(symbols: &mut Symbols, block: &mut Block, in_kernel: &Uses) {
    for at in 0..block.len() {
        let (before, rest) = block.split_at_mut(at);
        for inner in rest[0].blocks_mut() {
            visit(symbols, inner, in_kernel);
        }
        if let Some(body) = first_loop(&mut rest[0]) {
            sink_steps(symbols, before, body, in_kernel);
        }
    }
}

/// The body of the loop that the statement is, or starts with.
fn first_loop(stmt: &mut Stmt) -> Option<&mut Block> {
    match stmt {
        Stmt::Loop(body, _) => Some(body),
        Stmt::Labelled(_, body) => first_loop(body.first_mut()?),
        _ => None,
    }
}

fn sink_steps(symbols: &mut Symbols, before: &[Stmt], body: &mut Block, in_kernel: &Uses) {
    let in_loop = Uses::of(body);
    let mut sunk: Vec<(&Rvalue, CounterStep)> = Vec::new();
    for stmt in before.iter().rev() {
        let Stmt::Assign(counter, start) = stmt else { break };
        // Leaving the loop will skip a step, so the counter must start afresh each time and be read nowhere else.
        let belongs_to_loop = in_loop.assignments(*counter) == 1
            && in_kernel.assignments(*counter) == 2
            && in_loop.reads(*counter) == in_kernel.reads(*counter);
        if !belongs_to_loop {
            continue;
        }
        let Some(step) = take_step(symbols, body, *counter) else { continue };
        let has_fixed_start = matches!(start, Rvalue::Use(value) if symbols.is_immutable(*value));
        let twin = sunk.iter().find(|(other_start, other)| {
            has_fixed_start && *other_start == start && other.op == step.op && other.by == step.by
        });
        if let Some((_, twin)) = twin {
            replace_reads(body, *counter, twin.counter);
        } else {
            body.push(Stmt::Assign(*counter, Rvalue::Binary(step.op, Operand::Var(*counter), step.by)));
            sunk.push((start, step));
        }
    }
}

/// Removes `counter = next`, where `next` is the counter after a step, if nothing later in the loop reads the counter.
fn take_step(symbols: &mut Symbols, body: &mut Block, counter: Var) -> Option<CounterStep> {
    let at = body.iter().position(|stmt| stmt.target() == Some(counter))?;
    let Stmt::Assign(_, Rvalue::Use(Operand::Var(next))) = body[at] else { return None };
    let definition = body[..at].iter().find(|stmt| stmt.target() == Some(next))?;
    let Stmt::Assign(_, Rvalue::Binary(op, from, by)) = *definition else { return None };
    let is_step = from == Operand::Var(counter) && !symbols[next].mutable && symbols.is_immutable(by);
    if !is_step || Uses::of(&body[at + 1..]).reads(counter) > 0 {
        return None;
    }
    // The counter takes the place of its copy, so it takes its name too.
    let copy_name = body[..at].iter().find_map(|stmt| match stmt {
        Stmt::Assign(copy, Rvalue::Use(source)) if *source == from && !symbols[*copy].mutable => {
            symbols[*copy].name.clone()
        }
        _ => None,
    });
    symbols[counter].name = Some(copy_name.unwrap_or("i".into()));
    body.remove(at);
    Some(CounterStep { counter, op, by })
}
