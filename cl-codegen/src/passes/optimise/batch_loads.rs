//! Unrolls a loop that only reads, and starts the loads of all its copies before their arithmetic.
//!
//! On a GPU, a division, a square root or a function such as `sin` hides a branch for rare operands. The driver moves no
//! load across that branch, so each iteration would wait for its own loads.
//!
//! ```text
//!                                             'b: { loop {
//!                                                 if !(k < limit) { break 'b; }
//!                                                 let a = x[k];
//!                                                 let b = x[k + 1];
//! 'a: { loop {                                    sum = sum + 1.0 / a;
//!     if !(k < n) { break 'a; }       =>          sum = sum + 1.0 / b;
//!     sum = sum + 1.0 / x[k];                     k = exact(k + 2);
//!     k = exact(k + 1);                       } }
//! } }                                         // the loop as it was, for the iterations that are left
//! ```

use crate::Scalar;
use crate::analysis::loops::{CountedLoop, Loop};
use crate::analysis::uniformity::Uniformity;
use crate::analysis::uses::Uses;
use crate::definition::FloatMode;
use crate::ir::{Binary, Block, Kernel, LoopHint, Math, Operand, Rvalue, Stmt, Summary, Symbols, Var};
use crate::ir::{for_each_stmt_mut, rename_temporaries, replace_reads, statements};
use std::collections::HashMap;

const MAX_STATEMENTS_IN_COPIES: usize = 1024;
/// Each waits in a register.
const MAX_LOADS_IN_BATCH: usize = 64;
/// Where items differ in their numbers of iterations, those are mostly small.
const MAX_COPIES_OF_UNEVEN_LOOP: usize = 4;

pub fn run(kernel: &mut Kernel, max_copies: usize) {
    let (uniformity, in_kernel) = (Uniformity::of(kernel), Uses::of(&kernel.body));
    let Kernel { symbols, body, floats, .. } = kernel;
    let mut batcher = Batcher { symbols, uniformity, in_kernel, floats: *floats, max_copies };
    batcher.block(body);
}

struct Batcher<'a> {
    symbols: &'a mut Symbols,
    uniformity: Uniformity,
    in_kernel: Uses,
    floats: FloatMode,
    max_copies: usize,
}

