//! Lets a loop that only reads memory run past its failed checks, so that it has no exit but its own test.
//!
//! ```text
//! if !(j < len(x)) { fault(0); }          failed = failed | !(j < len(x));
//! sum = sum + x[j];                 =>    sum = sum + x[select(failed, 0, j)];
//!                                         checked = checked | failed;
//! ```
//!
//! Whatever other passes have concluded after a check may be false once it has failed. So from there on the iteration
//! runs only what is safe without a guard. An integer that it hands to the next may be anything, so apart from the
//! counter no such integer may lead to an index, a check or a jump, or decide whether a load runs.

use crate::Scalar;
use crate::analysis::assignment::read_before_assignment;
use crate::analysis::loops::{CountedLoop, CounterStep};
use crate::analysis::uses::Uses;
use crate::ir::statements;
use crate::ir::{Binary, Block, Builder, Jump, Operand, Query, Rvalue, Space, Stmt, Summary, Symbols, Var};
use std::collections::{BTreeSet, HashMap, HashSet};

/// Whether the body has checks, and is harmless to run past them where there are no [`obstacles`].
pub fn is_safe(symbols: &Symbols, counted: &CountedLoop, body: &[Stmt]) -> bool {
    let summary = Summary::of(body);
    let checks = statements(body).filter(|stmt| stmt.failure().is_some()).count();
    let breaks_out = body.iter().flat_map(Stmt::exits).filter(|jump| matches!(jump, Jump::Break(_))).count();
    let doubtful = doubtful_integers(symbols, body, counted.counter());
    let is_harmless = |stmt: &Stmt| match stmt {
        Stmt::Assign(_, Rvalue::Load(address)) => {
            // A load goes to element 0 instead, which these need not have.
            !matches!(symbols.space_of(address), Space::LocalSizedAtLaunch(_) | Space::Scratch)
                && !stmt.reads_any(|var| doubtful.contains(&var))
        }
        // A plan may have concluded from the condition that a load is safe, though its index is another value.
        Stmt::If(Operand::Var(condition), ..) if doubtful.contains(condition) => {
            stmt.exits().next().is_none() && stmt.with_nested().all(|inner| inner.address().is_none())
        }
        Stmt::Assign(_, value) => value.unguarded(symbols).is_some(),
        _ => true,
    };
    checks > 0
        && checks == summary.faults
        && breaks_out == 1
        && summary.stores == 0
        && statements(body).all(is_harmless)
}

/// The integers that one iteration hands to the next, other than the counter, and all that follow from those.
fn doubtful_integers(symbols: &Symbols, body: &[Stmt], counter: Var) -> HashSet<Var> {
    let in_loop = Uses::of(body);
    let is_carried = |var: &Var| in_loop.assigns(*var) && *var != counter && !symbols[*var].ty.is_float();
    let mut doubtful: HashSet<Var> = read_before_assignment(symbols, body).into_iter().filter(is_carried).collect();
    for stmt in statements(body) {
        if stmt.reads_any(|var| doubtful.contains(&var)) {
            // What a branch assigns depends on its condition.
            doubtful.extend(stmt.with_nested().filter_map(Stmt::target));
        }
    }
    doubtful
}

/// Conditions before the loop, any of which forbids running past its checks.
pub fn obstacles(
    builder: &mut Builder,
    step: CounterStep,
    end: Operand,
    body: &[Stmt],
    max_iterations: u64,
) -> Vec<Operand> {
    let distance = builder.binary(Binary::Sub, end, step.counter.into());
    let distance = builder.cast(distance, Scalar::U64);
    let is_too_long = builder.less(Operand::int(Scalar::U64, max_iterations), distance);

    let mut inputs = Vec::new();
    for address in statements(body).filter_map(Stmt::address) {
        if let Space::Global { input, .. } = *builder.symbols.space_of(address)
            && !inputs.contains(&input)
        {
            inputs.push(input);
        }
    }
    let mut obstacles = Vec::new();
    for input in inputs {
        let len = builder.compute(Rvalue::Query(Query::Len(input)));
        obstacles.push(builder.equal(len, Operand::usize(0)));
    }
    obstacles.push(is_too_long);

    // A check may be all that keeps a longer step from wrapping round, and the loop from going on for ever.
    if let Some(stride @ 2..) = step.stride() {
        let ty = builder.symbols[step.counter].ty;
        obstacles.push(builder.less(Operand::int(ty, ty.max_value() - stride + 1), end));
    }
    obstacles
}

