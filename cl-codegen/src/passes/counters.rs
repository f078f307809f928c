//! Moves a loop counter's step to the end of the loop.
//!
//! An iterator steps before the body runs, so the body works on a copy of the counter. With the step last, the copy
//! goes and the loop is a C `for`, which reads better and which drivers know how to unroll.

use crate::ir::{Binary, Block, Kernel, Operand, Rvalue, Stmt, Var, for_each_stmt, for_each_stmt_mut};
use std::collections::HashMap;

pub fn run(kernel: &mut Kernel) {
    let mut body = std::mem::take(&mut kernel.body);
    let everywhere = mentions(&body);
    visit(kernel, &mut body, &everywhere);
    kernel.body = body;
}

/// How often each variable is read, and how often assigned.
fn mentions(block: &[Stmt]) -> HashMap<Var, (usize, usize)> {
    let mut counts = HashMap::<Var, (usize, usize)>::new();
    for_each_stmt(block, &mut |stmt| {
        stmt.reads(|var| counts.entry(var).or_default().0 += 1);
        stmt.target().into_iter().for_each(|var| counts.entry(var).or_default().1 += 1);
    });
    counts
}

fn loop_body(stmt: &mut Stmt) -> Option<&mut Block> {
    match stmt {
        Stmt::Loop(body, _) => Some(body),
        Stmt::Labelled(_, body) => body.first_mut().and_then(loop_body),
        _ => None,
    }
}

fn visit(kernel: &mut Kernel, block: &mut Block, everywhere: &HashMap<Var, (usize, usize)>) {
    for at in 0..block.len() {
        let (before, rest) = block.split_at_mut(at);
        rest[0].blocks_mut().for_each(|inner| visit(kernel, inner, everywhere));
        let Some(body) = loop_body(&mut rest[0]) else { continue };
        let inside = mentions(body);
        // Leaving the loop now skips a step, so the counter must start afresh each time and be read nowhere else.
        let own =
            |var: &Var| inside.get(var).is_some_and(|&(reads, writes)| writes == 1 && everywhere[var] == (reads, 2));
        let starts = before
            .iter()
            .rev()
            .map_while(|stmt| if let Stmt::Assign(var, start) = stmt { Some((*var, start)) } else { None });
        let mut sunk: Vec<(Var, &Rvalue)> = Vec::new();
        for (counter, start) in starts.filter(|(var, _)| own(var)) {
            if !sink_step(kernel, body, counter) {
                continue;
            }
            // `zip` and `enumerate` count in step, and one counter will do for all.
            let is_fixed =
                matches!(start, Rvalue::Use(value) if value.variable().is_none_or(|var| !kernel[var].mutable));
            let in_step = |(other, other_start): &&(Var, &Rvalue)| {
                *other_start == start && step(body, *other) == step(body, counter)
            };
            match sunk.iter().find(in_step).filter(|_| is_fixed) {
                Some((other, _)) => share_counter(body, counter, *other),
                None => sunk.push((counter, start)),
            }
        }
    }
}

fn step(body: &Block, counter: Var) -> Option<(Binary, Operand)> {
    body.iter().rev().find_map(|stmt| match stmt {
        Stmt::Assign(var, Rvalue::Binary(op, _, by)) if *var == counter => Some((*op, *by)),
        _ => None,
    })
}

fn share_counter(body: &mut Block, counter: Var, other: Var) {
    body.pop();
    for_each_stmt_mut(body, &mut |stmt| {
        stmt.operands_mut(&mut |operand| {
            if *operand == Operand::Var(counter) {
                *operand = Operand::Var(other);
            }
        });
    });
}

fn sink_step(kernel: &mut Kernel, body: &mut Block, counter: Var) -> bool {
    let Some(at) = body.iter().position(|stmt| stmt.target() == Some(counter)) else { return false };
    let Stmt::Assign(_, Rvalue::Use(Operand::Var(next))) = body[at] else { return false };
    let fixed = |operand: &Operand| !matches!(operand, Operand::Var(var) if kernel[*var].mutable);
    let step = body[..at].iter().find_map(|stmt| match stmt {
        Stmt::Assign(var, step @ Rvalue::Binary(_, from, by)) if *var == next && !kernel[next].mutable => {
            (*from == Operand::Var(counter) && fixed(by)).then(|| step.clone())
        }
        _ => None,
    });
    let read_later = mentions(&body[at + 1..]).contains_key(&counter);
    let Some(step) = step.filter(|_| !read_later) else { return false };
    let copy = Rvalue::Use(Operand::Var(counter));
    let copy_name = body[..at].iter().find_map(|stmt| match stmt {
        Stmt::Assign(var, value) if *value == copy && !kernel[*var].mutable => kernel[*var].name.clone(),
        _ => None,
    });
    kernel.vars[counter.0].name = copy_name.or_else(|| Some("i".into()));
    body.remove(at);
    body.push(Stmt::Assign(counter, step));
    true
}
