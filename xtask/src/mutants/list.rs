//! The unsound changes. Each one changes what some kernel does.

/// An expression in the compiler, and an unsound one to put in its place.
pub struct Mutant {
    /// What the compiler then does wrong.
    pub name: &'static str,
    /// In `cl-codegen/src`.
    pub file: &'static str,
    /// The text just before the expression, if the file has that more than once.
    pub lead: &'static str,
    pub sound: &'static str,
    pub unsound: &'static str,
}

const fn mutant(name: &'static str, file: &'static str, sound: &'static str, unsound: &'static str) -> Mutant {
    Mutant { name, file, lead: "", sound, unsound }
}

impl Mutant {
    const fn after(self, lead: &'static str) -> Self {
        Self { lead, ..self }
    }
}

const PROOF: &str = "planner/proof.rs";
const PLANNER: &str = "planner/mod.rs";
const INTERVAL: &str = "analysis/interval.rs";
const KNOWLEDGE: &str = "analysis/knowledge/mod.rs";
const MERGE: &str = "analysis/knowledge/merge.rs";
const LOOP_HEAD: &str = "analysis/loop_head.rs";
const UNIFORMITY: &str = "analysis/uniformity.rs";
const EVALUATE: &str = "passes/optimise/simplify/evaluate.rs";
const SIMPLIFY: &str = "passes/optimise/simplify/mod.rs";
const GUARDS: &str = "passes/optimise/versions/guards.rs";
const SPECULATE: &str = "passes/optimise/versions/speculate.rs";
const EXTREMES: &str = "passes/optimise/versions/extremes.rs";
const MERGE_BRANCHES: &str = "passes/optimise/merge_branches.rs";
const MERGE_WIDE: &str = "passes/optimise/wide/merge.rs";
const INTERLEAVE: &str = "passes/mapping/interleave.rs";
const LOCKSTEP: &str = "passes/mapping/lockstep.rs";
const CONVERGE: &str = "passes/mapping/converge/guard.rs";
const RESUMABLE: &str = "passes/mapping/converge/resumable.rs";
const DIVERGENCE: &str = "passes/mapping/simd/divergence.rs";
const MASK: &str = "passes/mapping/simd/mask.rs";
const ACCESS: &str = "passes/mapping/simd/access.rs";
const CUT: &str = "passes/mapping/lanes/cut.rs";
const STORAGE: &str = "passes/mapping/lanes/storage.rs";

