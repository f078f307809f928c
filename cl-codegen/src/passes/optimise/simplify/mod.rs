//! Propagates copies, constants and ranges forward, and removes the branches, checks among them, that they decide.
//!
//! ```text
//! let i = x[0] & 3;                       let i = x[0] & 3;
//! if !(i < 4) { fault(0); }       =>      out[0] = exact(i + 1);
//! out[0] = (x[0] & 3) + 1;
//! ```
//!
//! This pass decides which bounds checks are needless, so a mistake here lets safe code write anywhere.

mod evaluate;

use crate::analysis::interval::{self, Interval};
use crate::analysis::knowledge::{Fact, Knowledge, Mark, Value};
use crate::analysis::loop_head;
use crate::ir::{Binary, Block, Kernel, Label, Operand, Rvalue, Stmt, Symbols, Var};
use evaluate::Evaluator;

/// The range of a query, or of a load from an argument, in the launches that a proof is for.
pub type Given<'a> = &'a dyn Fn(&Rvalue) -> Option<Interval>;

/// What is known of all the values that a variable is given.
#[derive(Clone, Copy)]
pub struct Seen {
    pub range: Interval,
    /// No addition, subtraction or multiplication that gives one wraps.
    pub is_exact: bool,
}

pub fn run(kernel: &mut Kernel) {
    simplify(kernel, None);
}

/// Simplifies a copy of a kernel for some launches, in order to learn what holds in the original. It says what it saw
/// of each variable that is assigned where control can reach.
pub fn run_as_proof(kernel: &mut Kernel, given: Given) -> Vec<Option<Seen>> {
    simplify(kernel, Some(given))
}

fn simplify(Kernel { symbols, body, mapping, .. }: &mut Kernel, given: Option<Given>) -> Vec<Option<Seen>> {
    let variables = symbols.vars.len();
    let mut simplifier = Simplifier {
        symbols,
        evaluator: Evaluator { given, group_size: mapping.group_size },
        known: Knowledge::new(variables),
        labels: Vec::new(),
        seen: vec![None; variables],
    };
    simplifier.block(std::mem::take(body), body);
    simplifier.seen
}

struct Simplifier<'a> {
    symbols: &'a mut Symbols,
    evaluator: Evaluator<'a>,
    known: Knowledge,
    labels: Vec<OpenLabel>,
    seen: Vec<Option<Seen>>,
}

/// A label around the statement at hand.
struct OpenLabel {
    label: Label,
    start: Mark,
    /// What was learnt between its start and each break to it.
    paths: Vec<Vec<Fact>>,
}

/// Whether control comes out at the end of a statement.
#[derive(Clone, Copy, PartialEq)]
enum Flow {
    GoesOn,
    Leaves,
}

