//! Decides which loops the driver should unroll.

use super::uniformity::Uniformity;
use crate::ir::{Binary, Kernel, Math, Operand, Rvalue, Space, Stmt, Var, for_each_stmt, for_each_stmt_mut};
use crate::syntax::Unroll;

const MAX_ARRAY_BYTES: usize = 512;
const MAX_TURNS: i128 = 64;
/// Of the loop, once unrolled.
const MAX_STATEMENTS: usize = 4096;

/// Keeps small arrays in a GPU's registers, which only constant indices allow.
pub fn run(kernel: &mut Kernel) {
    let mut body = std::mem::take(&mut kernel.body);
    visit(kernel, &mut body);
    kernel.body = body;
}

/// NVIDIA unrolls a short loop four times by itself. Twice that puts more loads in flight, and halves the counting.
const SHORT_LOOP_COPIES: u32 = 8;
const MAX_STATEMENTS_IN_SHORT_LOOP: usize = 48;

/// Unrolls the short loops that only read memory, and whose length all items share but the program does not know.
pub fn short_loops(kernel: &mut Kernel) {
    let uniformity = Uniformity::of(kernel);
    for_each_stmt_mut(&mut kernel.body, &mut |stmt| {
        let Stmt::Loop(body, unroll @ Unroll::Auto) = stmt else { return };
        let (mut statements, mut exits, mut is_plain) = (0, 0, true);
        for_each_stmt(body, &mut |stmt| {
            (statements, exits) = (statements + 1, exits + usize::from(matches!(stmt, Stmt::Break(_))));
            is_plain &= match stmt {
                Stmt::Assign(_, Rvalue::Math(op, _)) => matches!(op, Math::Abs | Math::Sqrt | Math::MulAdd),
                other => matches!(other, Stmt::Assign(..) | Stmt::If(..) | Stmt::Break(_)),
            };
        });
        if let Some(Stmt::Assign(_, Rvalue::Binary(Binary::Lt, counter, end @ Operand::Var(_)))) = body.first()
            && !(uniformity.varies(*counter) || uniformity.varies(*end))
            && (is_plain && exits == 1 && statements <= MAX_STATEMENTS_IN_SHORT_LOOP)
        {
            *unroll = Unroll::By(SHORT_LOOP_COPIES);
        }
    });
}

/// A CPU's driver takes seconds over a nest of loops that is unrolled beyond this, and gains nothing.
const MAX_STATEMENTS_ON_CPU: usize = 2048;

/// Keeps the outer loops of such a nest rolled.
pub fn limit(kernel: &mut Kernel) {
    fn visit(block: &mut [Stmt]) -> usize {
        let size = |stmt: &mut Stmt| {
            let inner: usize = stmt.blocks_mut().map(|inner| visit(inner)).sum();
            if let Stmt::Loop(body, unroll @ Unroll::Fully) = stmt
                && let Some((_, turns)) = constant_turns(body)
            {
                if inner * turns <= MAX_STATEMENTS_ON_CPU {
                    return inner * turns;
                }
                *unroll = Unroll::By(1);
            }
            1 + inner
        };
        block.iter_mut().map(size).sum()
    }
    visit(&mut kernel.body);
}

/// Returns the number of statements once unrolled.
fn visit(kernel: &Kernel, block: &mut [Stmt]) -> usize {
    let size = |stmt: &mut Stmt| {
        let inner: usize = stmt.blocks_mut().map(|inner| visit(kernel, inner)).sum();
        if let Stmt::Loop(body, unroll) = stmt
            && let Some(turns) = turns_over_small_array(kernel, body)
            && (*unroll == Unroll::Fully || (*unroll == Unroll::Auto && inner * turns <= MAX_STATEMENTS))
        {
            *unroll = Unroll::Fully;
            return inner * turns;
        }
        1 + inner
    };
    block.iter_mut().map(size).fold(0, usize::saturating_add)
}

/// The counter and the most turns of a loop that counts up to a small constant.
fn constant_turns(body: &[Stmt]) -> Option<(Var, usize)> {
    let (Stmt::Assign(_, Rvalue::Binary(Binary::Lt, tested, end)), Stmt::Assign(counter, Rvalue::Binary(_, _, step))) =
        (body.first()?, body.last()?)
    else {
        return None;
    };
    let turns = end.integer()?.checked_div(step.integer()?).filter(|turns| (1..=MAX_TURNS).contains(turns))?;
    (*tested == Operand::Var(*counter)).then_some((*counter, turns as usize))
}

/// The most turns of such a loop, if it indexes a small private array with its counter.
fn turns_over_small_array(kernel: &Kernel, body: &[Stmt]) -> Option<usize> {
    let (counter, turns) = constant_turns(body)?;
    let (mut derived, mut indexes) = (vec![counter], false);
    for_each_stmt(body, &mut |stmt| {
        let mut follows = false;
        match stmt.address() {
            Some(address) => {
                address.operands(&mut |index| follows |= index.variable().is_some_and(|var| derived.contains(&var)));
                let memory = &kernel[address.memory];
                indexes |= follows && memory.space == Space::Private && memory.ty.size() <= MAX_ARRAY_BYTES;
            }
            None => {
                stmt.reads(|var| follows |= derived.contains(&var));
                derived.extend(stmt.target().filter(|_| follows));
            }
        }
    });
    indexes.then_some(turns)
}