pub const MUTANTS: &[Mutant] = &[
    // Proofs and plans.
    mutant(
        "a proof drops the assignments to floats",
        PROOF,
        "body.clone()",
        "{
            let mut copy = body.clone();
            let assigns_float = |stmt: &Stmt| stmt.target().is_some_and(|var| body.symbols[var].ty.is_float());
            crate::ir::rewrite(&mut copy.body, &mut |stmt, out| out.extend((!assigns_float(&stmt)).then_some(stmt)));
            copy
        }",
    )
    .after("let mut copy = "),
    mutant("a remainder may wrap twice", SIMPLIFY, "left.high < 2 * right.low", "left.high <= 2 * right.low"),
    mutant(
        "a table's first element gives its range",
        EVALUATE,
        "each.reduce(Interval::union)",
        "each.take(1).reduce(Interval::union)",
    ),
    mutant("a flag rules out all paths but one", MERGE, "others.iter()", "others[..0].iter()"),
    mutant("a flag is taken for what its first path gave it", MERGE, "others.is_empty()", "true"),
    mutant(
        "a variable in a loop stays below its greatest value",
        LOOP_HEAD,
        "bounds",
        "Interval::new(bounds.low, bounds.high - 1)",
    )
    .after("known.narrow(value, "),
    mutant("a proof shows that no sum wraps", PROOF, "self.seen[var.0]?.is_exact", "self.seen[var.0].is_some()"),
    mutant(
        "a `u32` is taken to fit an `i32`",
        PROOF,
        "Interval::new(low - 1, high)",
        "Interval::new(low - 1, high / 2)",
    ),
    mutant(
        "the last item is left out of a proof",
        "planner/facts.rs",
        "along(size, dimension)?.high - 1",
        "(along(size, dimension)?.high - 2).max(0)",
    ),
    mutant("a region grows without a proof", "planner/coverage.rs", "fits(&wider)", "true"),
    mutant("a region serves launches of another class", "planner/coverage.rs", "self.class == point.class", "true"),
    mutant("a plan is reused without a proof", PLANNER, "proof.allows(&plan.proved)", "true"),
    mutant("a plan is reused with other constants", PLANNER, "plan.fixed == ideal.fixed", "true"),
    mutant("half the alignment will do", PLANNER, "launch.is_aligned(WIDE_BYTES)", "launch.is_aligned(WIDE_BYTES / 2)"),
    mutant("groups divide any even range", PLANNER, "extent.is_power_of_two()", "extent.is_multiple_of(2)"),
    mutant("large launches ignore where slices start", PLANNER, "!launch.has_offsets()", "true"),
    // Ranges.
    mutant("`<` holds where two ranges touch", INTERVAL, "a.high < b.low", "a.high <= b.low"),
    mutant("a difference is never below that of the least values", INTERVAL, "a.low - b.high", "a.low - b.low"),
    mutant("a remainder is never negative", INTERVAL, "a.low.max(-bound).min(0)", "0"),
    mutant(
        "a remainder misses its greatest value",
        INTERVAL,
        "a.high.min(bound).max(0)",
        "a.high.min(bound - 1).max(0)",
    ),
    mutant("a range never wraps round", INTERVAL, "wraps(self.low) != wraps(self.high)", "false"),
    mutant(
        "`|` gives at most its greater operand",
        INTERVAL,
        "all_ones(a.high.max(b.high)).min(a.high + b.high)",
        "a.high.max(b.high)",
    ),
    mutant(
        "no count of bits reaches the width",
        INTERVAL,
        "Interval::new(0, ty.bits().into())",
        "Interval::new(0, (ty.bits() - 1).into())",
    ),
    mutant("`>=` is taken for `>`", KNOWLEDGE, "self.assume_order(b, a, 0)", "self.assume_order(b, a, 1)")
        .after("(Binary::Lt, false) => "),
    mutant(
        "a sum that may wrap bounds its operand",
        KNOWLEDGE,
        "!self.range(source).shifted(offset).fits(self.ty(value))",
        "false",
    ),
    mutant("a false `&` has true operands", KNOWLEDGE, "truth", "true").after("Binary::And, a, b)) if "),
    mutant("a join keeps the ranges of its first path", MERGE, "(1..ranges.len())", "(1..1)"),
    mutant(
        "one update that never raises bounds a variable",
        LOOP_HEAD,
        "updates.iter().all(|update| update.never_raises)",
        "updates.iter().any(|update| update.never_raises)",
    ),
    mutant("adding never lowers a variable", LOOP_HEAD, "is_not_negative", "true").after("never_lowers: "),
    mutant("a counter starts at its least start", LOOP_HEAD, "start.single()", "Some(start.low)"),
    mutant(
        "terms cancel across a sum that may wrap",
        "analysis/polynomial.rs",
        "!unwrapped.fits(known.ty(value))",
        "false",
    ),
    // Optimisations.
    mutant("a load gives the same after a store", EVALUATE, "!symbols.space_of(address).is_read_only()", "false"),
    mutant("a cast and its reverse lose nothing", EVALUATE, "between.size() >= to.size()", "true"),
    mutant("`x % x` may be `x`", EVALUATE, "x.high < y.low", "x.high <= y.low"),
    mutant("a remainder is below a negative divisor", EVALUATE, "y.low >= 0", "true"),
    mutant("a division is safe without its check", "ir/effects.rs", "divisor.positive().is_some()", "true"),
    mutant("a sum stays exact without its check", "ir/effects.rs", "op.wrapping()", "op"),
    mutant(
        "a counter that is read later skips its last step",
        "passes/optimise/counters.rs",
        "in_loop.reads(*counter) == in_kernel.reads(*counter)",
        "true",
    ),
    mutant("counters with different starts become one", "passes/optimise/counters.rs", "*other_start == start", "true"),
    mutant("any constant fits an `i32`", "passes/optimise/narrow.rs", "Scalar::I32.holds(value.abs())", "true"),
    mutant("an `i32` shifts by up to 63", "passes/optimise/narrow.rs", "count < 32", "true"),
    mutant("a jump's branch need not end in it", "passes/optimise/structure.rs", "diverges(then)", "true"),
    mutant(
        "an unrolled loop loses a last partial step",
        "analysis/loops.rs",
        "((end.integer() - start).max(0) + stride - 1)",
        "(end.integer() - start).max(0)",
    ),
    mutant("a guard overlooks a negative start", GUARDS, "before_loop.less(self.counter, zero)", "Operand::FALSE"),
    mutant("a guard overlooks an index that wraps", GUARDS, "before_loop.less(limit, offset)", "Operand::FALSE"),
    mutant(
        "a guard leaves out the index's offset",
        GUARDS,
        "before_loop.less(bound, limit)",
        "before_loop.less(bound, end)",
    ),
    mutant("a speculated counter may wrap round", SPECULATE, "counted.step.stride()", "None::<i128>"),
    mutant("a speculated loop clamps no index", SPECULATE, "builder.binary(Binary::Min, short, last)", "short"),
    mutant("a speculated loop trusts a linear index", EXTREMES, "before_loop.not(is_inside)", "Operand::FALSE"),
    mutant("a speculated loop may store", SPECULATE, "summary.stores == 0", "true"),
    mutant(
        "a speculated loop may load from an empty slice",
        SPECULATE,
        "self.before_loop.less(Operand::int(Scalar::U64, u32::MAX), last)",
        "Operand::FALSE",
    ),
    mutant(
        "a failed speculation keeps its variables",
        SPECULATE,
        "Stmt::when(needs_checks.into(), restore)",
        "Stmt::when(needs_checks.into(), Block::new())",
    ),
    mutant("a wide load moves past a store", MERGE_WIDE, "self.stored & access.lane_bit() == 0", "true"),
    mutant("a wide access moves past a jump", MERGE_WIDE, "stmt.exits().next().is_some()", "false"),
    mutant(
        "a wide access moves past one that may overlap",
        MERGE_WIDE,
        "!self.chunk.is_parallel_to(&other.chunk)",
        "false",
    ),
    mutant("a sum is aligned as its better operand", "analysis/linear.rs", "of(a).min(of(b))", "of(a).max(of(b))")
        .after("Max | Rem => "),
    mutant("an assignment leaves its branch", MERGE_BRANCHES, "symbols[*var].mutable", "false"),
    mutant("jumps to different labels are merged", MERGE_BRANCHES, "exit.label != later.label", "false"),
    mutant(
        "the later of two merged exits wins",
        MERGE_BRANCHES,
        "select(&mut in_both, is_first, a, b)",
        "select(&mut in_both, condition, b, a)",
    ),
    mutant(
        "an asynchronous copy is aligned as its better end",
        "passes/optimise/attempts.rs",
        "self.alignment(to).min(self.alignment(from))",
        "self.alignment(to).max(self.alignment(from))",
    ),
    // Mapping onto a device.
    mutant("items in lockstep may wait for a lock", LOCKSTEP, "waiting::may_wait(symbols, body)", "false"),
    mutant("lanes take turns under a lock", CUT, "self.may_wait && has_atomic(stmt)", "false"),
    mutant(
        "the skeleton stops an item that holds a lock",
        "passes/mapping/converge/stops.rs",
        "met == Met::AtomicThenStop",
        "false",
    ),
    mutant(
        "an early return that `structure` has turned round counts as going on",
        "passes/mapping/converge/branches.rs",
        "diverges(then)",
        "false",
    ),
    mutant("a paused item tests its condition again", RESUMABLE, "taken.into()", "*condition"),
    mutant("items in lockstep may have faulted", LOCKSTEP, "false", "true").after("Stmt::Fault(_) => "),
    mutant("all interleaved items are in the range if the first is", INTERLEAVE, "ids[items - 1]", "ids[0]"),
    mutant("interleaved items share private arrays", "passes/mapping/copies.rs", "!has_array", "true"),
    mutant(
        "the last lanes run beyond the range",
        "passes/mapping/items.rs",
        "!kernel.mapping.whole_groups[0]",
        "false",
    ),
    mutant("a constant that is assigned in a varying branch is uniform", UNIFORMITY, "control.is_divergent", "false")
        .after("&& ("),
    mutant(
        "a load from a slice that items write is uniform",
        UNIFORMITY,
        "!symbols[memory].space.is_read_only()",
        "false",
    ),
    mutant("the skeleton computes on after all have faulted", CONVERGE, "self.all_may_idle", "false")
        .after("out: &mut Block) {\n        if "),
    mutant(
        "a loop goes on after all have finished",
        CONVERGE,
        "body.iter().flat_map(Stmt::exits).any(finishes)",
        "false",
    ),
    mutant(
        "work-items sleep on past their label",
        CONVERGE,
        "statements(&body).any(|stmt| *stmt == falls_asleep)",
        "false",
    ),
    mutant("lanes share an array of one segment in a loop", STORAGE, "segment.is_in_loop", "false"),
    mutant("a value is rematerialised from a variable that has changed", STORAGE, "symbols[source].mutable", "false"),
    mutant("a uniform assignment moves ahead of a lane's read", CUT, "open.reads.contains(&var)", "false"),
    mutant(
        "a local compare-exchange always stores",
        "passes/mapping/groups.rs",
        "Rvalue::Select(is_expected, new, old)",
        "Rvalue::Use(new)",
    ),
    mutant(
        "the last group of a reducer's kernel runs as a full one",
        "passes/mapping/full_groups.rs",
        "Rvalue::Binary(Binary::And, all.into(), *inside)",
        "Rvalue::Binary(Binary::Or, all.into(), *inside)",
    ),
    mutant(
        "a column keeps what it knew before a branch on data",
        "passes/mapping/usual_path.rs",
        "self.known.remove(&var)",
        "None",
    )
    .after("filter_map(Stmt::target) {\n            "),
    mutant("a column runs past the end of the range", "passes/mapping/columns.rs", "ids[items - 1]", "ids[items - 2]"),
    mutant(
        "a batch runs past the end of its loop",
        "passes/optimise/batch_loads.rs",
        "number(copies - 1)",
        "number(copies - 2)",
    ),
    mutant(
        "a batch loads ahead of the branch that changes an index",
        "passes/optimise/batch_loads.rs",
        "copies.remove(&var)",
        "None",
    ),
    mutant(
        "a start beyond 32 bits gets a short counter",
        "passes/optimise/versions/short_counter.rs",
        "before_loop.or(starts_too_high, ends_too_high)",
        "ends_too_high",
    ),
    mutant("a clamp may change the sign of a zero", "passes/optimise/float_bounds.rs", "!zeros_may_differ", "true"),
    // Real functions.
    mutant("a function is proved for its first call alone", PROOF, "range.union(passed)", "*range"),
    mutant("a function keeps what it assigns to itself", "lower/functions/version.rs", "uses.assigns(*var)", "false"),
    mutant(
        "a function's panic does not end its caller",
        "lower/functions/call.rs",
        "self.compute(Rvalue::Load(flag))",
        "Operand::TRUE",
    ),
    // Vector code.
    mutant("lanes that have left a loop do not wait from its start", DIVERGENCE, "self.wait_at(label)", "()")
        .after("if let Jump::Break(label) = jump {\n                            "),
    mutant("the `else` of a branch overwrites what the other side gave", DIVERGENCE, "!diverges(then)", "false"),
    mutant("an idle lane divides", MASK, "Rvalue::Select(self.active.into(), divisor, one)", "Rvalue::Use(divisor)"),
    mutant(
        "idle lanes may load one element past a slice",
        ACCESS,
        "out.binary(Binary::SubExact, len, span)",
        "{ let limit = out.binary(Binary::SubExact, len, span); out.binary(Binary::Add, limit, Operand::usize(1)) }",
    ),
    mutant(
        "an idle lane stores to its private array",
        ACCESS,
        "Rvalue::Select(mask, value, old)",
        "Rvalue::Use(value)",
    ),
];