impl Simplifier<'_> {
    fn block(&mut self, block: Block, out: &mut Block) -> Flow {
        for stmt in block {
            if self.stmt(stmt, out) == Flow::Leaves {
                return Flow::Leaves;
            }
        }
        Flow::GoesOn
    }

    fn stmt(&mut self, stmt: Stmt, out: &mut Block) -> Flow {
        match stmt {
            Stmt::Assign(var, value) => {
                self.assign(var, value, out);
                Flow::GoesOn
            }
            Stmt::If(condition, then, otherwise) => self.branch(condition, then, otherwise, out),
            Stmt::Labelled(label, body) => self.labelled(label, body, out),
            Stmt::Loop(body, hint) => {
                loop_head::enter(self.symbols, &mut self.known, &body);
                let mut simplified = Block::new();
                self.block(body, &mut simplified);
                out.push(Stmt::Loop(simplified, hint));
                Flow::Leaves
            }
            Stmt::Break(label) => {
                if let Some(open) = self.labels.iter_mut().rfind(|open| open.label == label) {
                    open.paths.push(self.known.since(open.start));
                }
                out.push(stmt);
                Flow::Leaves
            }
            other => self.opaque(other, out),
        }
    }

    /// A statement whose result, if it has one, can be anything.
    fn opaque(&mut self, mut stmt: Stmt, out: &mut Block) -> Flow {
        stmt.operands_mut(&mut |operand| *operand = self.simplest(*operand));
        let effects = stmt.effects();
        if let Some(var) = effects.assigns {
            let value = self.known.unknown(self.symbols[var].ty);
            self.known.hold(var, value);
            self.note(var, value, false);
        }
        out.push(stmt);
        if effects.jump.is_some() { Flow::Leaves } else { Flow::GoesOn }
    }

    fn labelled(&mut self, label: Label, body: Block, out: &mut Block) -> Flow {
        let start = self.known.mark();
        self.labels.push(OpenLabel { label, start, paths: Vec::new() });
        let mut simplified = Block::new();
        let flow = self.block(body, &mut simplified);
        let mut paths = self.labels.pop().map(|open| open.paths).unwrap_or_default();
        if paths.is_empty() {
            out.append(&mut simplified);
            return flow;
        }
        if flow == Flow::GoesOn {
            paths.push(self.known.since(start));
        }
        self.merge(start, &paths);
        out.push(Stmt::Labelled(label, simplified));
        Flow::GoesOn
    }

    fn branch(&mut self, condition: Operand, then: Block, otherwise: Block, out: &mut Block) -> Flow {
        let value = self.value_of(condition);
        let condition = self.simplest(condition);
        let start = self.known.mark();
        let can_be_false = self.known.assume(value, false);
        self.known.rewind(start);
        let can_be_true = self.known.assume(value, true);
        if !can_be_true {
            self.known.rewind(start);
            self.known.assume(value, false);
            return self.block(otherwise, out);
        }
        if !can_be_false {
            return self.block(then, out);
        }

        let mut paths = Vec::new();
        let mut new_then = Block::new();
        if self.block(then, &mut new_then) == Flow::GoesOn {
            paths.push(self.known.since(start));
        }
        self.known.rewind(start);
        self.known.assume(value, false);
        let mut new_otherwise = Block::new();
        let flow = self.block(otherwise, &mut new_otherwise);
        out.push(Stmt::If(condition, new_then, new_otherwise));
        if paths.is_empty() {
            return flow;
        }
        if flow == Flow::GoesOn {
            paths.push(self.known.since(start));
        }
        self.merge(start, &paths);
        Flow::GoesOn
    }

    fn merge(&mut self, start: Mark, paths: &[Vec<Fact>]) {
        self.known.rewind(start);
        self.known.merge(paths, |var| self.symbols[var].mutable);
    }

    fn value_of(&mut self, operand: Operand) -> Value {
        let Operand::Var(var) = operand else { return operand };
        let value = self.known.held(var).unwrap_or_else(|| self.known.unknown(self.symbols[var].ty));
        self.known.hold(var, value);
        self.known.resolved(value)
    }

    /// A constant, or the oldest variable, with the operand's value.
    fn simplest(&mut self, operand: Operand) -> Operand {
        let value = self.value_of(operand);
        self.operand_for(value).unwrap_or(operand)
    }

    fn operand_for(&self, value: Value) -> Option<Operand> {
        match value {
            Operand::Const(_) => Some(value),
            Operand::Var(_) => self.known.holder(value).map(Operand::Var),
        }
    }

    fn assign(&mut self, var: Var, mut rvalue: Rvalue, out: &mut Block) {
        if let Rvalue::Binary(op, a, b) = &mut rvalue {
            *op = self.strongest_form(*op, *a, *b);
        }
        let mut computation = rvalue.clone();
        computation.operands_mut(&mut |operand| *operand = self.value_of(*operand));
        rvalue.operands_mut(&mut |operand| *operand = self.simplest(*operand));

        let value = self.evaluator.evaluate(self.symbols, &mut self.known, self.symbols[var].ty, computation);
        let may_wrap = matches!(rvalue, Rvalue::Binary(op, ..) if op.wraps());
        self.note(var, value, !may_wrap);

        // A counter's step stays as it is, even if the loop has computed that value already.
        let is_step = matches!(rvalue, Rvalue::Binary(_, from, _) if from == Operand::Var(var));
        if !is_step && let Some(existing) = self.operand_for(value) {
            rvalue = Rvalue::Use(existing);
            self.pass_name_on(var, existing);
        }
        if self.known.held(var) != Some(value) {
            self.known.hold(var, value);
            out.push(Stmt::Assign(var, rvalue));
        }
    }

    /// The exact form of an operation that cannot wrap here, or a simpler test for overflow.
    fn strongest_form(&mut self, op: Binary, a: Operand, b: Operand) -> Binary {
        let ty = self.symbols.type_of(a);
        if ty.is_float() {
            return op;
        }
        if op == Binary::SubOverflows && !ty.is_signed() {
            return Binary::Lt;
        }
        let a = self.value_of(a);
        let b = self.value_of(b);
        let unwrapped = interval::unbounded(op, self.known.range(a), self.known.range(b));
        if unwrapped.is_some_and(|range| range.fits(ty)) { op.exact() } else { op }
    }

    /// A temporary that is only a copy will go, and the C reads better if its name stays.
    fn pass_name_on(&mut self, copy: Var, source: Operand) {
        if let Operand::Var(source) = source
            && self.symbols[source].name.is_none()
            && !self.symbols[copy].mutable
        {
            self.symbols[source].name = self.symbols[copy].name.clone();
        }
    }

    fn note(&mut self, var: Var, value: Value, is_exact: bool) {
        let range = self.known.range(value);
        let earlier = self.seen[var.0].unwrap_or(Seen { range, is_exact });
        self.seen[var.0] = Some(Seen { range: range.union(earlier.range), is_exact: is_exact && earlier.is_exact });
    }
}
