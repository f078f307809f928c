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
pub mod unroll;

use crate::analysis::interval::{self, Interval};
use crate::analysis::knowledge::{Fact, Knowledge, Mark, Value};
use crate::analysis::loop_head;
use crate::ir::{Binary, Block, Const, Kernel, Label, Operand, Rvalue, Stmt, Symbols, Var};
use evaluate::Evaluator;

/// Enough to get from an index such as `(z * ny + y) * nx + x` to its coordinates.
const REFRESHED_DEPTH: usize = 4;

/// The range of a query, or of a load from an argument, in the launches that a proof is for.
pub type Given<'a> = &'a dyn Fn(&Rvalue) -> Option<Interval>;

/// What is known of all the values that a variable is given.
#[derive(Clone, Copy)]
pub struct Seen {
    pub range: Interval,
    /// No addition, subtraction or multiplication that gives one wraps.
    pub is_exact: bool,
    /// Each remainder that gives one is of a number from zero to below twice the divisor.
    pub wraps_once: bool,
}

/// What a proof starts from.
#[derive(Clone, Copy)]
pub struct Premises<'a> {
    pub given: Given<'a>,
    /// What an earlier proof for the same launches has seen. It may be empty.
    pub seen: &'a [Option<Seen>],
}

/// What a proof has found, wherever control can reach.
pub struct Findings {
    /// For each variable that is assigned there.
    pub seen: Vec<Option<Seen>>,
    /// For each call, its function and the range of each argument.
    pub calls: Vec<(usize, Vec<Interval>)>,
}

pub fn run(kernel: &mut Kernel) {
    simplify(kernel, None, 0);
}

/// Also [writes out](unroll) short loops.
pub fn run_unrolling(kernel: &mut Kernel) {
    unroll::free_temporaries(kernel);
    simplify(kernel, None, unroll::MAX_COPIED_STATEMENTS);
}

/// Simplifies a copy of a kernel for some launches, in order to learn what holds in the original.
pub fn run_as_proof(kernel: &mut Kernel, premises: Premises) -> Findings {
    simplify(kernel, Some(premises), 0)
}

fn simplify(kernel: &mut Kernel, premises: Option<Premises>, copies_left: usize) -> Findings {
    let Kernel { symbols, body, mapping, .. } = kernel;
    let variables = symbols.vars.len();
    let mut simplifier = Simplifier {
        symbols,
        evaluator: Evaluator::new(premises.map(|premises| premises.given), mapping.group_size),
        premises,
        known: Knowledge::new(variables),
        labels: Vec::new(),
        seen: vec![None; variables],
        calls: Vec::new(),
        copies_left,
    };
    simplifier.block(std::mem::take(body), body);
    Findings { seen: simplifier.seen, calls: simplifier.calls }
}

struct Simplifier<'a> {
    symbols: &'a mut Symbols,
    evaluator: Evaluator<'a>,
    premises: Option<Premises<'a>>,
    known: Knowledge,
    labels: Vec<OpenLabel>,
    seen: Vec<Option<Seen>>,
    calls: Vec<(usize, Vec<Interval>)>,
    /// How many more statements it may copy in order to unroll loops.
    copies_left: usize,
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
        if let Some(mut iterations) = self.unrolled(&stmt) {
            out.append(&mut iterations);
            return Flow::Leaves;
        }
        match stmt {
            Stmt::Assign(var, value) => {
                self.assign(var, value, out);
                Flow::GoesOn
            }
            Stmt::If(condition, then, otherwise) => self.branch(condition, then, otherwise, out),
            Stmt::Labelled(label, body) => self.labelled(label, body, out),
            Stmt::Loop(body, hint) => {
                let bounds = |var: Var| Some((*self.premises?.seen.get(var.0)?)?.range);
                loop_head::enter(self.symbols, &mut self.known, &body, bounds);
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
        if let Stmt::Call(call) = &stmt {
            let values: Vec<Value> = call.arguments.iter().map(|argument| self.value_of(*argument)).collect();
            self.calls.push((call.function, values.into_iter().map(|value| self.known.range(value)).collect()));
        }
        let effects = stmt.effects();
        if let Some(var) = effects.assigns {
            let value = self.known.unknown(self.symbols[var].ty);
            self.known.hold(var, value);
            self.note(var, Seen { range: self.known.range(value), is_exact: false, wraps_once: true });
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
        let mut wraps_once = true;
        if let Rvalue::Binary(op, a, b) = &mut rvalue {
            let operands = [*a, *b].map(|operand| self.value_of(operand));
            // It takes time, and mostly pays with the numbers of a launch.
            if self.premises.is_some() {
                operands.into_iter().for_each(|value| self.known.refresh(value, REFRESHED_DEPTH));
            }
            let [left, right] = operands.map(|value| self.known.range(value));
            wraps_once = *op != Binary::Rem || (left.low >= 0 && left.high < 2 * right.low);
            *op = self.strongest_form(*op, *a, *b);
            if let Some(reciprocal) = operands[1].constant().and_then(Const::exact_reciprocal)
                && *op == Binary::Div
            {
                (*op, *b) = (Binary::Mul, Operand::Const(reciprocal));
            }
        }
        let mut computation = rvalue.clone();
        computation.operands_mut(&mut |operand| *operand = self.value_of(*operand));
        rvalue.operands_mut(&mut |operand| *operand = self.simplest(*operand));

        let value = self.evaluator.evaluate(self.symbols, &mut self.known, self.symbols[var].ty, computation);
        let may_wrap = matches!(rvalue, Rvalue::Binary(op, ..) if op.wraps());
        self.note(var, Seen { range: self.known.range(value), is_exact: !may_wrap, wraps_once });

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

    fn note(&mut self, var: Var, now: Seen) {
        let earlier = self.seen[var.0].unwrap_or(now);
        self.seen[var.0] = Some(Seen {
            range: now.range.union(earlier.range),
            is_exact: now.is_exact && earlier.is_exact,
            wraps_once: now.wraps_once && earlier.wraps_once,
        });
    }
}
