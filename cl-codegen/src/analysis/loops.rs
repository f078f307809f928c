//! Recognises counted loops. Every pass that needs to know a loop's shape asks here.
//!
//! ```text
//! 'exit: {
//!     loop {
//!         if !(counter < end) { break 'exit; }    // the exit test, with the assignments that compute it
//!         ...                                     // the work
//!         counter = counter + step;               // the step
//!     }
//! }
//! ```
//!
//! The pass `counters` brings the loops of iterators into this form.

use crate::ir::{Binary, Label, LoopHint, Operand, Rvalue, Stmt, Unary, Var, statements};

/// A loop, with the label that holds it and nothing else, if it has one. A loop that ends the kernel has none.
pub struct Loop<'a> {
    pub label: Option<Label>,
    pub body: &'a [Stmt],
    pub hint: LoopHint,
}

impl<'a> Loop<'a> {
    pub fn of(stmt: &'a Stmt) -> Option<Self> {
        match stmt {
            Stmt::Loop(body, hint) => Some(Self { label: None, body, hint: *hint }),
            Stmt::Labelled(label, inner) if let [Stmt::Loop(body, hint)] = &inner[..] => {
                Some(Self { label: Some(*label), body, hint: *hint })
            }
            _ => None,
        }
    }
}

/// The start of a loop that leaves unless `left < right`.
pub struct ExitTest<'a> {
    /// The assignments before the branch.
    pub head: &'a [Stmt],
    pub left: Operand,
    pub right: Operand,
    pub exit: Label,
}

impl<'a> ExitTest<'a> {
    pub fn of(body: &'a [Stmt]) -> Option<Self> {
        let branch = body.iter().position(|stmt| !matches!(stmt, Stmt::Assign(..)))?;
        let Stmt::If(is_finished, leave, stay) = &body[branch] else { return None };
        let ([Stmt::Break(exit)], []) = (&leave[..], &stay[..]) else { return None };
        let head = &body[..branch];
        let definition = |operand: Operand| {
            head.iter().rev().find_map(|stmt| match stmt {
                Stmt::Assign(var, value) if operand == Operand::Var(*var) => Some(value),
                _ => None,
            })
        };
        let &Rvalue::Unary(Unary::Not, goes_on) = definition(*is_finished)? else { return None };
        let &Rvalue::Binary(Binary::Lt, left, right) = definition(goes_on)? else { return None };
        Some(Self { head, left, right, exit: *exit })
    }

    /// Whether the head is the comparison and its negation, and nothing else.
    pub fn is_bare(&self) -> bool {
        self.head.len() == 2
    }
}

/// A statement `counter = counter op by`.
#[derive(Clone, Copy, PartialEq)]
pub struct CounterStep {
    pub counter: Var,
    pub op: Binary,
    pub by: Operand,
}

impl CounterStep {
    pub fn of(stmt: &Stmt) -> Option<Self> {
        let Stmt::Assign(counter, Rvalue::Binary(op, from, by)) = *stmt else { return None };
        (from == Operand::Var(counter)).then_some(Self { counter, op, by })
    }

    /// The positive constant that it adds.
    pub fn stride(self) -> Option<i128> {
        self.by.positive().filter(|_| matches!(self.op, Binary::Add | Binary::AddExact))
    }
}

/// A loop that tests its counter first, steps it last, and assigns it nowhere else. Its work may have other exits.
pub struct CountedLoop<'a> {
    pub test: ExitTest<'a>,
    pub work: &'a [Stmt],
    pub step: CounterStep,
}

impl<'a> CountedLoop<'a> {
    pub fn of(body: &'a [Stmt]) -> Option<Self> {
        let (last, rest) = body.split_last()?;
        let step = CounterStep::of(last)?;
        let test = ExitTest::of(rest)?;
        let work = &rest[test.head.len() + 1..];
        let steps_once = statements(rest).all(|stmt| stmt.target() != Some(step.counter));
        (test.left == Operand::Var(step.counter) && steps_once).then_some(Self { test, work, step })
    }

    pub fn counter(&self) -> Var {
        self.step.counter
    }

    /// What the counter stays below. The loop may change it.
    pub fn end(&self) -> Operand {
        self.test.right
    }

    /// The number of iterations from a known start, if the work has no exits and the counter does not wrap.
    pub fn iterations_from(&self, start: i128) -> Option<i128> {
        let end = self.end().constant().filter(|end| !end.ty.is_float())?;
        let stride = self.step.stride()?;
        let iterations = ((end.integer() - start).max(0) + stride - 1) / stride;
        end.ty.holds(start + iterations * stride).then_some(iterations)
    }

    /// About how many iterations a loop between constants has. It is good enough for a hint.
    pub fn estimated_iterations(&self) -> Option<i128> {
        self.end().integer()?.checked_div(self.step.by.integer()?)
    }
}
