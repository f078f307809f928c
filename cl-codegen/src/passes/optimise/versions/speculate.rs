//! Lets a loop that only reads memory run past its failed checks, so that it has no exit but its own test.
//!
//! ```text
//! let j = columns[k];                     let j = columns[k];
//! if !(j < len(x)) { fault(0); }    =>    checked = checked | !(j < len(x));
//! sum = sum + x[j];                       sum = sum + x[min(j, len(x) - 1)];
//! ```
//!
//! Other passes and the plan have drawn conclusions from each check, also about later iterations, and any of those may be
//! false once it has failed. So the loop trusts none of them. Each index is [tested before the loop](super::extremes), as
//! `k` is here, or clamped. All other arithmetic wraps.
//!
//! Past a failed `unwrap`, an index may come from a variable that nothing has assigned. The clamp holds even so, because
//! the emitter gives each variable a first value.

use super::extremes::Extremes;
use super::guards::Guards;
use crate::analysis::loops::CountedLoop;
use crate::ir::statements;
use crate::ir::{
    Address, Binary, Block, Builder, Jump, Operand, Query, Rvalue, Space, Step, Stmt, Summary, Symbols, Var,
};
use crate::{Scalar, TypeKind};
use std::collections::{BTreeSet, HashMap, HashSet};

