//! Propagates copies, constants and ranges forward, and removes the branches, checks among them, that they decide.

use super::interval::{self, Interval};
use super::knowledge::{Fact, Knowledge, Value};
use super::{loop_head, polynomial};
use crate::Scalar;
use crate::ir::{Axis, Binary, Block, Kernel, Label, Operand, Query, Rvalue, Stmt, Unary, Var, fold};

/// The range of a query, or of a load from an argument, where the launch is known.
pub type Given<'a> = &'a dyn Fn(&Rvalue) -> Option<Interval>;

/// What is known of all the values that a variable is given.
#[derive(Clone, Copy)]
pub struct Seen {
    pub range: Interval,
    /// No addition, subtraction or multiplication that gives one wraps.
    pub exact: bool,
}

/// Says what it saw of each variable that is assigned where control can reach.
pub fn run(kernel: &mut Kernel, given: Given) -> Vec<Option<Seen>> {
    let (body, known) = (std::mem::take(&mut kernel.body), Knowledge::new(kernel.vars.len()));
    let (mut out, seen) = (Block::new(), vec![None; kernel.vars.len()]);
    let mut simplifier = Simplifier { kernel, given, known, labels: Vec::new(), seen };
    simplifier.block(body, &mut out);
    simplifier.kernel.body = out;
    simplifier.seen
}

struct Simplifier<'a> {
    kernel: &'a mut Kernel,
    given: Given<'a>,
    known: Knowledge,
    /// Each open label, its mark, and what was known at each break to it.
    labels: Vec<(Label, usize, Vec<Vec<Fact>>)>,
    seen: Vec<Option<Seen>>,
}

