//! Statements.

use super::Emitter;
use super::fences::FENCE;
use super::helpers::{Helper, Record};
use super::pragmas;
use super::sub_groups::Operation;
use super::types::scalar_name;
use super::{memory_order, native};
use crate::analysis::loops::CounterStep;
use crate::ir::{Address, AtomicOp, Barrier, Label, LoopHint, Operand, Report, Rvalue, Stmt, Var};
use crate::message::SiteKind;
use crate::{Argument, Scalar};

/// What lies right after a statement.
#[derive(Clone, Default)]
struct After {
    /// The labels that end there.
    labels: Vec<Label>,
    /// The next iteration of the innermost loop.
    next_iteration: bool,
}

impl<'a> Emitter<'a> {
    pub(super) fn body(&mut self) {
        let body = self.written(&self.kernel.body);
        self.block(&body, 1, &After { labels: vec![Label::EXIT], next_iteration: false });
        if self.has_async_copies {
            self.line(1, native::WAIT_FOR_ALL);
        }
    }

    fn written(&self, block: &'a [Stmt]) -> Vec<&'a Stmt> {
        block.iter().filter(|stmt| self.inlined.is_written(stmt)).collect()
    }

    pub(super) fn line(&mut self, depth: usize, text: impl std::fmt::Display) {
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
            if counts_next_loop && let Some(clause) = self.clause(stmt) {
                start = Some(clause);
                continue;
            }
            let after = if at + 1 == block.len() { after.clone() } else { After::default() };
            self.stmt(stmt, depth, after, start.take());
        }
    }

    fn declare_ahead_of(&mut self, stmt: &Stmt, depth: usize) {
        for var in self.scopes.ahead_of(stmt) {
            self.declare(var, depth);
        }
    }

    /// A loop that runs past a failed check may read the variable before its assignment, so it starts as zero.
    pub(super) fn declare(&mut self, var: Var, depth: usize) {
        let ty = self.type_of_variable(var);
        let name = self.names.var(self.symbols, var);
        self.line(depth, format_args!("{ty} {name} = 0;"));
    }

    fn type_of_variable(&mut self, var: Var) -> String {
        let ty = self.symbols[var].ty;
        if self.vectors.contains(var.into()) { self.vector_type(ty) } else { self.types.scalar(ty).into() }
    }

    fn value_for(&mut self, var: Var, value: &Rvalue) -> String {
        if self.vectors.contains(var.into()) { self.vector_rvalue(value) } else { self.rvalue(value).0 }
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
        let (&last, before) = body.split_last()?;
        let Operand::Var(by) = CounterStep::of(last)?.by else { return Some(last) };
        let is_in_scope = match self.inlined.get(by) {
            Some(value) => super::inlining::is_just_a_name(self.kernel, value),
            None => {
                let mut in_body = before.iter().flat_map(|stmt| stmt.with_nested());
                !self.symbols[by].mutable && in_body.all(|stmt| stmt.target() != Some(by))
            }
        };
        is_in_scope.then_some(last)
    }

