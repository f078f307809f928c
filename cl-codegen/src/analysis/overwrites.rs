//! Finds the stores that overwrite a value between its load and a use that is conditional.

use super::loops::CountedLoop;
use super::places::Places;
use crate::ir::{
    Address, Binary, Jump, Kernel, LoopHint, MemoryId, Operand, Rvalue, Space, Stmt, StmtId, Symbols, Var, statements,
};
use std::collections::{HashMap, HashSet};
use std::ops::Range;

/// The stores that a load would cross, if it were moved down to the branch that uses its value.
pub fn stores_between_load_and_use(kernel: &Kernel, places: &Places) -> HashSet<StmtId> {
    let listing = Listing::new(kernel, places);
    let stored: HashSet<_> = listing.stmts.iter().filter_map(|stmt| stmt.effects().stores).collect();
    let mut found = HashSet::new();
    let mut enclosing_loops: Vec<Range<usize>> = Vec::new();
    for (at, &stmt) in listing.stmts.iter().enumerate() {
        enclosing_loops.retain(|range| range.contains(&at));
        match stmt {
            Stmt::Loop(..) => enclosing_loops.push(at..end_of(stmt, at)),
            Stmt::Assign(var, Rvalue::Load(address)) if stored.contains(&address.memory) => {
                let follow_until = |end| Flow::new(&listing, at, address.memory, *var).through(at + 1..end);
                found.extend(follow_until(listing.stmts.len()).crossed);
                // A driver that unrolls the loop puts the next iteration right behind this one.
                if let Some(range) = enclosing_loops.last() {
                    found.extend(follow_until(range.end).into_next_iteration().through(range.clone()).crossed);
                }
            }
            _ => {}
        }
    }
    found
}

/// A kernel's statements in the order in which they are written, so that each has a position.
struct Listing<'a> {
    symbols: &'a Symbols,
    places: &'a Places,
    stmts: Vec<&'a Stmt>,
    /// For a branch or a jump, the position up to which it may skip statements. For others, 0.
    skips_until: Vec<usize>,
    /// The positions of the innermost loop around a statement that no driver unrolls.
    long_loop: Vec<Option<Range<usize>>>,
}

impl<'a> Listing<'a> {
    fn new(kernel: &'a Kernel, places: &'a Places) -> Self {
        let stmts: Vec<_> = statements(&kernel.body).collect();
        let mut label_ends = HashMap::new();
        let mut skips_until = Vec::new();
        let mut long_loop = vec![None; stmts.len()];
        for (at, stmt) in stmts.iter().enumerate() {
            if let Stmt::Labelled(label, _) = stmt {
                label_ends.insert(*label, end_of(stmt, at));
            }
            if let Stmt::Loop(body, hint) = stmt
                && is_long(body, *hint)
            {
                let positions = at..end_of(stmt, at);
                long_loop[positions.clone()].fill(Some(positions));
            }
            skips_until.push(match stmt.effects().jump {
                Some(Jump::Break(label)) if let Some(end) = label_ends.get(&label) => *end,
                Some(_) => stmts.len(),
                None if matches!(stmt, Stmt::If(..)) => end_of(stmt, at),
                None => 0,
            });
        }
        Self { symbols: &kernel.symbols, places, stmts, skips_until, long_loop }
    }

    fn divides_by_variable(&self, stmt: &Stmt) -> bool {
        let Stmt::Assign(_, Rvalue::Binary(Binary::Div | Binary::Rem, _, divisor)) = *stmt else { return false };
        divisor.variable().is_some() && !self.symbols.type_of(divisor).is_float()
    }
}

fn is_long(body: &[Stmt], hint: LoopHint) -> bool {
    const MOST_UNROLLED: i128 = 32;
    let iterations = CountedLoop::of(body).and_then(|counted| counted.estimated_iterations());
    match hint {
        // It is written with `unroll(disable)`.
        LoopHint::OneVector(_) => true,
        LoopHint::Unroll => false,
        LoopHint::Vectorise(_) => iterations.is_none_or(|count| count > MOST_UNROLLED),
        _ => iterations.is_some_and(|count| count > MOST_UNROLLED),
    }
}

fn end_of(stmt: &Stmt, position: usize) -> usize {
    position + stmt.with_nested().count()
}

/// What becomes of the value of one load.
struct Flow<'a> {
    listing: &'a Listing<'a>,
    /// The load's position.
    start: usize,
    memory: MemoryId,
    /// The variables that may be computed from it.
    derived: HashSet<Var>,
    /// The other memories that hold such a value.
    copies: HashSet<MemoryId>,
    /// It decides whether the statements before this position run. A driver may turn that branch into a selection.
    steers_until: usize,
    is_in_next_iteration: bool,
    /// The statements before this position may be skipped, although the load has run.
    conditional_until: usize,
    /// It has gone into a load or a division. In C those may end up inside a `?:`, which is a branch too.
    may_be_guarded: bool,
    /// The stores so far that may overwrite it, and those of them that a conditional use has followed.
    overwrites: Vec<StmtId>,
    crossed: Vec<StmtId>,
}

impl<'a> Flow<'a> {
    fn new(listing: &'a Listing, start: usize, memory: MemoryId, value: Var) -> Self {
        Self {
            listing,
            start,
            memory,
            derived: HashSet::from([value]),
            copies: HashSet::new(),
            steers_until: 0,
            is_in_next_iteration: false,
            conditional_until: 0,
            may_be_guarded: false,
            overwrites: Vec::new(),
            crossed: Vec::new(),
        }
    }

    fn into_next_iteration(mut self) -> Self {
        self.derived.retain(|&var| self.listing.symbols[var].mutable);
        Self { is_in_next_iteration: true, conditional_until: 0, steers_until: 0, ..self }
    }

