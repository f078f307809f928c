//! Takes out of a loop the checks whose outcome is the same in every turn.
//!
//! The first turn is peeled off. It makes each check at its proper time, or not at all if the loop is not entered, and
//! [`simplify`](super::simplify) then knows the outcome for the other turns.

use super::counted::failure;
use super::structure::retarget;
use crate::ir::{Block, Kernel, Renamer, Rvalue, Stmt, Var, for_each_stmt};
use std::collections::HashMap;

/// A longer loop is not worth a second copy.
const MAX_STATEMENTS: usize = 200;

/// Returns whether it peeled any loop.
pub fn run(kernel: &mut Kernel) -> bool {
    let (mut body, mut peeled) = (std::mem::take(&mut kernel.body), false);
    let reads = count_reads(&body);
    visit(kernel, &mut body, &reads, &mut peeled);
    kernel.body = body;
    peeled
}

fn count_reads(block: &[Stmt]) -> HashMap<Var, usize> {
    let mut reads = HashMap::new();
    for_each_stmt(block, &mut |stmt| stmt.reads(|var| *reads.entry(var).or_default() += 1));
    reads
}

fn visit(kernel: &mut Kernel, block: &mut Block, reads: &HashMap<Var, usize>, peeled: &mut bool) {
    for stmt in block {
        let (exit, turn) = match &*stmt {
            Stmt::Labelled(exit, wrapped) if let [Stmt::Loop(turn, _)] = &wrapped[..] => (Some(*exit), &turn[..]),
            Stmt::Loop(turn, _) => (None, &turn[..]),
            _ => (None, &[][..]),
        };
        let Some(temporaries) = temporaries_if_worth_peeling(kernel, turn, reads) else {
            stmt.blocks_mut().for_each(|inner| visit(kernel, inner, reads, peeled));
            continue;
        };
        let (end, mut first) = (kernel.new_label(), turn.to_vec());
        Renamer::default().apply(kernel, &mut first, |var| temporaries.contains(&var));
        exit.into_iter().for_each(|exit| retarget(&mut first, exit, end));
        first.push(stmt.clone());
        (*stmt, *peeled) = (Stmt::Labelled(end, first), true);
    }
}

/// The variables that a turn defines, if the loop is an innermost one that makes the same check in each turn.
fn temporaries_if_worth_peeling(kernel: &Kernel, turn: &[Stmt], reads: &HashMap<Var, usize>) -> Option<Vec<Var>> {
    let (mut statements, mut is_plain, mut changing) = (0, true, Vec::new());
    for_each_stmt(turn, &mut |stmt| {
        statements += 1;
        is_plain &= !matches!(stmt, Stmt::Loop(..) | Stmt::Barrier(_));
        changing.extend(stmt.target());
    });
    if !is_plain || statements > MAX_STATEMENTS {
        return None;
    }
    let temporaries: Vec<_> = changing.iter().copied().filter(|var| !kernel[*var].mutable).collect();
    let mut repeats_check = false;
    for stmt in turn {
        let mut is_fixed = true;
        stmt.reads(|var| is_fixed &= !changing.contains(&var));
        match stmt {
            Stmt::Assign(_, Rvalue::Load(address)) if !kernel[address.memory].space.is_read_only() => {}
            Stmt::Assign(var, _) if is_fixed && !kernel[*var].mutable => changing.retain(|other| other != var),
            _ => repeats_check |= is_fixed && failure(stmt).is_some(),
        }
    }
    let inside = count_reads(turn);
    (repeats_check && temporaries.iter().all(|var| inside.get(var) == reads.get(var))).then_some(temporaries)
}
