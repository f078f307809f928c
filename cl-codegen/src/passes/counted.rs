//! Recognises counted loops, and the checks in them that one test before the loop can rule out.

use crate::Scalar;
use crate::ir::{Binary, Block, Kernel, Label, Operand, Rvalue, Stmt, Unary, Var, for_each_stmt};
use std::collections::HashMap;

/// An innermost loop that counts up to a fixed end, and has checks.
pub struct Counted {
    pub exit: Label,
    pub counter: Var,
    pub end: Operand,
    pub temporaries: HashMap<Var, Rvalue>,
    pub changed: Vec<Var>,
    /// For each temporary that is the same in every turn, that value as [`Self::preamble`] computes it.
    fixed: HashMap<Var, Operand>,
    /// What must run before the loop for those values.
    pub preamble: Block,
}

/// For a check, the condition under which it fails.
pub fn failure(stmt: &Stmt) -> Option<Operand> {
    let Stmt::If(condition, then, otherwise) = stmt else { return None };
    let (Stmt::Fault(_), before) = then.split_last()? else { return None };
    (otherwise.is_empty() && before.iter().all(|stmt| matches!(stmt, Stmt::Assign(..)))).then_some(*condition)
}

impl Counted {
    /// `reads` counts how often the kernel reads each variable.
    pub fn of(kernel: &mut Kernel, stmt: &Stmt, reads: &[usize]) -> Option<Self> {
        let Stmt::Labelled(exit, wrapped) = stmt else { return None };
        let [Stmt::Loop(body, _)] = &wrapped[..] else { return None };
        let (mut temporaries, mut changed, mut inner_reads) =
            (HashMap::new(), Vec::new(), HashMap::<Var, usize>::new());
        let (mut has_fault, mut is_simple) = (false, true);
        for_each_stmt(body, &mut |stmt| {
            stmt.reads(|var| *inner_reads.entry(var).or_default() += 1);
            match stmt {
                Stmt::Assign(var, _) if kernel[*var].mutable => changed.push(*var),
                Stmt::Assign(var, value) => drop(temporaries.insert(*var, value.clone())),
                Stmt::Fault(_) => has_fault = true,
                Stmt::Store(..) | Stmt::If(..) | Stmt::Labelled(..) | Stmt::Break(_) => {}
                _ => is_simple = false,
            }
        });
        let stay_inside = temporaries.keys().all(|var| inner_reads.get(var).copied().unwrap_or(0) == reads[var.0]);
        let guard = body.iter().position(|stmt| !matches!(stmt, Stmt::Assign(..)))?;
        let (Stmt::If(finished, leave, _), Stmt::Assign(counter, Rvalue::Binary(Binary::AddExact, from, step))) =
            (&body[guard], body.last()?)
        else {
            return None;
        };
        let steps_once = changed.iter().filter(|var| *var == counter).count() == 1;
        let counts = *from == Operand::Var(*counter) && step.integer() > Some(0) && leave[..] == [Stmt::Break(*exit)];
        if !(has_fault && is_simple && stay_inside && steps_once && counts) {
            return None;
        }
        let (fixed, preamble) = (HashMap::new(), Block::new());
        let mut counted =
            Self { exit: *exit, counter: *counter, end: Operand::FALSE, temporaries, changed, fixed, preamble };
        for_each_stmt(body, &mut |stmt| _ = counted.fix(kernel, stmt));
        (_, counted.end) = counted.comparison(*finished).filter(|(index, _)| *index == Operand::Var(*counter))?;
        Some(counted)
    }

    /// Adds an assignment to the preamble, if no turn changes its value and it is harmless without its guards.
    fn fix(&mut self, kernel: &mut Kernel, stmt: &Stmt) -> Option<()> {
        let var = stmt.target()?;
        let (mut value, mut is_fixed) = (self.temporaries.get(&var)?.clone(), true);
        match &mut value {
            Rvalue::Load(address) => is_fixed = kernel.is_fixed_argument(address),
            Rvalue::Binary(Binary::Div | Binary::Rem, _, divisor) => is_fixed = divisor.integer() > Some(0),
            Rvalue::Binary(op, ..) if op.is_exact() => *op = op.wrapping(),
            _ => {}
        }
        value.operands_mut(&mut |operand| match self.before(*operand) {
            Some(before) => *operand = before,
            None => is_fixed = false,
        });
        is_fixed.then(|| _ = self.fixed.insert(var, kernel.compute(&mut self.preamble, value)))
    }

    /// The operand as it can be had before the loop, if it is the same in every turn.
    fn before(&self, operand: Operand) -> Option<Operand> {
        match operand.variable() {
            Some(var) if self.temporaries.contains_key(&var) || self.changed.contains(&var) => {
                self.fixed.get(&var).copied()
            }
            _ => Some(operand),
        }
    }

    fn definition(&self, operand: Operand) -> Option<&Rvalue> {
        self.temporaries.get(&operand.variable()?)
    }

    /// The sides of a condition `!(index < bound)` whose bound is fixed.
    fn comparison(&self, condition: Operand) -> Option<(Operand, Operand)> {
        let &Rvalue::Unary(Unary::Not, inside) = self.definition(condition)? else { return None };
        let &Rvalue::Binary(Binary::Lt, index, bound) = self.definition(inside)? else { return None };
        Some((index, self.before(bound)?))
    }

    /// A condition for before the loop, which holds if `failure` might in any turn.
    pub fn objection(&self, kernel: &mut Kernel, failure: Operand, out: &mut Block) -> Option<Operand> {
        if let Some(fixed) = self.before(failure) {
            return Some(fixed);
        }
        if let &Rvalue::Binary(Binary::AddOverflows, a, b) = self.definition(failure)? {
            return self.reaches_beyond(kernel, [a, b], Operand::int(Scalar::U64, u64::MAX), out);
        }
        let (index, bound) = self.comparison(failure)?;
        match self.definition(index) {
            _ if index == Operand::Var(self.counter) => {
                Some(kernel.compute(out, Rvalue::Binary(Binary::Lt, bound, self.end)))
            }
            Some(&Rvalue::Binary(Binary::Add | Binary::AddExact, a, b)) => {
                self.reaches_beyond(kernel, [a, b], bound, out)
            }
            _ => self.reaches_beyond(kernel, [index, Operand::usize(0)], bound, out),
        }
    }

    /// For the terms of a `u64` sum of the counter and something fixed, whether it might overflow or reach `bound`.
    fn reaches_beyond(
        &self,
        kernel: &mut Kernel,
        [a, b]: [Operand; 2],
        bound: Operand,
        out: &mut Block,
    ) -> Option<Operand> {
        let counter = Operand::Var(self.counter);
        let widened = Rvalue::Unary(Unary::Cast(Scalar::U64), counter);
        let is_counter = |term| term == counter || self.definition(term) == Some(&widened);
        let (_, base) = [(a, b), (b, a)].into_iter().find(|(term, _)| is_counter(*term))?;
        let base =
            self.before(base).filter(|_| [a, b, bound].iter().all(|term| kernel.type_of(*term) == Scalar::U64))?;
        let zero = Operand::int(kernel.type_of(counter), 0);
        let end = kernel.compute(out, Rvalue::Unary(Unary::Cast(Scalar::U64), self.end));
        let mut compute = |op, a, b| kernel.compute(out, Rvalue::Binary(op, a, b));
        let reach = compute(Binary::Add, base, end);
        let doubts = [(counter, zero), (reach, base), (bound, reach)].map(|(a, b)| compute(Binary::Lt, a, b));
        doubts.into_iter().reduce(|a, b| compute(Binary::Or, a, b))
    }
}
