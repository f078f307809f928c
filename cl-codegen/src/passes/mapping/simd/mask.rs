//! Replaces each branch on a varying condition by a mask of the lanes that are *active*.
//!
//! Every lane runs each statement, so an idle one must neither change what it will need nor do anything undefined.
//! Code for which no lane is active is skipped, unless it is short and harmless. So an operation on uniform values
//! needs no care: some item would have run it.

use super::access::Progressions;
use super::divergence::Divergence;
use super::patterns::Patterns;
use crate::Scalar;
use crate::ir::{Binary, Block, Builder, Kernel, Label, Operand, Rvalue, Stmt, Symbols, Var, diverges, statements};

/// A test for active lanes costs about as much as this many statements, since the CPU often mispredicts it.
const MAX_UNSKIPPED_STATEMENTS: usize = 12;

pub fn apply(kernel: &mut Kernel, lanes: usize) {
    let divergence = Divergence::of(kernel);
    let patterns = Patterns::of(kernel, &divergence);
    let active = kernel.symbols.new_mutable(Scalar::Bool, "active");
    let mut masker = Masker {
        lanes,
        divergence,
        patterns,
        progressions: Progressions::default(),
        active,
        all_are_active: true,
        may_be_empty: false,
        joins: Vec::new(),
    };
    let mut out = vec![Stmt::copy(active, Operand::TRUE)];
    masker.block(&kernel.body, &mut kernel.symbols.append_to(&mut out));
    kernel.body = out;
}

pub struct Masker {
    pub lanes: usize,
    pub divergence: Divergence,
    pub patterns: Patterns,
    pub progressions: Progressions,
    active: Var,
    pub all_are_active: bool,
    /// The code at hand is not skipped if no lane is active.
    may_be_empty: bool,
    /// Those around the statement at hand, outermost first.
    joins: Vec<Join>,
}

struct Join {
    label: Label,
    /// The lanes that have come to it. It is not needed if all that start before it do.
    arrived: Option<Var>,
}

impl Masker {
    /// The mask as it is now.
    pub fn mask(&self, out: &mut Builder) -> Operand {
        if self.all_are_active { Operand::TRUE } else { out.compute(Rvalue::Use(self.active.into())) }
    }

    /// Appends a statement that only the active lanes run.
    pub fn guarded(&self, stmt: Stmt, out: &mut Builder) {
        out.push(if self.all_are_active { stmt } else { Stmt::when(self.active.into(), vec![stmt]) });
    }

    pub fn all(&self, mask: Operand, out: &mut Builder) -> Operand {
        let votes = ballot(mask, out);
        out.equal(votes, Operand::int(Scalar::U32, (1 << self.lanes) - 1))
    }

    fn block(&mut self, block: &[Stmt], out: &mut Builder) {
        for stmt in block {
            let keeps_all = self.all_are_active && !self.divergence.loses_lanes(stmt);
            self.stmt(stmt, out);
            self.all_are_active = keeps_all;
        }
    }

    fn nested(&mut self, block: &[Stmt], all_are_active: bool, symbols: &mut Symbols) -> Block {
        self.all_are_active = all_are_active;
        let mut masked = Block::new();
        self.block(block, &mut symbols.append_to(&mut masked));
        masked
    }

    fn stmt(&mut self, stmt: &Stmt, out: &mut Builder) {
        let all_are_active = self.all_are_active;
        match stmt {
            Stmt::Assign(var, value) => self.assign(*var, value, self.divergence.blends(stmt), out),
            Stmt::Store(address, value) => self.store(address, *value, out),
            Stmt::If(condition, then, otherwise) if self.divergence.varies(*condition) => {
                self.branch(stmt, *condition, then, otherwise, out)
            }
            Stmt::If(condition, then, otherwise) => {
                let [then, otherwise] = [then, otherwise].map(|side| self.nested(side, all_are_active, out.symbols));
                out.push(Stmt::If(*condition, then, otherwise));
            }
            Stmt::Labelled(label, body) if self.divergence.is_join(*label) => self.join(stmt, *label, body, out),
            Stmt::Labelled(label, body) => {
                let body = self.nested(body, all_are_active, out.symbols);
                out.push(Stmt::Labelled(*label, body));
            }
            Stmt::Loop(body, hint) => {
                let body = self.nested(body, all_are_active && !self.divergence.loses_lanes(stmt), out.symbols);
                out.push(Stmt::Loop(body, *hint));
            }
            Stmt::Break(label) if self.divergence.is_join(*label) => {
                self.arrive(*label, self.active.into(), out);
                out.push(Stmt::Break(self.next_join()));
            }
            // A fence does idle lanes no harm.
            Stmt::Break(_) | Stmt::Fence(_) => out.push(stmt.clone()),
            _ => self.guarded(stmt.clone(), out),
        }
    }

    fn assign(&mut self, var: Var, value: &Rvalue, blends: bool, out: &mut Builder) {
        let varies = !value.all_operands(|operand| !self.divergence.varies(operand));
        let has_idle_lanes = self.may_be_empty || (varies && !self.all_are_active);
        let safe = match *value {
            Rvalue::Load(ref address) if varies => self.load(address, out),
            _ if !has_idle_lanes => value.clone(),
            _ if let Some(unguarded) = value.unguarded(out.symbols) => unguarded,
            Rvalue::Binary(division, dividend, divisor) => {
                let one = Operand::int(out.symbols.type_of(divisor), 1);
                Rvalue::Binary(division, dividend, out.compute(Rvalue::Select(self.active.into(), divisor, one)))
            }
            _ => unreachable!("only loads and divisions need a guard"),
        };
        if blends {
            let new = out.compute(safe);
            out.symbols[var].mutable = true;
            out.push(Stmt::Assign(var, Rvalue::Select(self.active.into(), new, var.into())));
        } else {
            self.progressions.follow(var, value, &self.divergence, out);
            out.push(Stmt::Assign(var, safe));
        }
    }

