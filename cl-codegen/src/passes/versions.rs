//! Gives a counted loop that still has checks a fast version without exits, which drivers can unroll.
//!
//! A check of fixed values, or of the counter at a fixed offset, becomes a test before the loop. If the loop only reads
//! memory, other checks become a flag, and loads that they guard go to element 0 once it is set. Whenever the test
//! fails or the flag is set, the loop as written runs from the start, and so raises exactly the fault that it would have.

use super::counted::{Counted, failure};
use super::structure::retarget;
use crate::Scalar;
use crate::ir::{Binary, Block, Kernel, Label, Operand, Query, Rvalue, Space, Stmt, Unary, Var};
use crate::ir::{Renamer, for_each_stmt, for_each_stmt_mut};

/// A loop that is meant to end in a fault may have an absurd bound, and must not be run to it.
const MAX_SPECULATED_TURNS: u64 = 1 << 20;

pub fn run(kernel: &mut Kernel, may_speculate: bool) {
    let mut reads = vec![0usize; kernel.vars.len()];
    for_each_stmt(&kernel.body, &mut |stmt| stmt.reads(|var| reads[var.0] += 1));
    let mut body = std::mem::take(&mut kernel.body);
    visit(kernel, &mut body, &reads, may_speculate);
    kernel.body = body;
}

fn visit(kernel: &mut Kernel, block: &mut Block, reads: &[usize], may_speculate: bool) {
    for mut stmt in std::mem::take(block) {
        let labelled = matches!(stmt, Stmt::Loop(..)).then(|| with_own_exit(kernel, &stmt));
        let candidate = labelled.as_ref().unwrap_or(&stmt);
        match Counted::of(kernel, candidate, reads)
            .and_then(|counted| counted.versions(kernel, candidate, may_speculate))
        {
            Some(versions) => block.extend(versions.into_iter().chain(labelled.map(|_| Stmt::Break(Label::EXIT)))),
            None => {
                stmt.blocks_mut().for_each(|inner| visit(kernel, inner, reads, may_speculate));
                block.push(stmt);
            }
        }
    }
}

/// A loop that ends the kernel is left by returning. This one goes on to what follows it instead.
fn with_own_exit(kernel: &mut Kernel, last_loop: &Stmt) -> Stmt {
    let (exit, mut wrapped) = (kernel.new_label(), vec![last_loop.clone()]);
    retarget(&mut wrapped, Label::EXIT, exit);
    Stmt::Labelled(exit, wrapped)
}

fn remove_checks(block: &mut Block, is_hoisted: &mut impl FnMut(Operand) -> bool) {
    block.retain(|stmt| !failure(stmt).is_some_and(&mut *is_hoisted));
    block.iter_mut().flat_map(Stmt::blocks_mut).for_each(|inner| remove_checks(inner, is_hoisted));
}

impl Counted {
    fn versions(&self, kernel: &mut Kernel, original: &Stmt, may_speculate: bool) -> Option<Block> {
        let (mut fast, mut out, mut objections) = (vec![original.clone()], self.preamble.clone(), Vec::new());
        remove_checks(&mut fast, &mut |failure| {
            self.objection(kernel, failure, &mut out).map(|objection| objections.push(objection)).is_some()
        });
        let speculates = may_speculate && self.can_speculate(kernel, &fast);
        if objections.is_empty() && !speculates {
            return None;
        }
        let redo = kernel.new_var(Scalar::Bool, Some("checked".into()), true);
        if speculates {
            objections.extend(self.obstacles_to_speculation(kernel, &fast, &mut out));
            fast = self.speculate(kernel, fast, redo);
        }
        let either = |a, b| kernel.compute(&mut out, Rvalue::Binary(Binary::Or, a, b));
        let objected = objections.into_iter().fold(Operand::FALSE, either);
        out.push(Stmt::Assign(redo, Rvalue::Use(objected)));
        let mut slow = vec![original.clone()];
        Renamer::default().apply(kernel, &mut slow, |var| self.temporaries.contains_key(&var));
        out.push(Stmt::If(objected, Block::new(), fast));
        out.push(Stmt::If(Operand::Var(redo), slow, Block::new()));
        Some(out)
    }