    fn through(mut self, positions: Range<usize>) -> Self {
        positions.for_each(|at| self.step(at));
        self
    }

    /// Only an innermost loop becomes vector code, so a load is never moved into a long one. It may leave one, though,
    /// which the driver may then delete.
    fn shares_loop_with(&self, at: usize) -> bool {
        self.listing.long_loop[at].as_ref().is_none_or(|positions| positions.contains(&self.start))
    }

    /// A driver may forward a store to a load. But private arrays are mostly registers, and fences between their copies
    /// would spoil the tightest loops.
    fn follows_copies_at(&self, at: usize) -> bool {
        self.shares_loop_with(at) && self.listing.symbols[self.memory].space != Space::Private
    }

    fn is_indexed_by_it(&self, address: &Address) -> bool {
        address.indices().filter_map(Operand::variable).any(|var| self.derived.contains(&var))
    }

    fn step(&mut self, at: usize) {
        let Listing { stmts, places, skips_until, .. } = self.listing;
        let stmt = stmts[at];
        let effects = stmt.effects();
        let reads_it = stmt.reads_any(|var| self.derived.contains(&var))
            || effects.loads.is_some_and(|memory| self.copies.contains(&memory) && self.follows_copies_at(at));
        if reads_it {
            let loads_by_it =
                stmt.address().is_some_and(|address| self.is_indexed_by_it(address)) && effects.loads.is_some();
            self.may_be_guarded |= loads_by_it || self.listing.divides_by_variable(stmt);
        }
        if reads_it || at < self.steers_until {
            if (reads_it && self.may_be_guarded) || (at < self.conditional_until && effects.stores.is_some()) {
                self.crossed.append(&mut self.overwrites);
            }
            self.derived.extend(effects.assigns);
            if self.follows_copies_at(at) {
                self.copies.extend(effects.stores.filter(|memory| *memory != self.memory));
            }
            // A check stays a branch.
            if effects.jump != Some(Jump::Fault) {
                self.steers_until = self.steers_until.max(skips_until[at]);
            }
        } else if let Some(var) = effects.assigns.filter(|_| self.is_in_next_iteration) {
            // Each iteration starts this variable afresh.
            self.derived.remove(&var);
        }
        self.conditional_until = self.conditional_until.max(skips_until[at]);
        if effects.stores == Some(self.memory)
            && self.shares_loop_with(at)
            && (self.is_in_next_iteration || places.of(stmt).may_overlap(places.of(stmts[self.start])))
        {
            self.overwrites.push(stmt);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Places, stores_between_load_and_use};
    use crate::testing::Setup;

    fn count_stores(body: &str) -> usize {
        let text = format!(
            "fn k(it: Item, n: u64, x: &[u64], o: &mut [u64], p: &mut [u64]) {{ let i = global_id(0); {body} }}"
        );
        let kernel = Setup::new(&text).kernel;
        stores_between_load_and_use(&kernel, &Places::find(&kernel)).len()
    }

    #[test]
    fn a_store_is_found_ahead_of_a_conditional_use_of_the_old_value() {
        for rest in [
            "o[i] = n; if i < n { p[i] = old; }",
            "let sum = old + 1; o[n] = n; if i < n { p[i] = sum; }",
            "if i < n { o[i] = n; p[i] = old; }",
            "o[i] = n; if i < n { return; } p[i] = old;",
            "o[i] = n; 'skip: { if i < n { break 'skip; } p[i] = old; }",
            "o[i] = n; let quotient = old / n;",
            "let found = x[old]; o[i] = n; p[i] = found;",
            "let mut flag = 1; if old < n { flag = 2; } o[i] = n; if i < n { p[i] = flag; }",
            "o[i] = n; if i < n { if old < n { p[i] = 1; } else { p[i] = 2; } }",
            "p[n] = old; o[i] = n; if i < n { p[i] = p[n]; }",
        ] {
            assert_eq!(count_stores(&format!("let old = o[i]; {rest}")), 1, "{rest}");
        }
    }

    #[test]
    fn the_use_may_be_in_the_next_iteration() {
        let looped = |start: &str| {
            format!(
                "let mut old = 0; 'a: {{ loop {{ {start} if i < n {{ p[i] = old; break 'a; }} old = o[i]; o[i] = n; }} }}"
            )
        };
        assert_eq!(count_stores(&looped("")), 1);
        assert_eq!(count_stores(&looped("old = n;")), 0);
    }

    #[test]
    fn the_load_may_be_in_a_long_loop() {
        let summed = "let mut old = 0; let mut k = 0;
            'a: { loop { if !(k < 99) { break 'a; } old = old + o[i]; k = k + 1; } }
            o[i] = n; if i < n { p[i] = old; }";
        assert_eq!(count_stores(summed), 1);
    }

    #[test]
    fn other_stores_are_left_alone() {
        for rest in [
            "o[i] = old + n;",
            "if i < n { o[i] = old + n; }",
            "o[i] = n; p[i] = old / 3;",
            "if i < n { p[i] = old; } o[i] = n;",
            "o[i + 1] = n; if i < n { p[i] = old; }",
            "p[n] = old; o[i] = n; let mut k = 0; 'a: { loop { if !(k < 99) { break 'a; } p[k] = p[n]; k = k + 1; } }",
            "let mut k = 0; 'a: { loop { if !(k < 99) { break 'a; } o[k] = n; k = k + 1; } } if i < n { p[i] = old; }",
            "if old < n { fault(0); } o[i] = n; p[i] = n;",
            "'skip: { if i < n { break 'skip; } p[n] = n; } o[i] = n; p[i] = old;",
        ] {
            assert_eq!(count_stores(&format!("let old = o[i]; {rest}")), 0, "{rest}");
        }
    }
}
