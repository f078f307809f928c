//! Statements.

use super::Emitter;
use super::helpers::Helper;
use super::types::scalar_name;
use super::vector_loops;
use crate::ir::{Address, AtomicOp, Label, Meeting, Operand, Report, Space, Stmt, Var};
use crate::syntax::Unroll;
use crate::{Argument, Family, Scalar};

/// What lies right after a statement.
#[derive(Clone, Default)]
struct After {
    /// The labels that end there.
    labels: Vec<Label>,
    /// The next turn of the innermost loop.
    next_turn: bool,
}

impl<'a> Emitter<'a> {
    pub(super) fn body(&mut self) {
        let body = self.written(&self.kernel.body);
        self.block(&body, 1, &After { labels: vec![Label::EXIT], next_turn: false });
    }

    fn written(&self, block: &'a [Stmt]) -> Vec<&'a Stmt> {
        block.iter().filter(|stmt| self.inlined.is_written(stmt)).collect()
    }

    fn line(&mut self, depth: usize, text: impl std::fmt::Display) {
        self.lines.push(format!("{:width$}{text}", "", width = 4 * depth));
    }

    fn block(&mut self, block: &[&'a Stmt], depth: usize, after: &After) {
        let mut start = None;
        for (at, stmt) in block.iter().enumerate() {
            self.declare_ahead_of(stmt, depth);
            let counts_next_loop = block.get(at + 1).is_some_and(|next| {
                stmt.target()
                    .is_some_and(|var| self.counter_of(next) == Some(var) && self.scopes.lives_until(var, stmt, next))
            });
            if counts_next_loop {
                start = Some(self.assignment(stmt));
            } else {
                self.stmt(
                    stmt,
                    depth,
                    if at + 1 == block.len() { after.clone() } else { After::default() },
                    start.take(),
                );
            }
        }
    }

    fn declare_ahead_of(&mut self, stmt: &Stmt, depth: usize) {
        for var in self.scopes.ahead_of(stmt) {
            let (ty, name) = (self.types.scalar(self.kernel[var].ty), self.names.var(self.kernel, var));
            self.line(depth, format_args!("{ty} {name} = 0;"));
        }
    }

    /// The variable that a loop steps last, if the loop is all that the statement holds.
    fn counter_of(&self, stmt: &'a Stmt) -> Option<Var> {
        match stmt {
            Stmt::Labelled(_, body) if body.len() == 1 => self.counter_of(&body[0]),
            Stmt::Loop(body, _) => self.step_of(&self.written(body))?.target(),
            _ => None,
        }
    }

    /// A loop's last statement, if it can go in the head of a `for`, where the body's variables are out of scope.
    fn step_of(&self, body: &[&'a Stmt]) -> Option<&'a Stmt> {
        let (step @ Stmt::Assign(var, crate::ir::Rvalue::Binary(_, from, by)), before) =
            body.split_last().map(|(s, b)| (*s, b))?
        else {
            return None;
        };
        let outside = by.variable().is_none_or(|by| match self.inlined.get(by) {
            Some(value) => super::inlining::is_just_a_name(self.kernel, value),
            None => !self.kernel[by].mutable && !before.iter().any(|s| s.any(&mut |s| s.target() == Some(by))),
        });
        (*from == Operand::Var(*var) && outside).then_some(step)
    }

    /// `start` is the first clause of the `for` that the statement will be.
    fn stmt(&mut self, stmt: &'a Stmt, depth: usize, mut after: After, start: Option<String>) {
        match stmt {
            Stmt::Assign(..) | Stmt::Atomic(..) | Stmt::Shuffle(..) | Stmt::Ballot(..) => {
                let text = self.assignment(stmt);
                self.line(depth, text + ";");
            }
            Stmt::Store(address, value) => {
                let text = format!("{} = {};", self.address(address), self.operand(*value).0);
                self.line(depth, text);
            }
            Stmt::Wide(direction, address, lanes) => {
                let text = self.wide_copy(*direction, address, *lanes);
                self.line(depth, text);
            }
            Stmt::If(condition, then, otherwise) => self.branch("if", *condition, then, otherwise, depth, &after),
            Stmt::Loop(body, unroll) => self.repeat(body, *unroll, depth, after, start),
            Stmt::Labelled(label, body) => {
                after.labels.push(*label);
                self.continues.extend(after.next_turn.then_some(*label));
                match (self.written(body), start) {
                    (body, None) => self.block(&body, depth, &after),
                    (body, start) => {
                        self.declare_ahead_of(body[0], depth);
                        self.stmt(body[0], depth, after, start);
                    }
                }
                if let Some(number) = self.gotos.iter().position(|used| used == label) {
                    self.line(depth - 1, format_args!("end{}:;", number + 1));
                }
            }
            Stmt::Break(label) => {
                let text = self.jump(*label);
                self.line(depth, text);
            }
            Stmt::Fault(report) | Stmt::Report(report) => {
                let text = self.report(report);
                self.line(depth, text);
                if matches!(stmt, Stmt::Fault(_)) {
                    self.line(depth, "return;");
                }
            }
            Stmt::Barrier(Meeting::Shuffle(_)) => {}
            Stmt::Barrier(Meeting::Warp(_)) => {
                let call = self.helper(Helper::WarpBarrier, &[]).0;
                self.line(depth, call + ";");
            }
            Stmt::Barrier(_) => self.line(depth, "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);"),
        }
    }

    fn assignment(&mut self, stmt: &Stmt) -> String {
        let (var, value) = match stmt {
            Stmt::Assign(var, value) => (*var, self.rvalue(value).0),
            Stmt::Atomic(var, op, address, values) => (*var, self.atomic(*op, address, values)),
            Stmt::Shuffle(var, value, lane) => (*var, self.helper(Helper::Shuffle, &[*value, *lane]).0),
            Stmt::Ballot(var, vote) => (*var, self.helper(Helper::Ballot, &[*vote]).0),
            _ => return String::new(),
        };
        let name = self.names.var(self.kernel, var);
        match self.scopes.declares(stmt, var) {
            true => format!("{} {name} = {value}", self.types.scalar(self.kernel[var].ty)),
            false => format!("{name} = {value}"),
        }
    }

    fn jump(&mut self, label: Label) -> String {
        if label == Label::EXIT {
            return "return;".into();
        } else if self.breaks.contains(&label) {
            return "break;".into();
        } else if self.continues.contains(&label) {
            return "continue;".into();
        }
        let number = self.gotos.iter().position(|used| *used == label).unwrap_or_else(|| {
            self.gotos.push(label);
            self.gotos.len() - 1
        });
        format!("goto end{};", number + 1)
    }

    fn branch(
        &mut self,
        keyword: &str,
        condition: Operand,
        then: &'a [Stmt],
        otherwise: &'a [Stmt],
        depth: usize,
        after: &After,
    ) {
        let (then, otherwise) = (self.written(then), self.written(otherwise));
        let condition = self.operand(condition).0;
        if let ([Stmt::Break(label)], [], "if") = (&then[..], &otherwise[..], keyword) {
            let jump = self.jump(*label);
            return self.line(depth, format_args!("if ({condition}) {jump}"));
        }
        self.line(depth, format_args!("{keyword} ({condition}) {{"));
        self.block(&then, depth + 1, after);
        match otherwise[..] {
            [] => {}
            [chained @ Stmt::If(condition, then, otherwise)] if self.scopes.ahead_of(chained).is_empty() => {
                return self.branch("} else if", *condition, then, otherwise, depth, after);
            }
            _ => {
                self.line(depth, "} else {");
                self.block(&otherwise, depth + 1, after);
            }
        }
        self.line(depth, "}");
    }

    fn repeat(&mut self, body: &'a [Stmt], unroll: Unroll, depth: usize, after: After, start: Option<String>) {
        let width = vector_loops::width(self.kernel, body).filter(|_| self.target.family == Family::Cpu);
        let mut body = self.written(body);
        let step = self.step_of(&body);
        body.truncate(body.len() - usize::from(step.is_some()));
        let condition = match body.first() {
            Some(first @ Stmt::If(finished, then, otherwise))
                if matches!((&then[..], &otherwise[..]), ([Stmt::Break(label)], []) if after.labels.contains(label))
                    && self.scopes.ahead_of(first).is_empty() =>
            {
                body.remove(0);
                self.negation(*finished).0
            }
            _ => String::new(),
        };
        match unroll {
            Unroll::Auto if let Some(width) = width => {
                self.line(depth, format_args!("#pragma clang loop vectorize_width({width}) unroll(disable)"));
            }
            Unroll::Auto => {}
            Unroll::Fully => self.line(depth, "#pragma unroll"),
            // PoCL 5 vectorises no loop of a kernel's unless it is given the width.
            Unroll::InVectors => self.line(depth, "#pragma clang loop vectorize_width(16)"),
            Unroll::By(count) => self.line(depth, format_args!("#pragma unroll {count}")),
        }
        let head = match step.map(|step| self.assignment(step)) {
            Some(step) => format!("for ({}; {condition}; {step}) {{", start.unwrap_or_default()),
            None if condition.is_empty() => "for (;;) {".into(),
            None => format!("while ({condition}) {{"),
        };
        self.line(depth, head);
        let outer = (std::mem::replace(&mut self.breaks, after.labels), std::mem::take(&mut self.continues));
        self.block(&body, depth + 1, &After { labels: Vec::new(), next_turn: true });
        (self.breaks, self.continues) = outer;
        self.line(depth, "}");
    }

    fn report(&mut self, report: &Report) -> String {
        let site = &self.kernel.sites[report.site];
        let (helper, record, arguments) = match site.stream {
            Some(_) => (Helper::Print(report.values.len()), "printed", &[Argument::Log][..]),
            None => (
                Helper::Fault(report.values.len()),
                "faults + fault_at",
                &[Argument::Faults, Argument::FaultOffset][..],
            ),
        };
        self.helpers.insert(helper);
        self.used.extend(arguments);
        let values: String = report.values.iter().map(|value| format!(", {}", self.word(*value))).collect();
        format!("{}({record}, {}{values}); // line {}", helper.name(), report.site, site.line)
    }

    fn atomic(&mut self, op: AtomicOp, address: &Address, values: &[Operand]) -> String {
        let ty = self.kernel.type_at(address);
        let (name, basic) = match op {
            AtomicOp::Load | AtomicOp::Add | AtomicOp::AddFloat => ("add", true),
            AtomicOp::Swap => ("xchg", true),
            AtomicOp::CompareExchange => ("cmpxchg", true),
            AtomicOp::Sub => ("sub", true),
            AtomicOp::And => ("and", false),
            AtomicOp::Or => ("or", false),
            AtomicOp::Xor => ("xor", false),
            AtomicOp::Min => ("min", false),
            AtomicOp::Max => ("max", false),
        };
        if ty.size() == 8 {
            self.helpers.insert(if basic { Helper::Atomics64 } else { Helper::ExtendedAtomics64 });
        }
        let values = if op == AtomicOp::Load { &[Operand::int(ty, 0)] } else { values };
        let values: String = values.iter().map(|value| format!(", {}", self.operand(*value).0)).collect();
        let space = if matches!(self.kernel[address.memory].space, Space::Global { .. }) { "global" } else { "local" };
        let mut function = format!("{}_{name}", if ty.size() == 8 { "atom" } else { "atomic" });
        if op == AtomicOp::AddFloat {
            let helper = Helper::AddFloat(if ty.size() == 8 { Scalar::F64 } else { Scalar::F32 }, space);
            self.helpers.insert(helper);
            function = helper.name();
        }
        format!("{function}((volatile {space} {}*)&{}{values})", scalar_name(ty), self.address(address))
    }
}