    /// Whether the loop has checks, and is harmless to run past them. What the optimiser has concluded about other
    /// integers than the counter may rest on those checks, so it must carry none from turn to turn.
    fn can_speculate(&self, kernel: &Kernel, fast: &Block) -> bool {
        let (mut checks, mut faults, mut jumps, mut harmless) = (0, 0, 0, true);
        let mut labels = vec![];
        for_each_stmt(fast, &mut |stmt| match stmt {
            Stmt::If(..) => checks += usize::from(failure(stmt).is_some()),
            Stmt::Fault(_) => faults += 1,
            Stmt::Labelled(label, _) => labels.push(*label),
            Stmt::Break(label) => jumps += usize::from(*label == self.exit || !labels.contains(label)),
            Stmt::Store(..) => harmless = false,
            Stmt::Assign(_, Rvalue::Binary(Binary::Div | Binary::Rem, _, by)) => {
                harmless &= kernel.type_of(*by).is_float() || by.integer() > Some(0);
            }
            Stmt::Assign(_, Rvalue::Load(at)) => {
                harmless &= !matches!(kernel[at.memory].space, Space::LocalSizedAtLaunch(_) | Space::Scratch)
            }
            _ => {}
        });
        let carries_floats = self.changed.iter().all(|var| *var == self.counter || kernel[*var].ty.is_float());
        checks > 0 && checks == faults && jumps == 1 && harmless && carries_floats
    }

    fn obstacles_to_speculation(&self, kernel: &mut Kernel, fast: &Block, out: &mut Block) -> Vec<Operand> {
        let mut inputs = Vec::new();
        for_each_stmt(fast, &mut |stmt| {
            if let Some(&Space::Global { input, .. }) = stmt.address().map(|address| &kernel[address.memory].space) {
                inputs.extend((!inputs.contains(&input)).then_some(input));
            }
        });
        let turns = kernel.compute(out, Rvalue::Binary(Binary::Sub, self.end, Operand::Var(self.counter)));
        let turns = kernel.compute(out, Rvalue::Unary(Unary::Cast(Scalar::U64), turns));
        let too_long =
            kernel.compute(out, Rvalue::Binary(Binary::Lt, Operand::int(Scalar::U64, MAX_SPECULATED_TURNS), turns));
        let is_empty = |input| {
            let len = kernel.compute(out, Rvalue::Query(Query::Len(input)));
            kernel.compute(out, Rvalue::Binary(Binary::Eq, len, Operand::usize(0)))
        };
        inputs.into_iter().map(is_empty).chain([too_long]).collect()
    }

    /// The loop with flags for checks. If one fails, it sets `redo` and puts the variables back.
    fn speculate(&self, kernel: &mut Kernel, mut fast: Block, redo: Var) -> Block {
        let failed = kernel.new_var(Scalar::Bool, Some("failed".into()), true);
        for_each_stmt_mut(&mut fast, &mut |stmt| {
            if let Stmt::Loop(body, _) = stmt {
                flag_checks(kernel, body, failed, &mut false);
                body.insert(0, Stmt::Assign(failed, Rvalue::Use(Operand::FALSE)));
                body.insert(
                    body.len() - 1,
                    Stmt::Assign(redo, Rvalue::Binary(Binary::Or, Operand::Var(redo), Operand::Var(failed))),
                );
                // The loop's own test stays first, so that it is still a `for`.
                let guard = body.iter().position(|stmt| matches!(stmt, Stmt::If(..))).unwrap_or(0);
                body[..=guard].rotate_left(1);
            }
        });
        let mut out = Block::new();
        let save =
            |var: &Var| Stmt::Assign(*var, Rvalue::Use(kernel.compute(&mut out, Rvalue::Use(Operand::Var(*var)))));
        let restore = self.changed.iter().map(save).collect();
        out.extend(fast);
        out.push(Stmt::If(Operand::Var(redo), restore, Block::new()));
        out
    }
}

fn flag_checks(kernel: &mut Kernel, block: &mut Block, failed: Var, after_check: &mut bool) {
    for mut stmt in std::mem::take(block) {
        if let Some(condition) = failure(&stmt) {
            stmt = Stmt::Assign(failed, Rvalue::Binary(Binary::Or, Operand::Var(failed), condition));
            *after_check = true;
        }
        stmt.blocks_mut().for_each(|inner| flag_checks(kernel, inner, failed, after_check));
        match &mut stmt {
            Stmt::Assign(_, Rvalue::Load(address)) if *after_check => address.operands_mut(&mut |index| {
                let first = Operand::int(kernel.type_of(*index), 0);
                *index = kernel.compute(block, Rvalue::Select(Operand::Var(failed), first, *index));
            }),
            Stmt::Assign(var, Rvalue::Binary(op, ..)) if *after_check && op.is_exact() && !kernel[*var].mutable => {
                *op = op.wrapping()
            }
            _ => {}
        }
        block.push(stmt);
    }
}
