//! Writes out the turns of short loops over slices, so that their accesses stand side by side.

use super::small_element;
use crate::ir::{Binary, Block, Kernel, Operand, Renamer, Rvalue, Stmt, Unary, Var, for_each_stmt};
use crate::syntax::Unroll;

const MAX_TURNS: i128 = 32;
/// Of a loop, once written out.
const MAX_STATEMENTS: usize = 2048;

/// The test at the head of a loop: a comparison, its negation, and the branch.
const TEST_LEN: usize = 3;

/// `None` if the kernel has no such loop.
pub fn expanded(kernel: &Kernel) -> Option<Kernel> {
    let mut kernel = kernel.clone();
    let mut body = std::mem::take(&mut kernel.body);
    visit(&mut kernel, &mut body).then_some(Kernel { body, ..kernel })
}

fn visit(kernel: &mut Kernel, block: &mut Block) -> bool {
    let mut changed = false;
    for mut stmt in std::mem::take(block) {
        let Some((turn, turns)) = short_loop(kernel, block, &stmt) else {
            stmt.blocks_mut().for_each(|inner| changed |= visit(kernel, inner));
            block.push(stmt);
            continue;
        };
        let mut temporaries = Vec::new();
        for_each_stmt(turn, &mut |stmt| temporaries.extend(stmt.target().filter(|var| !kernel[*var].mutable)));
        for _ in 0..turns {
            let mut copy = [&turn[..TEST_LEN - 1], &turn[TEST_LEN..]].concat();
            Renamer::default().apply(kernel, &mut copy, |var| temporaries.contains(&var));
            block.extend(copy);
        }
        // What follows the loop may use the values of its last test. A loop without a label of its own then jumps.
        block.extend_from_slice(&turn[..TEST_LEN - 1]);
        if let Stmt::Loop(..) = stmt {
            block.extend(turn[TEST_LEN - 1].blocks().flatten().cloned());
        }
        changed = true;
    }
    changed
}

/// The body and the number of turns of an innermost loop that counts between constants, and has no other way out.
fn short_loop<'s>(kernel: &Kernel, before: &[Stmt], stmt: &'s Stmt) -> Option<(&'s [Stmt], usize)> {
    let (own_exit, wrapped) = match stmt {
        Stmt::Labelled(exit, wrapped) => (Some(*exit), &wrapped[..]),
        bare => (None, std::slice::from_ref(bare)),
    };
    let [Stmt::Loop(turn, Unroll::Auto | Unroll::Fully)] = wrapped else { return None };
    let [
        Stmt::Assign(inside, Rvalue::Binary(Binary::Lt, tested, end)),
        Stmt::Assign(outside, Rvalue::Unary(Unary::Not, negated)),
        Stmt::If(condition, leave, stay),
        work @ ..,
        Stmt::Assign(counter, Rvalue::Binary(Binary::Add | Binary::AddExact, from, step)),
    ] = &turn[..]
    else {
        return None;
    };
    let counts = [*tested, *from, *negated, *condition] == [*counter, *counter, *inside, *outside].map(Operand::Var)
        && matches!(leave[..], [Stmt::Break(exit)] if own_exit.is_none_or(|own| own == exit))
        && stay.is_empty();
    let last_set = before.iter().rfind(|stmt| stmt.any(&mut |stmt| stmt.target() == Some(*counter)))?;
    let Stmt::Assign(_, Rvalue::Use(start)) = last_set else { return None };
    let (start, end, step) = (start.integer()?, end.integer()?, step.integer().filter(|step| *step > 0)?);
    let turns = (end - start + step - 1) / step;
    let is_short = (2..=MAX_TURNS).contains(&turns) && kernel[*counter].ty.holds(start + turns * step);
    let fits = counts && is_short && plain_len(kernel, work, *counter)? * turns as usize <= MAX_STATEMENTS;
    fits.then_some((turn, turns as usize))
}

/// The number of statements, if they use a slice of small elements, run to their end, and leave the counter alone.
fn plain_len(kernel: &Kernel, work: &[Stmt], counter: Var) -> Option<usize> {
    let (mut len, mut is_plain, mut uses_slice, mut labels) = (0, true, false, Vec::new());
    for_each_stmt(work, &mut |stmt| {
        len += 1;
        uses_slice |= stmt.address().is_some_and(|address| small_element(kernel, address).is_some());
        match stmt {
            Stmt::Assign(var, _) => is_plain &= *var != counter,
            Stmt::Labelled(label, _) => labels.push(*label),
            Stmt::Break(label) => is_plain &= labels.contains(label),
            Stmt::Store(..) | Stmt::If(..) => {}
            _ => is_plain = false,
        }
    });
    (is_plain && uses_slice).then_some(len)
}
