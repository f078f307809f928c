//! Lets the items of a kernel with a reducer go through its loops in [lockstep](super::lockstep).
//!
//! All of such a kernel's own code stands in a branch that only the items beyond the range skip. That keeps its loops from
//! being uniform, though only the last group has such items. So the other groups get a copy without the branch.
//!
//! ```text
//!                                     all = all & inside;
//!                                     barrier();
//! if inside { loop { .. } }     =>    if all { loop { .. lockstep(); } } else if inside { loop { .. } }
//! ```

use super::lanes::is_skeleton;
use super::lockstep::{self, Goal};
use crate::Scalar;
use crate::analysis::assignment::read_before_assignment;
use crate::analysis::uses::Uses;
use crate::ir::{Barrier, Binary, Block, Kernel, Operand, Rvalue, Stmt, Symbols, Var, rename};

/// The kernel's body with those marks, if it has a loop that gains by them.
pub fn mark(kernel: &mut Kernel) -> Option<Block> {
    let at = kernel.body.iter().position(|stmt| stmt.has_loop() || is_skeleton(stmt))?;
    let guard = kernel.body[at].clone();
    let Stmt::If(inside, own_code, otherwise) = &guard else { return None };
    let in_kernel = Uses::of(&kernel.body);
    let can_copy = Uses::of(own_code).keeps_its_temporaries(&kernel.symbols, &in_kernel);
    if !can_copy || !otherwise.is_empty() || is_skeleton(&guard) {
        return None;
    }

    let mut unguarded = Kernel { body: [&kernel.body[..at], own_code].concat(), ..kernel.clone() };
    let in_lockstep = lockstep::mark(&mut unguarded, Goal::Vectors)?.split_off(at);
    kernel.symbols = unguarded.symbols;
    let in_last_group = with_own_variables(&mut kernel.symbols, guard.clone(), &in_kernel);

    let all = kernel.symbols.new_mutable(Scalar::Bool, "all_inside");
    kernel.symbols[all].shared_by_lanes = true;
    let versions = [
        Stmt::copy(all, Operand::TRUE),
        Stmt::Assign(all, Rvalue::Binary(Binary::And, all.into(), *inside)),
        Stmt::Barrier(Barrier::Inserted),
        Stmt::If(all.into(), in_lockstep, in_last_group),
    ];
    Some([&kernel.body[..at], &versions, &kernel.body[at + 1..]].concat())
}

/// A copy that shares only its results with the original. A counter that both used could be uniform in neither.
fn with_own_variables(symbols: &mut Symbols, stmt: Stmt, in_kernel: &Uses) -> Block {
    let in_stmt = Uses::of(std::slice::from_ref(&stmt));
    let is_own = |var: Var| in_stmt.assigns(var) && in_stmt.reads(var) == in_kernel.reads(var);
    let inputs = read_before_assignment(symbols, std::slice::from_ref(&stmt));
    let inputs: Vec<Var> = inputs.into_iter().filter(|var| is_own(*var) && symbols[*var].mutable).collect();

    // Each starts with the original's value, which is filled in once both sides have been renamed.
    let mut copy: Block = inputs.iter().map(|var| Stmt::copy(*var, *var)).chain([stmt]).collect();
    rename(symbols, &mut copy, is_own);
    for (start, original) in copy.iter_mut().zip(inputs) {
        start.operands_mut(&mut |operand| *operand = original.into());
    }
    copy
}