    /// `start` is the first clause of the `for` that the statement will be.
    fn stmt(&mut self, stmt: &'a Stmt, depth: usize, mut after: After, start: Option<String>) {
        if self.fences.goes_before(stmt) {
            self.line(depth, FENCE);
        }
        if let Stmt::Barrier(barrier) = stmt
            && self.has_async_copies
            && let Some(wait) = native::wait_for_copies(*barrier)
        {
            self.line(depth, wait);
        }
        match stmt {
            _ if self.vector_stmt(stmt, depth) => {}
            Stmt::Assign(var, value) => {
                let value = self.value_for(*var, value);
                self.assignment_line(stmt, *var, value, depth);
            }
            Stmt::Atomic(var, op, address, values) => {
                let value = self.atomic(*op, address, values);
                self.assignment_line(stmt, *var, value, depth);
            }
            Stmt::Shuffle(var, value, lane) => {
                let value = self.sub_group_call(Operation::Shuffle, &[*value, *lane]);
                self.assignment_line(stmt, *var, value, depth);
            }
            Stmt::Ballot(var, vote) => {
                let value = self.sub_group_call(Operation::Ballot, &[*vote]);
                self.assignment_line(stmt, *var, value, depth);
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
            Stmt::Loop(body, hint) if self.hides_next_loop && !stmt.has_barrier() => {
                self.line(depth, "if (get_local_id(0) < get_local_size(0)) {");
                // That hides the loops inside it too.
                self.hides_next_loop = false;
                self.repeat(body, *hint, depth + 1, after, start);
                self.hides_next_loop = true;
                self.line(depth, "}");
            }
            Stmt::Loop(body, hint) => self.repeat(body, *hint, depth, after, start),
            Stmt::Labelled(label, body) => {
                after.labels.push(*label);
                if after.next_iteration {
                    self.continues.push(*label);
                }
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
                    if self.has_async_copies {
                        self.line(depth, native::WAIT_FOR_ALL);
                    }
                    self.line(depth, self.end_of_item());
                }
            }
            Stmt::Native(native) => {
                for line in self.native(native) {
                    self.line(depth, line);
                }
            }
            Stmt::Call(call) => {
                let text = self.call(call);
                self.line(depth, text);
            }
            Stmt::Fence(fence) => {
                // A kernel with a fence has been refused on a device without them.
                if let Some(dialect) = self.profile.capabilities.fences {
                    self.line(depth, memory_order::fence(dialect, *fence));
                }
            }
            Stmt::Barrier(Barrier::Shuffle(_) | Barrier::Lockstep) => {}
            Stmt::Barrier(Barrier::Warp(_)) => {
                let call = self.sub_group_call(Operation::Barrier, &[]);
                self.line(depth, call + ";");
            }
            Stmt::Barrier(
                Barrier::Inserted | Barrier::Group(_) | Barrier::ExceptCopies(..) | Barrier::Collective(_),
            ) => {
                self.line(depth, "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);");
            }
        }
        if self.fences.goes_after(stmt) {
            self.line(depth, FENCE);
        }
    }