/// The loop with flags for its checks. If one fails, it sets `needs_checks` and puts the variables back.
pub fn run_past_checks(
    symbols: &mut Symbols,
    mut body: Block,
    needs_checks: Var,
    as_loop: impl FnOnce(Block) -> Stmt,
) -> Block {
    let mut out = Block::new();
    let mut restore = Block::new();
    for var in statements(&body).filter_map(Stmt::target).collect::<BTreeSet<_>>() {
        if symbols[var].mutable {
            let saved = symbols.append_to(&mut out).compute(Rvalue::Use(var.into()));
            restore.push(Stmt::copy(var, saved));
        }
    }

    // The exit test stays first and the step last, so that it is still a counted loop.
    let failed = symbols.new_mutable(Scalar::Bool, "failed");
    let counter = body.last().and_then(Stmt::target);
    let doubtful = counter.map(|counter| doubtful_integers(symbols, &body, counter)).unwrap_or_default();
    let step = body.pop();
    let test_len = body.iter().position(|stmt| matches!(stmt, Stmt::If(..))).map_or(0, |branch| branch + 1);
    let mut work = body.split_off(test_len);
    let failure_lasts = counter.is_some_and(|counter| checks_counter(&work, counter));
    let mut flagger = Flagger { symbols, failed, doubtful: &doubtful, is_after_check: failure_lasts };
    flagger.block(&mut work);
    body.push(Stmt::copy(failed, if failure_lasts { needs_checks.into() } else { Operand::FALSE }));
    body.append(&mut work);
    body.push(Stmt::Assign(needs_checks, Rvalue::Binary(Binary::Or, needs_checks.into(), failed.into())));
    body.extend(step);

    out.push(as_loop(body));
    out.push(Stmt::when(needs_checks.into(), restore));
    out
}

/// Whether a check depends on the counter, other than through a load. A plan may then have bounded the counter by that
/// check, so once it has failed, no later iteration may trust its indices.
fn checks_counter(work: &[Stmt], counter: Var) -> bool {
    let mut derived = HashSet::from([counter]);
    for stmt in statements(work) {
        if stmt.address().is_none() && stmt.reads_any(|var| derived.contains(&var)) {
            if stmt.with_nested().any(|inner| matches!(inner, Stmt::Fault(_))) && matches!(stmt, Stmt::If(..)) {
                return true;
            }
            derived.extend(stmt.with_nested().filter_map(Stmt::target));
        }
    }
    false
}

struct Flagger<'a> {
    symbols: &'a mut Symbols,
    failed: Var,
    doubtful: &'a HashSet<Var>,
    is_after_check: bool,
}

impl Flagger<'_> {
    fn block(&mut self, block: &mut Block) {
        // Loads of one element's fields share an index, so that they can become one load.
        let mut safe_indices = HashMap::new();
        for mut stmt in std::mem::take(block) {
            if let Some(failure) = stmt.failure() {
                block.push(Stmt::Assign(self.failed, Rvalue::Binary(Binary::Or, self.failed.into(), failure)));
                self.is_after_check = true;
                safe_indices.clear();
                continue;
            }
            for inner in stmt.blocks_mut() {
                self.block(inner);
                safe_indices.clear();
            }
            let is_unguarded = self.is_after_check || stmt.target().is_some_and(|var| self.doubtful.contains(&var));
            match &mut stmt {
                Stmt::Assign(_, Rvalue::Load(address)) if is_unguarded => address.operands_mut(&mut |index| {
                    let mut builder = self.symbols.append_to(block);
                    let first = Operand::int(builder.symbols.type_of(*index), 0);
                    let select = Rvalue::Select(self.failed.into(), first, *index);
                    *index = *safe_indices.entry(*index).or_insert_with(|| builder.compute(select));
                }),
                Stmt::Assign(_, value) if is_unguarded && let Some(unguarded) = value.unguarded(self.symbols) => {
                    *value = unguarded;
                }
                _ => {}
            }
            if let Some(var) = stmt.target() {
                safe_indices.remove(&Operand::Var(var));
            }
            block.push(stmt);
        }
    }
}