impl Batcher<'_> {
    fn block(&mut self, block: &mut Block) {
        for mut stmt in std::mem::take(block) {
            if let Some(Loop { body, hint: LoopHint::None, .. }) = Loop::of(&stmt)
                && let Some(counted) = CountedLoop::of(body)
                && let Some(copies) = self.copies(&counted, body)
            {
                self.push_batches(&counted, copies, block);
                // The driver knows best what to do with a known number of iterations.
                if counted.end().constant().is_none() {
                    keep_rolled(&mut stmt);
                }
            } else {
                stmt.blocks_mut().for_each(|inner| self.block(inner));
            }
            block.push(stmt);
        }
    }

    /// How many iterations a batch should have, if the loop can have batches and gains by them.
    fn copies(&self, counted: &CountedLoop, body: &[Stmt]) -> Option<usize> {
        let (summary, in_loop) = (Summary::of(counted.work), Uses::of(body));
        // Every statement of the work then runs in every iteration, so running it early needs no guard.
        let runs_through = summary.only_computes() && counted.work.iter().all(|stmt| stmt.exits().next().is_none());
        let counts_to_fixed_end = counted.test.is_bare()
            && counted.step.op.is_exact()
            && counted.step.stride() == Some(1)
            && counted.end().variable().is_none_or(|end| !in_loop.assigns(end));
        let reads_test =
            |stmt: &Stmt| stmt.reads_any(|var| counted.test.head.iter().any(|it| it.target() == Some(var)));
        let suits = runs_through
            && counts_to_fixed_end
            && summary.stores == 0
            && !statements(counted.work).any(reads_test)
            && in_loop.keeps_its_temporaries(self.symbols, &self.in_kernel)
            && statements(counted.work).any(|stmt| self.hides_branch(stmt));
        if !suits {
            return None;
        }
        let changes = |stmt: &&Stmt| stmt.address().is_some() && stmt.reads_any(|var| in_loop.assigns(var));
        let loads = counted.work.iter().filter(changes).count();
        let most = match counted.end().integer() {
            Some(end) => self.max_copies.min(end.try_into().ok()?),
            None if self.uniformity.varies(counted.end()) => self.max_copies.min(MAX_COPIES_OF_UNEVEN_LOOP),
            None => self.max_copies,
        };
        let fitting = MAX_LOADS_IN_BATCH.checked_div(loads)?.min(MAX_STATEMENTS_IN_COPIES / summary.statements);
        let copies = if most <= fitting { most } else { 1 << fitting.checked_ilog2()? };
        (copies >= 2).then_some(copies)
    }

    fn hides_branch(&self, stmt: &Stmt) -> bool {
        let Stmt::Assign(var, value) = stmt else { return false };
        let ty = self.symbols[*var].ty;
        let is_approximate = ty == Scalar::F32 && self.floats == FloatMode::Fast;
        let is_slow = match value {
            Rvalue::Binary(Binary::Div | Binary::Rem, ..) => ty.is_float(),
            Rvalue::Math(op, _) => *op == Math::Sqrt || !op.is_vector_instruction(),
            _ => false,
        };
        is_slow && !is_approximate
    }

    fn push_batches(&mut self, counted: &CountedLoop, copies: usize, out: &mut Block) {
        let counter = counted.counter();
        let ty = self.symbols[counter].ty;
        let number = |value: usize| Operand::int(ty, value as i128);
        let exit = self.symbols.new_label();

        // A batch that starts below the limit lies wholly below the end.
        let mut builder = self.symbols.append_to(out);
        let least_end = Operand::int(ty, ty.min_value() + copies as i128 - 1);
        let end = builder.binary(Binary::Max, counted.end(), least_end);
        let limit = builder.binary(Binary::SubExact, end, number(copies - 1));

        let mut body = Block::new();
        let mut builder = self.symbols.append_to(&mut body);
        builder.break_unless_less(counter.into(), limit, exit);
        let mut late = Block::new();
        for copy in 0..copies {
            let own_counter = self.symbols.new_temporary(ty);
            body.push(Stmt::Assign(own_counter, Rvalue::Binary(Binary::AddExact, counter.into(), number(copy))));
            let mut work = counted.work.to_vec();
            replace_reads(&mut work, counter, own_counter);
            rename_temporaries(self.symbols, &mut work);
            late.extend(take_early_part(self.symbols, &work, &mut body));
        }
        body.append(&mut late);
        body.push(Stmt::Assign(counter, Rvalue::Binary(Binary::AddExact, counter.into(), number(copies))));
        out.push(Stmt::Labelled(exit, vec![Stmt::Loop(body, LoopHint::UnrollBy(1))]));
    }
}

/// Appends to `early` the loads and the integers of an iteration that need nothing from the iteration before, and
/// gives the rest of its work.
fn take_early_part(symbols: &mut Symbols, work: &[Stmt], early: &mut Block) -> Block {
    let in_work = Uses::of(work);
    // For each variable of the work, the temporary that has its present value in the early part.
    let mut copies = HashMap::<Var, Operand>::new();
    let mut late = Block::new();
    for stmt in work {
        let is_ready = !stmt.reads_any(|var| in_work.assigns(var) && !copies.contains_key(&var));
        match stmt {
            Stmt::Assign(var, value) if is_ready && is_load_or_integer(symbols, value) => {
                let mut value = value.clone();
                value.operands_mut(&mut |operand| {
                    *operand = operand.variable().and_then(|var| copies.get(&var).copied()).unwrap_or(*operand);
                });
                let copy = if symbols[*var].mutable { symbols.new_temporary(symbols[*var].ty) } else { *var };
                if value.address().is_some() {
                    // A temporary without a name would be written where it is used.
                    symbols[copy].name.get_or_insert_with(|| "loaded".into());
                }
                early.push(Stmt::Assign(copy, value));
                copies.insert(*var, copy.into());
                if copy != *var {
                    late.push(Stmt::copy(*var, copy));
                }
            }
            _ => {
                stmt.with_nested().filter_map(Stmt::target).for_each(|var| _ = copies.remove(&var));
                late.push(stmt.clone());
            }
        }
    }
    late
}

fn is_load_or_integer(symbols: &Symbols, value: &Rvalue) -> bool {
    match value.address() {
        Some(address) => symbols.space_of(address).is_read_only(),
        None => !symbols.type_of_rvalue(value).is_float(),
    }
}

fn keep_rolled(stmt: &mut Stmt) {
    for_each_stmt_mut(std::slice::from_mut(stmt), &mut |stmt| {
        if let Stmt::Loop(_, hint) = stmt {
            *hint = LoopHint::UnrollBy(1);
        }
    });
}
