//! Asks for the unrolling that keeps small arrays in a GPU's registers, which only constant indices allow.

use crate::ir::{Binary, Kernel, Operand, Rvalue, Space, Stmt, for_each_stmt};
use crate::syntax::Unroll;

const MAX_ARRAY_BYTES: usize = 512;
const MAX_TURNS: i128 = 64;
/// Of the loop, once unrolled.
const MAX_STATEMENTS: usize = 4096;

pub fn run(kernel: &mut Kernel) {
    let mut body = std::mem::take(&mut kernel.body);
    visit(kernel, &mut body);
    kernel.body = body;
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

/// The most turns of a loop that counts up to a constant, and indexes a small private array with its counter.
fn turns_over_small_array(kernel: &Kernel, body: &[Stmt]) -> Option<usize> {
    let (Stmt::Assign(_, Rvalue::Binary(Binary::Lt, tested, end)), Stmt::Assign(counter, Rvalue::Binary(_, _, step))) =
        (body.first()?, body.last()?)
    else {
        return None;
    };
    let turns = end.integer()?.checked_div(step.integer()?).filter(|turns| (1..=MAX_TURNS).contains(turns))?;
    let (mut derived, mut indexes) = (vec![*counter], false);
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
    (indexes && *tested == Operand::Var(*counter)).then_some(turns as usize)
}