impl Simplifier<'_> {
    /// Returns whether control reaches the end.
    fn block(&mut self, block: Block, out: &mut Block) -> bool {
        block.into_iter().all(|stmt| self.stmt(stmt, out))
    }

    fn stmt(&mut self, mut stmt: Stmt, out: &mut Block) -> bool {
        match stmt {
            Stmt::Assign(var, value) => self.assign(var, value, out),
            Stmt::If(condition, then, otherwise) => return self.branch(condition, then, otherwise, out),
            Stmt::Labelled(label, body) => {
                let (mark, mut inner) = (self.known.mark(), Block::new());
                self.labels.push((label, mark, Vec::new()));
                let falls_through = self.block(body, &mut inner);
                let mut paths = self.labels.pop().map_or(Vec::new(), |(_, _, paths)| paths);
                if paths.is_empty() {
                    out.append(&mut inner);
                    return falls_through;
                }
                paths.extend(falls_through.then(|| self.known.since(mark)));
                self.merge(mark, &paths);
                out.push(Stmt::Labelled(label, inner));
            }
            Stmt::Loop(body, unroll) => {
                loop_head::enter(self.kernel, &mut self.known, &body);
                let mut inner = Block::new();
                self.block(body, &mut inner);
                out.push(Stmt::Loop(inner, unroll));
                return false;
            }
            Stmt::Break(label) => {
                if let Some((_, mark, paths)) = self.labels.iter_mut().rfind(|(open, ..)| *open == label) {
                    paths.push(self.known.since(*mark));
                }
                out.push(stmt);
                return false;
            }
            _ => {
                stmt.operands_mut(&mut |operand| *operand = self.simplest(*operand));
                if let Some(var) = stmt.target() {
                    let value = self.known.unknown(self.kernel[var].ty);
                    self.known.hold(var, value);
                    self.note(var, value, false);
                }
                let goes_on = !matches!(stmt, Stmt::Fault(_));
                out.push(stmt);
                return goes_on;
            }
        }
        true
    }

    fn merge(&mut self, mark: usize, paths: &[Vec<Fact>]) {
        self.known.rewind(mark);
        self.known.merge(paths, |var| self.kernel[var].mutable);
    }

    fn branch(&mut self, condition: Operand, then: Block, otherwise: Block, out: &mut Block) -> bool {
        let (value, operand, mark) = (self.value_of(condition), self.simplest(condition), self.known.mark());
        let can_fail = self.known.assume(value, false);
        self.known.rewind(mark);
        if !self.known.assume(value, true) {
            self.known.rewind(mark);
            self.known.assume(value, false);
            return self.block(otherwise, out);
        } else if !can_fail {
            return self.block(then, out);
        }
        let (mut new_then, mut new_otherwise) = (Block::new(), Block::new());
        let first = self.block(then, &mut new_then).then(|| self.known.since(mark));
        self.known.rewind(mark);
        self.known.assume(value, false);
        let second = self.block(otherwise, &mut new_otherwise);
        out.push(Stmt::If(operand, new_then, new_otherwise));
        let Some(first) = first else { return second };
        let paths: Vec<_> = [first].into_iter().chain(second.then(|| self.known.since(mark))).collect();
        self.merge(mark, &paths);
        true
    }

    fn value_of(&mut self, operand: Operand) -> Value {
        let Operand::Var(var) = operand else { return operand };
        let value = self.known.held(var).unwrap_or_else(|| self.known.unknown(self.kernel[var].ty));
        self.known.hold(var, value);
        self.known.resolved(value)
    }

    /// A constant, or the oldest variable, with the operand's value.
    fn simplest(&mut self, operand: Operand) -> Operand {
        let value = self.value_of(operand);
        self.operand_for(value).unwrap_or(operand)
    }

    fn operand_for(&self, value: Value) -> Option<Operand> {
        value.constant().map(Operand::Const).or_else(|| self.known.holder(value).map(Operand::Var))
    }

    fn assign(&mut self, var: Var, mut rvalue: Rvalue, out: &mut Block) {
        let mut computation = rvalue.clone();
        computation.operands_mut(&mut |operand| *operand = self.value_of(*operand));
        rvalue.operands_mut(&mut |operand| *operand = self.simplest(*operand));
        if let Rvalue::Binary(op, a, b) = computation
            && !self.known.ty(a).is_float()
        {
            let (ty, unbounded) = (self.known.ty(a), interval::unbounded(op, self.known.range(a), self.known.range(b)));
            let op = match op {
                Binary::SubOverflows if !ty.is_signed() => Binary::Lt,
                _ if unbounded.is_some_and(|range| range.fits(ty)) => op.exact(),
                _ => op,
            };
            for value in [&mut computation, &mut rvalue] {
                if let Rvalue::Binary(old, ..) = value {
                    *old = op;
                }
            }
        }
        let wraps = matches!(rvalue, Rvalue::Binary(op, ..) if op.overflow_test().is_some());
        let value = self.evaluate(self.kernel[var].ty, computation);
        self.note(var, value, !wraps);
        // A counter's step stays as it is, even if the loop has computed that value already.
        let steps = matches!(rvalue, Rvalue::Binary(_, from, _) if from == Operand::Var(var));
        if let Some(known) = self.operand_for(value).filter(|_| !steps) {
            rvalue = Rvalue::Use(known);
            if let Operand::Var(holder) = known
                && self.kernel[holder].name.is_none()
                && !self.kernel[var].mutable
            {
                self.kernel.vars[holder.0].name = self.kernel[var].name.clone();
            }
        }
        if self.known.held(var) != Some(value) {
            self.known.hold(var, value);
            out.push(Stmt::Assign(var, rvalue));
        }
    }

    fn note(&mut self, var: Var, value: Value, exact: bool) {
        let range = self.known.range(value);
        let earlier = self.seen[var.0].unwrap_or(Seen { range, exact });
        self.seen[var.0] = Some(Seen { range: range.union(earlier.range), exact: exact && earlier.exact });
    }

    fn evaluate(&mut self, ty: Scalar, mut computation: Rvalue) -> Value {
        if let Some(value) = fold(&computation).or_else(|| self.identity(&computation)) {
            return value;
        }
        let range = (self.given)(&computation).or_else(|| self.range_of(&computation)).filter(|_| !ty.is_float());
        let bound = match computation {
            Rvalue::Query(Query::Axis(axis, dimension)) => axis.bound().map(|bound| Query::Axis(bound, dimension)),
            _ => None,
        };
        let value = match &mut computation {
            Rvalue::Load(address) if !self.kernel[address.memory].space.is_read_only() => self.known.unknown(ty),
            other => {
                if let Rvalue::Binary(op, ..) = other
                    && op.is_exact()
                {
                    *op = op.wrapping();
                }
                self.known.number(ty, computation)
            }
        };
        if let Some(range) = range {
            self.known.narrow(value, range);
        }
        if let Some(bound) = bound {
            let bound = self.evaluate(ty, Rvalue::Query(bound));
            let inside = self.known.number(Scalar::Bool, Rvalue::Binary(Binary::Lt, value, bound));
            self.known.assume(inside, true);
        }
        self.known.resolved(value)
    }

    fn range_of(&self, computation: &Rvalue) -> Option<Interval> {
        let known = &self.known;
        let integer = |value: Value| Some(known.ty(value)).filter(|ty| !ty.is_float());
        let half = Scalar::ISIZE.max_value();
        Some(match *computation {
            Rvalue::Unary(op, a) => interval::unary(op, integer(a)?, known.range(a)),
            Rvalue::Binary(op, a, b) => {
                let (ty, relates) =
                    (integer(a)?, matches!(op, Binary::Lt | Binary::Eq | Binary::Sub | Binary::SubExact));
                let plain = interval::binary(op, ty, known.range(a), known.range(b));
                match (relates && plain.single().is_none()).then(|| polynomial::difference(known, a, b)).flatten() {
                    Some(difference) => plain.intersection(interval::binary(op, ty, difference, Interval::point(0))),
                    None => plain,
                }
            }
            Rvalue::Select(_, a, b) => known.range(a).union(known.range(b)),
            Rvalue::Query(Query::Axis(Axis::LocalSize, dimension)) if let Some(size) = self.kernel.group_size => {
                Interval::point(size[usize::from(dimension)] as i128)
            }
            Rvalue::Query(Query::Axis(Axis::LocalId, _)) => Interval::new(0, (1 << 20) - 1),
            Rvalue::Query(Query::Axis(Axis::LocalSize, _)) => Interval::new(1, 1 << 20),
            Rvalue::Query(Query::Axis(Axis::GlobalSize | Axis::GroupCount, _)) => Interval::new(1, 2 * half + 1),
            // No launch gets through half of the address space.
            Rvalue::Query(Query::Axis(Axis::GlobalId | Axis::GroupId, _)) if usize::BITS == 64 => {
                Interval::new(0, half)
            }
            _ => return None,
        })
    }

    /// An operand, or a truth value, that the computation is known to equal.
    fn identity(&self, computation: &Rvalue) -> Option<Value> {
        let known = &self.known;
        let (op, a, b) = match *computation {
            Rvalue::Use(value) => return Some(value),
            Rvalue::Unary(Unary::Cast(to), value) => {
                let &Rvalue::Unary(Unary::Cast(between), source) = known.definition(value)? else { return None };
                let is_lossless = !to.is_float() && !between.is_float() && between.size() >= to.size();
                return (is_lossless && known.ty(source) == to).then_some(source);
            }
            Rvalue::Unary(Unary::Not, value) => {
                return if let Rvalue::Unary(Unary::Not, inner) = known.definition(value)? {
                    Some(*inner)
                } else {
                    None
                };
            }
            Rvalue::Binary(op, a, b) if !known.ty(a).is_float() => (op, a, b),
            _ => return None,
        };
        let (x, y) = (known.range(a), known.range(b));
        let less = |a, b| known.is_true(&Rvalue::Binary(Binary::Lt, a, b));
        let low_bits = |mask: i128| mask >= 0 && (mask as u128 + 1).is_power_of_two();
        match op {
            Binary::Sub | Binary::SubExact => polynomial::remainder(known, a, b),
            Binary::Eq if a == b => Some(Operand::TRUE),
            Binary::Lt if a == b || less(b, a) => Some(Operand::FALSE),
            Binary::Eq if less(a, b) || less(b, a) => Some(Operand::FALSE),
            Binary::Lt
                if matches!(known.definition(a), Some(Rvalue::Binary(Binary::Rem, _, by)) if *by == b)
                    && y.low >= 0 =>
            {
                Some(Operand::TRUE)
            }
            Binary::Min | Binary::Max if x.high <= y.low || a == b => Some(if op == Binary::Min { a } else { b }),
            Binary::Min | Binary::Max if y.high <= x.low => Some(if op == Binary::Min { b } else { a }),
            Binary::And if x.low >= 0 && x.high <= y.low && y.single().is_some_and(low_bits) => Some(a),
            Binary::Rem if x.low >= 0 && x.high < y.low => Some(a),
            _ => None,
        }
    }
}