    /// What follows a fault. NVIDIA's compiler leads a `return` out through each loop around it. That makes the report a
    /// part of the outer loops, which then hold what it needs in registers.
    fn end_of_item(&self) -> &'static str {
        if self.loop_depth > 1 && self.profile.capabilities.inline_ptx && !self.kernel.is_function() {
            r#"__asm__ volatile("exit;" ::: "memory"); __builtin_unreachable();"#
        } else {
            "return;"
        }
    }

    /// The statement as the first or the last clause of a `for`, if it can be one.
    fn clause(&mut self, stmt: &Stmt) -> Option<String> {
        let Stmt::Assign(var, value) = stmt else { return None };
        let value = self.value_for(*var, value);
        Some(self.assignment(stmt, *var, value))
    }

    pub(super) fn assignment_line(&mut self, stmt: &Stmt, var: Var, value: String, depth: usize) {
        let text = self.assignment(stmt, var, value);
        self.line(depth, text + ";");
    }

    fn assignment(&mut self, stmt: &Stmt, var: Var, value: String) -> String {
        let name = self.names.var(self.symbols, var);
        if self.scopes.declares(stmt, var) {
            format!("{} {name} = {value}", self.type_of_variable(var))
        } else {
            format!("{name} = {value}")
        }
    }

    fn jump(&mut self, label: Label) -> String {
        if label == Label::EXIT && self.has_async_copies {
            return format!("{{ {} return; }}", native::WAIT_FOR_ALL);
        } else if label == Label::EXIT {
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
        let then = self.written(then);
        let otherwise = self.written(otherwise);
        let mut condition = self.operand(condition).0;
        // That keeps the code for a fault out of the way.
        if self.profile.capabilities.clang_builtins && matches!(then.last(), Some(Stmt::Fault(_))) {
            condition = format!("__builtin_expect({condition}, 0)");
        }
        if let ([Stmt::Break(label)], [], "if") = (&then[..], &otherwise[..], keyword) {
            let jump = self.jump(*label);
            return self.line(depth, format_args!("if ({condition}) {jump}"));
        }
        self.line(depth, format_args!("{keyword} ({condition}) {{"));
        self.block(&then, depth + 1, after);
        match otherwise[..] {
            [] => {}
            [chained @ Stmt::If(condition, then, otherwise)]
                if self.scopes.ahead_of(chained).is_empty() && !self.vectors.contains(*condition) =>
            {
                return self.branch("} else if", *condition, then, otherwise, depth, after);
            }
            _ => {
                self.line(depth, "} else {");
                self.block(&otherwise, depth + 1, after);
            }
        }
        self.line(depth, "}");
    }

    fn repeat(&mut self, body: &'a [Stmt], hint: LoopHint, depth: usize, after: After, start: Option<String>) {
        let mut body = self.written(body);
        let step = self.step_of(&body);
        if step.is_some() {
            body.pop();
        }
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
        let wants_vectors = matches!(hint, LoopHint::Vectorise(_) | LoopHint::OneVector(_));
        let has_fence = body.iter().any(|stmt| self.fences.goes_after(stmt));
        let holds_loop = body.iter().any(|stmt| stmt.has_loop());
        // The fence is there to keep the loop scalar.
        let hint = if wants_vectors && has_fence { LoopHint::None } else { hint };
        for pragma in pragmas::for_loop(hint, holds_loop, self.kernel.floats, self.profile) {
            self.line(depth, format_args!("#pragma {pragma}"));
        }
        let head = match step.and_then(|step| self.clause(step)) {
            Some(step) => format!("for ({}; {condition}; {step}) {{", start.unwrap_or_default()),
            None if condition.is_empty() => "for (;;) {".into(),
            None => format!("while ({condition}) {{"),
        };
        self.line(depth, head);
        if self.profile.workarounds.fence_loops_without_condition && condition.is_empty() && !wants_vectors {
            self.line(depth + 1, FENCE);
        }
        let outer_breaks = std::mem::replace(&mut self.breaks, after.labels);
        let outer_continues = std::mem::take(&mut self.continues);
        self.loop_depth += 1;
        self.block(&body, depth + 1, &After { labels: Vec::new(), next_iteration: true });
        self.loop_depth -= 1;
        self.breaks = outer_breaks;
        self.continues = outer_continues;
        self.line(depth, "}");
    }

    pub(super) fn report(&mut self, report: &Report) -> String {
        let site = &self.kernel.sites[report.site];
        let shown = Record { values: report.values.len(), names_item: self.kernel.mapping.reports_name_items };
        let (helper, record, arguments) = match site.kind {
            SiteKind::Print(_) => (Helper::Print(shown), "printed", &[Argument::Log][..]),
            SiteKind::Panic | SiteKind::Barrier => {
                (Helper::Fault(shown), "faults + fault_at", &[Argument::Faults, Argument::FaultOffset][..])
            }
        };
        self.helpers.insert(helper);
        self.used.extend(arguments);
        let values: String = report.values.iter().map(|value| format!(", {}", self.word(*value))).collect();
        format!("{}({record}, {}{values}); // line {}", helper.name(), report.site, site.line)
    }

    pub(super) fn atomic(&mut self, op: AtomicOp, address: &Address, values: &[Operand]) -> String {
        let ty = self.symbols.type_at(address);
        let space = if self.symbols.space_of(address).is_global() { "global" } else { "local" };
        if op == AtomicOp::Load && self.profile.capabilities.volatile_loads_are_atomic {
            return format!("*(volatile {space} {}*)&{}", scalar_name(ty), self.address(address));
        }
        let name = match op {
            AtomicOp::Load | AtomicOp::Add | AtomicOp::AddFloat => "add",
            AtomicOp::Swap => "xchg",
            AtomicOp::CompareExchange => "cmpxchg",
            AtomicOp::Sub => "sub",
            AtomicOp::And => "and",
            AtomicOp::Or => "or",
            AtomicOp::Xor => "xor",
            AtomicOp::Min => "min",
            AtomicOp::Max => "max",
        };
        if ty.size() == 8 {
            self.helpers.insert(if op.is_extended() { Helper::ExtendedAtomics64 } else { Helper::Atomics64 });
        }
        let values = if op == AtomicOp::Load { &[Operand::int(ty, 0)] } else { values };
        let values: String = values.iter().map(|value| format!(", {}", self.operand(*value).0)).collect();
        let mut function = format!("{}_{name}", if ty.size() == 8 { "atom" } else { "atomic" });
        if op == AtomicOp::AddFloat {
            let helper = match ty.size() {
                4 => Helper::AddFloat(Scalar::F32, space),
                _ if self.profile.capabilities.ptx_adds_f64 => Helper::AddFloat(Scalar::F64, space),
                _ => Helper::AddDoubleByRetrying(space),
            };
            self.helpers.insert(helper);
            function = helper.name();
        }
        format!("{function}((volatile {space} {}*)&{}{values})", scalar_name(ty), self.address(address))
    }
}