/// Whether the body has checks, and can run past them.
pub fn is_possible(symbols: &Symbols, body: &[Stmt]) -> bool {
    let summary = Summary::of(body);
    let checks = statements(body).filter(|stmt| stmt.failure().is_some()).count();
    let breaks_out = body.iter().flat_map(Stmt::exits).filter(|jump| matches!(jump, Jump::Break(_))).count();
    let is_harmless = |stmt: &Stmt| match stmt {
        // The lengths of these are not at hand.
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

/// Replaces the checks in the body of a counted loop with the flag `needs_checks`. The result has conditions before the
/// loop, any of which forbids running it.
pub fn flag_checks(
    before_loop: &mut Builder,
    guards: &Guards,
    counted: &CountedLoop,
    body: &mut Block,
    needs_checks: Var,
    max_iterations: u64,
) -> Vec<Operand> {
    let mut doubts = doubts_about_length(before_loop, counted, guards.end, max_iterations);
    let extremes = Extremes::new(before_loop, guards, counted.step);
    let mut flagger =
        Flagger { before_loop, extremes, needs_checks, tested: HashSet::new(), last_indices: HashMap::new() };

    // The exit test stays first and the step last, so that it is still a counted loop.
    let step = body.pop();
    let mut work = body.split_off(counted.test.head.len() + 1);
    // The head also runs once after the last iteration, so it goes before any index counts as tested.
    flagger.block(body);
    flagger.test_indices(&work);
    flagger.block(&mut work);
    body.append(&mut work);
    body.extend(step);

    doubts.append(&mut flagger.extremes.doubts);
    doubts
}

fn doubts_about_length(
    builder: &mut Builder,
    counted: &CountedLoop,
    end: Operand,
    max_iterations: u64,
) -> Vec<Operand> {
    let distance = builder.binary(Binary::Sub, end, counted.counter().into());
    let distance = builder.cast(distance, Scalar::U64);
    let mut doubts = vec![builder.less(Operand::int(Scalar::U64, max_iterations), distance)];

    // A check may be all that keeps a longer step from wrapping round, and the loop from going on for ever.
    if let Some(stride @ 2..) = counted.step.stride() {
        let ty = builder.symbols[counted.counter()].ty;
        doubts.push(builder.less(Operand::int(ty, ty.max_value() - stride + 1), end));
    }
    doubts
}

/// Runs the loop, and puts its variables back if a check has failed.
pub fn undone_on_failure(symbols: &mut Symbols, flagged_loop: Stmt, needs_checks: Var) -> Block {
    let mut out = Block::new();
    let mut restore = Block::new();
    for var in flagged_loop.with_nested().filter_map(Stmt::target).collect::<BTreeSet<_>>() {
        if symbols[var].mutable && var != needs_checks {
            let saved = symbols.append_to(&mut out).compute(Rvalue::Use(var.into()));
            restore.push(Stmt::copy(var, saved));
        }
    }
    out.push(flagged_loop);
    out.push(Stmt::when(needs_checks.into(), restore));
    out
}

/// What an index must stay below.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Length {
    OfInput(usize),
    Fixed(usize),
}

/// One for each index in the address.
fn lengths(symbols: &Symbols, address: &Address) -> Vec<Length> {
    let memory = &symbols[address.memory];
    let mut ty = &memory.ty;
    let mut lengths = Vec::new();
    for step in &address.path {
        match (*step, ty.kind()) {
            (Step::Index(_), TypeKind::Array(element, len)) => {
                lengths.push(match memory.space {
                    Space::Global { input, .. } if lengths.is_empty() => Length::OfInput(input),
                    _ => Length::Fixed(*len),
                });
                ty = element;
            }
            (Step::Field { variant, index }, _) => ty = &ty.fields(variant)[index].ty,
            _ => {}
        }
    }
    lengths
}

struct Flagger<'a, 'b> {
    before_loop: &'a mut Builder<'b>,
    extremes: Extremes<'a, 'a>,
    needs_checks: Var,
    /// The indices that are tested before the loop.
    tested: HashSet<(Operand, Length)>,
    /// What the others are clamped to.
    last_indices: HashMap<Length, Operand>,
}

impl Flagger<'_, '_> {
    /// It leaves out the loads in branches, whose indices need not be in bounds in every iteration.
    fn test_indices(&mut self, work: &[Stmt]) {
        for address in work.iter().filter_map(Stmt::address) {
            for (index, length) in address.indices().zip(lengths(self.before_loop.symbols, address)) {
                if !self.tested.contains(&(index, length)) {
                    let len = self.len(length);
                    if self.extremes.bound(self.before_loop, index, len) {
                        self.tested.insert((index, length));
                    }
                }
            }
        }
    }

    fn len(&mut self, length: Length) -> Operand {
        match length {
            Length::OfInput(input) => {
                let len = self.before_loop.compute(Rvalue::Query(Query::Len(input)));
                self.before_loop.cast(len, Scalar::U64)
            }
            Length::Fixed(len) => Operand::int(Scalar::U64, len as i128),
        }
    }

    /// It has 32 bits, so that a clamp is one instruction. An empty slice or a longer one gets the loop with checks.
    fn last_index(&mut self, length: Length) -> Operand {
        if let Some(last) = self.last_indices.get(&length) {
            return *last;
        }
        let len = self.len(length);
        let last = self.before_loop.binary(Binary::Sub, len, Operand::int(Scalar::U64, 1));
        self.extremes.doubts.push(self.before_loop.less(Operand::int(Scalar::U64, u32::MAX), last));
        let last = self.before_loop.cast(last, Scalar::U32);
        self.last_indices.insert(length, last);
        last
    }

    fn block(&mut self, block: &mut Block) {
        // Loads of one element's fields share an index, so that they can become one load.
        let mut clamped = HashMap::new();
        for mut stmt in std::mem::take(block) {
            if let Some(failure) = stmt.failure() {
                let any_failure = Rvalue::Binary(Binary::Or, self.needs_checks.into(), failure);
                block.push(Stmt::Assign(self.needs_checks, any_failure));
                continue;
            }
            for inner in stmt.blocks_mut() {
                self.block(inner);
                clamped.clear();
            }
            match &mut stmt {
                Stmt::Assign(_, Rvalue::Load(address)) => self.clamp_indices(address, &mut clamped, block),
                Stmt::Assign(var, _) if self.extremes.covers(*var) => {}
                Stmt::Assign(_, value) if let Some(unguarded) = value.unguarded(self.before_loop.symbols) => {
                    *value = unguarded;
                }
                _ => {}
            }
            if let Some(var) = stmt.target().filter(|var| self.before_loop.symbols[*var].mutable) {
                clamped.retain(|(index, _), _| *index != Operand::Var(var));
            }
            block.push(stmt);
        }
    }

    fn clamp_indices(
        &mut self,
        address: &mut Address,
        clamped: &mut HashMap<(Operand, Length), Operand>,
        out: &mut Block,
    ) {
        let mut lengths = lengths(self.before_loop.symbols, address).into_iter();
        address.operands_mut(&mut |index| {
            let length = lengths.next().expect("each index has a length");
            let is_constant_inside =
                matches!((index.integer(), length), (Some(at), Length::Fixed(len)) if (0..len as i128).contains(&at));
            if is_constant_inside || self.tested.contains(&(*index, length)) {
                return;
            }
            *index = *clamped.entry((*index, length)).or_insert_with(|| {
                let last = self.last_index(length);
                let mut builder = self.before_loop.symbols.append_to(out);
                let short = builder.cast(*index, Scalar::U32);
                builder.binary(Binary::Min, short, last)
            });
        });
    }
}