    fn branch(&mut self, stmt: &Stmt, condition: Operand, then: &[Stmt], otherwise: &[Stmt], out: &mut Builder) {
        let before = self.mask(out);
        let taking = out.and(before, condition);
        // The condition may be a variable that the first side changes.
        let taking = out.compute(Rvalue::Use(taking));
        let not_taking = out.not(condition);
        let not_taking = out.and(before, not_taking);

        if let ([Stmt::Break(label)], []) = (then, otherwise) {
            self.arrive(*label, taking, out);
            self.go_on_with(not_taking, out);
        } else if diverges(then) && otherwise.is_empty() {
            // This is mostly a check, so the usual way through it has only one test.
            let mut rare = Block::new();
            let mut builder = out.symbols.append_to(&mut rare);
            self.side(then, taking, None, &mut builder);
            self.go_on_with(not_taking, &mut builder);
            let is_taken = any(taking, out);
            out.push(Stmt::when(is_taken, rare));
        } else {
            let arrived = self.divergence.loses_lanes(stmt).then(|| new_mask(out));
            self.side_if_needed(then, taking, arrived, out);
            self.side_if_needed(otherwise, not_taking, arrived, out);
            self.resume(arrived, before, out);
        }
    }

    fn side_if_needed(&mut self, side: &[Stmt], mask: Operand, arrived: Option<Var>, out: &mut Builder) {
        if is_short_and_harmless(out.symbols, side) {
            let outer = std::mem::replace(&mut self.may_be_empty, true);
            self.side(side, mask, arrived, out);
            self.may_be_empty = outer;
        } else {
            let mut masked = Block::new();
            self.side(side, mask, arrived, &mut out.symbols.append_to(&mut masked));
            let is_needed = any(mask, out);
            out.push(Stmt::when(is_needed, masked));
        }
    }

    fn side(&mut self, side: &[Stmt], mask: Operand, arrived: Option<Var>, out: &mut Builder) {
        let label = out.symbols.new_label();
        out.push(Stmt::copy(self.active, mask));
        self.up_to(Join { label, arrived }, side, false, out);
    }

    fn join(&mut self, stmt: &Stmt, label: Label, body: &[Stmt], out: &mut Builder) {
        let before = self.mask(out);
        let arrived = self.divergence.loses_lanes(stmt).then(|| new_mask(out));
        self.up_to(Join { label, arrived }, body, self.all_are_active, out);
        self.resume(arrived, before, out);
    }

    /// Appends a block that ends in a join.
    fn up_to(&mut self, join: Join, block: &[Stmt], all_are_active: bool, out: &mut Builder) {
        let label = join.label;
        self.joins.push(join);
        let mut masked = self.nested(block, all_are_active, out.symbols);
        if !diverges(block) {
            self.arrive(label, self.active.into(), &mut out.symbols.append_to(&mut masked));
        }
        self.joins.pop();
        if masked.iter().any(|stmt| stmt.breaks_to(label)) {
            out.push(Stmt::Labelled(label, masked));
        } else {
            out.block.append(&mut masked);
        }
    }

    fn arrive(&self, label: Label, lanes: Operand, out: &mut Builder) {
        if let Some(arrived) = self.joins.iter().rfind(|join| join.label == label).and_then(|join| join.arrived) {
            out.push(Stmt::Assign(arrived, Rvalue::Binary(Binary::Or, arrived.into(), lanes)));
        }
    }

    /// Goes on behind a join.
    fn resume(&self, arrived: Option<Var>, before: Operand, out: &mut Builder) {
        match arrived {
            Some(arrived) => self.go_on_with(arrived.into(), out),
            None => out.push(Stmt::copy(self.active, before)),
        }
    }

    fn go_on_with(&self, mask: Operand, out: &mut Builder) {
        out.push(Stmt::copy(self.active, mask));
        let is_empty = none(mask, out);
        out.push(Stmt::break_if(is_empty, self.next_join()));
    }

    fn next_join(&self) -> Label {
        self.joins.last().map_or(Label::EXIT, |join| join.label)
    }
}

fn is_short_and_harmless(symbols: &Symbols, block: &[Stmt]) -> bool {
    let is_harmless = |stmt: &Stmt| match stmt {
        Stmt::Assign(_, Rvalue::Math(op, _)) => op.is_vector_instruction(),
        Stmt::Assign(_, value) => value.unguarded(symbols).is_some(),
        _ => matches!(stmt, Stmt::If(..)),
    };
    statements(block).nth(MAX_UNSKIPPED_STATEMENTS).is_none() && statements(block).all(is_harmless)
}

fn new_mask(out: &mut Builder) -> Var {
    let arrived = out.symbols.new_mutable(Scalar::Bool, "arrived");
    out.push(Stmt::copy(arrived, Operand::FALSE));
    arrived
}

fn ballot(mask: Operand, out: &mut Builder) -> Operand {
    let vote = out.cast(mask, Scalar::U32);
    let votes = out.symbols.new_temporary(Scalar::U32);
    out.push(Stmt::Ballot(votes, vote));
    votes.into()
}

fn none(mask: Operand, out: &mut Builder) -> Operand {
    let votes = ballot(mask, out);
    out.equal(votes, Operand::int(Scalar::U32, 0))
}

fn any(mask: Operand, out: &mut Builder) -> Operand {
    let is_empty = none(mask, out);
    out.not(is_empty)
}
