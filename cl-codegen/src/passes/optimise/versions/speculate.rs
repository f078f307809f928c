//! Lets a loop that only reads memory run past its failed checks, so that it has no exit but its own test.
//!
//! ```text
//! if !(j < len(x)) { fault(0); }          failed = failed | !(j < len(x));
//! sum = sum + x[j];                 =>    sum = sum + x[select(failed, 0, j)];
//!                                         checked = checked | failed;
//! ```
//!
//! Whatever other passes have concluded after a check may be false once it has failed. So from there on the iteration
//! runs only what is safe without a guard, and it hands no integer but the counter to the next.

use crate::Scalar;
use crate::analysis::loops::{CountedLoop, CounterStep};
use crate::ir::{Binary, Block, Builder, Jump, Operand, Query, Rvalue, Space, Stmt, Summary, Symbols, Var};
use crate::ir::{rewrite, statements};

/// Whether the body has checks, and is harmless to run past them where there are no [`obstacles`].
pub fn is_safe(symbols: &Symbols, counted: &CountedLoop, body: &[Stmt]) -> bool {
    let summary = Summary::of(body);
    let checks = statements(body).filter(|stmt| stmt.failure().is_some()).count();
    let breaks_out = body.iter().flat_map(Stmt::exits).filter(|jump| matches!(jump, Jump::Break(_))).count();
    let is_harmless = |stmt: &Stmt| match stmt {
        Stmt::Assign(var, _) if symbols[*var].mutable && *var != counted.counter() && !symbols[*var].ty.is_float() => {
            false
        }
        // A load goes to element 0 instead, which these need not have.
        Stmt::Assign(_, Rvalue::Load(address)) => {
            !matches!(symbols.space_of(address), Space::LocalSizedAtLaunch(_) | Space::Scratch)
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
    for var in statements(&body).filter_map(Stmt::target) {
        if symbols[var].mutable {
            let saved = symbols.append_to(&mut out).compute(Rvalue::Use(var.into()));
            restore.push(Stmt::copy(var, saved));
        }
    }

    // The exit test stays first and the step last, so that it is still a counted loop.
    let failed = symbols.new_mutable(Scalar::Bool, "failed");
    let step = body.pop();
    let test_len = body.iter().position(|stmt| matches!(stmt, Stmt::If(..))).map_or(0, |branch| branch + 1);
    let mut work = body.split_off(test_len);
    flag_checks(symbols, &mut work, failed);
    body.push(Stmt::copy(failed, Operand::FALSE));
    body.append(&mut work);
    body.push(Stmt::Assign(needs_checks, Rvalue::Binary(Binary::Or, needs_checks.into(), failed.into())));
    body.extend(step);

    out.push(as_loop(body));
    out.push(Stmt::when(needs_checks.into(), restore));
    out
}

fn flag_checks(symbols: &mut Symbols, work: &mut Block, failed: Var) {
    let mut is_after_check = false;
    rewrite(work, &mut |mut stmt, out| {
        if let Some(failure) = stmt.failure() {
            stmt = Stmt::Assign(failed, Rvalue::Binary(Binary::Or, failed.into(), failure));
            is_after_check = true;
        } else if is_after_check && let Stmt::Assign(_, value) = &mut stmt {
            if let Rvalue::Load(address) = value {
                address.operands_mut(&mut |index| {
                    let first = Operand::int(symbols.type_of(*index), 0);
                    *index = symbols.append_to(out).compute(Rvalue::Select(failed.into(), first, *index));
                });
            } else if let Some(unguarded) = value.unguarded(symbols) {
                *value = unguarded;
            }
        }
        out.push(stmt);
    });
}
