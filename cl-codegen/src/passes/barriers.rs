//! Makes every work-item of a group reach every barrier, as OpenCL demands.
//!
//! The *skeleton* is the control flow around the barriers, with the uniform computations that steer it. All work-items
//! run it. The code between is wrapped in runs that only an *awake* work-item enters. One that returns or faults is
//! *finished*; one that jumps where the others may not follow sleeps until the skeleton reaches its label. Where the
//! skeleton depends on who is awake, the group votes through local memory. A barrier that some reach while others
//! sleep is a fault. A kernel that needs none of this is left as it is.

use super::uniformity::{Control, Uniformity};
use crate::ir::{
    Address, Axis, Binary, Block, Kernel, Label, Meeting, MemoryId, Operand, Query, Report, Rvalue, Space, Step, Stmt,
    Unary, Var, for_each_stmt_mut,
};
use crate::{Scalar, Type};

const AWAKE: u32 = 0;
const FINISHED: u32 = u32::MAX;

pub fn run(kernel: &mut Kernel) {
    if !kernel.body.iter().any(Stmt::has_barrier) {
        return;
    }
    let uniformity = Uniformity::of(kernel);
    let mut body = std::mem::take(&mut kernel.body);
    branches_to_jumps(kernel, &uniformity, &mut body, true);
    kernel.body = body;
    let mut skeleton =
        Skeleton { uniformity: Uniformity::of(kernel), needed: vec![false; kernel.vars.len()], grew: true };
    while std::mem::take(&mut skeleton.grew) {
        skeleton.mark(&kernel.body, Control::default(), &mut Vec::new());
    }
    let body = std::mem::take(&mut kernel.body);
    let state = kernel.new_var(Scalar::U32, Some("state".into()), true);
    let mut guard =
        Guard { kernel, skeleton, state, ballot: None, open: Vec::new(), may_idle: false, all_may_idle: false };
    let mut guarded = guard.block(body, Control::default(), true);
    let mut start = vec![Stmt::Assign(state, Rvalue::Use(word(AWAKE)))];
    if let Some(Ballot { slots, round }) = guard.ballot {
        start.push(Stmt::Assign(round, Rvalue::Use(word(0))));
        start.extend((0..2).map(|question| Stmt::Store(slot(slots, word(0), question), word(0))));
        start.push(Stmt::Barrier(Meeting::Certain));
    }
    start.append(&mut guarded);
    kernel.body = start;
}

/// PoCL aborts on a loop with barriers if LLVM gives it several back edges. A barrier at its end leaves just one.
pub fn end_turns_together(block: &mut Block) {
    for_each_stmt_mut(block, &mut |stmt| {
        if let Stmt::Loop(body, _) = stmt
            && body.iter().any(Stmt::has_barrier)
            && !matches!(body.iter().rfind(|stmt| !matches!(stmt, Stmt::Assign(..))), Some(Stmt::Barrier(_)))
        {
            let step = body.pop_if(|stmt| matches!(stmt, Stmt::Assign(..)));
            body.extend([Stmt::Barrier(Meeting::Certain)].into_iter().chain(step));
        }
    });
}

fn word(value: u32) -> Operand {
    Operand::int(Scalar::U32, value)
}

fn slot(memory: MemoryId, round: Operand, question: usize) -> Address {
    Address { memory, path: vec![Step::Index(round), Step::Index(Operand::usize(question))] }
}

/// Rewrites each varying branch around a barrier as jumps past it, which leaves one kind of divergence to handle.
fn branches_to_jumps(kernel: &mut Kernel, uniformity: &Uniformity, block: &mut Block, ends_kernel: bool) {
    let count = block.len();
    for (at, mut stmt) in std::mem::take(block).into_iter().enumerate() {
        let last = ends_kernel && at + 1 == count && !matches!(stmt, Stmt::Loop(..));
        let has_barrier = stmt.has_barrier();
        if has_barrier {
            stmt.blocks_mut().for_each(|inner| branches_to_jumps(kernel, uniformity, inner, last));
        }
        match stmt {
            Stmt::If(condition, mut then, mut otherwise) if has_barrier && uniformity.varies(condition) => {
                let end = if last { Label::EXIT } else { kernel.new_label() };
                let mut jumps = Block::new();
                let opposite = kernel.compute(&mut jumps, Rvalue::Unary(Unary::Not, condition));
                let guarded = if then.iter().any(Stmt::has_barrier) { opposite } else { condition };
                if guarded == condition {
                    std::mem::swap(&mut then, &mut otherwise);
                }
                if otherwise.iter().any(Stmt::has_barrier) {
                    let second = kernel.new_label();
                    then.insert(0, Stmt::If(guarded, vec![Stmt::Break(second)], Block::new()));
                    then.push(Stmt::Break(end));
                    jumps.push(Stmt::Labelled(second, then));
                    jumps.append(&mut otherwise);
                } else {
                    otherwise.push(Stmt::Break(end));
                    jumps.push(Stmt::If(guarded, otherwise, Block::new()));
                    jumps.append(&mut then);
                }
                block.extend(if last { jumps } else { vec![Stmt::Labelled(end, jumps)] });
            }
            other => block.push(other),
        }
    }
}

struct Skeleton {
    uniformity: Uniformity,
    /// The variables that steer it.
    needed: Vec<bool>,
    grew: bool,
}

impl Skeleton {
    /// Whether a statement has a part that every work-item must run. `open` holds the skeleton's labels around it.
    fn includes(&self, stmt: &Stmt, control: &Control, open: &[Label]) -> bool {
        match stmt {
            Stmt::Barrier(_) => true,
            Stmt::Break(label) => !control.is_divergent() && open.contains(label),
            _ if let Some(var) = stmt.target() => self.needed[var.0],
            _ => stmt.blocks().any(|block| {
                let mut control = self.uniformity.inside(stmt, control);
                block.iter().any(|inner| {
                    let included = self.includes(inner, &control, open);
                    control.awaited.extend(self.uniformity.escapes(inner));
                    included
                })
            }),
        }
    }

    fn mark(&mut self, block: &[Stmt], mut control: Control, open: &mut Vec<Label>) {
        for stmt in block {
            if self.includes(stmt, &control, open) {
                stmt.reads(|var| self.grew |= !std::mem::replace(&mut self.needed[var.0], true));
                let (inner, depth) = (self.uniformity.inside(stmt, &control), open.len());
                open.extend(if let Stmt::Labelled(label, _) = stmt { Some(*label) } else { None });
                stmt.blocks().for_each(|block| self.mark(block, inner.clone(), open));
                open.truncate(depth);
            }
            control.awaited.extend(self.uniformity.escapes(stmt));
        }
    }
}

/// Three rounds of two slots: one is cleared while the next is filled and the last is still being read.
#[derive(Clone, Copy)]
struct Ballot {
    slots: MemoryId,
    round: Var,
}

struct Guard<'a> {
    kernel: &'a mut Kernel,
    skeleton: Skeleton,
    /// `AWAKE`, `FINISHED`, or the label being waited for.
    state: Var,
    ballot: Option<Ballot>,
    open: Vec<Label>,
    /// Whether some work-items may be finished or asleep here.
    may_idle: bool,
    /// Whether all of them may be. The skeleton's values then mean nothing, so it must not load or loop on them.
    all_may_idle: bool,
}

impl Guard<'_> {
    fn block(&mut self, block: Block, mut control: Control, ends_kernel: bool) -> Block {
        let (mut out, mut run) = (Block::new(), Block::new());
        for stmt in block {
            let escapes = self.skeleton.uniformity.escapes(&stmt);
            if self.skeleton.includes(&stmt, &control, &self.open) {
                self.close_run(std::mem::take(&mut run), false, &mut out);
                self.skeleton_stmt(stmt, &control, &mut out);
            } else {
                run.push(stmt);
            }
            control.awaited.extend(escapes);
        }
        self.close_run(run, ends_kernel, &mut out);
        out
    }

    fn leaves_run(&self, stmt: &Stmt) -> bool {
        matches!(stmt, Stmt::Fault(_))
            || matches!(stmt, Stmt::Break(label) if *label == Label::EXIT || self.open.contains(label))
    }

    fn close_run(&mut self, mut run: Block, ends_kernel: bool, out: &mut Block) {
        if run.is_empty() {
            return;
        }
        let was_idle = self.may_idle;
        if let Some(first) = run.iter().position(|stmt| !ends_kernel && stmt.any(&mut |stmt| self.leaves_run(stmt))) {
            let (end, mut rest) = (self.kernel.new_label(), run.split_off(first));
            self.redirect(&mut rest, end);
            run.push(Stmt::Labelled(end, rest));
            (self.may_idle, self.all_may_idle) = (true, true);
        }
        if was_idle {
            let awake = self.state_is(AWAKE, out);
            out.push(Stmt::If(awake, run, Block::new()));
        } else {
            out.append(&mut run);
        }
    }

    /// Turns each way out of a run into a change of state and a jump to the run's end.
    fn redirect(&self, block: &mut Block, end: Label) {
        block.iter_mut().for_each(|stmt| stmt.blocks_mut().for_each(|inner| self.redirect(inner, end)));
        let state = match block.pop_if(|stmt| self.leaves_run(stmt)) {
            Some(Stmt::Fault(report)) => {
                block.push(Stmt::Report(report));
                FINISHED
            }
            Some(Stmt::Break(label)) if label != Label::EXIT => label.0,
            Some(_) => FINISHED,
            None => return,
        };
        block.extend([Stmt::Assign(self.state, Rvalue::Use(word(state))), Stmt::Break(end)]);
    }

    fn state_is(&mut self, state: u32, out: &mut Block) -> Operand {
        self.kernel.compute(out, Rvalue::Binary(Binary::Eq, Operand::Var(self.state), word(state)))
    }

    fn skeleton_stmt(&mut self, stmt: Stmt, control: &Control, out: &mut Block) {
        let inner = self.skeleton.uniformity.inside(&stmt, control);
        match stmt {
            Stmt::Barrier(Meeting::Barrier(site)) if control.is_divergent() => {
                self.doubtful_barrier(site, FINISHED, out)
            }
            Stmt::Barrier(Meeting::Collective(site) | Meeting::Shuffle(site) | Meeting::Warp(site))
                if self.may_idle =>
            {
                self.doubtful_barrier(site, AWAKE, out)
            }
            Stmt::If(condition, then, otherwise) => {
                let before = self.all_may_idle;
                let then = self.block(then, inner.clone(), false);
                let after_then = std::mem::replace(&mut self.all_may_idle, before);
                let otherwise = self.block(otherwise, inner, false);
                self.all_may_idle |= after_then;
                out.push(Stmt::If(condition, then, otherwise));
            }
            Stmt::Labelled(label, body) => {
                self.open.push(label);
                let body = self.block(body, inner, false);
                self.open.pop();
                // A vote inside says nothing of the paths that jumped past it.
                self.all_may_idle = self.may_idle;
                let slept = Stmt::Assign(self.state, Rvalue::Use(word(label.0)));
                let has_sleepers = body.iter().any(|stmt| stmt.any(&mut |stmt| *stmt == slept));
                out.push(Stmt::Labelled(label, body));
                if has_sleepers {
                    let waiting = self.state_is(label.0, out);
                    out.push(Stmt::If(waiting, vec![Stmt::Assign(self.state, Rvalue::Use(word(AWAKE)))], Block::new()));
                }
            }
            Stmt::Loop(body, unroll) => {
                let idles = inner.is_divergent()
                    || body
                        .iter()
                        .any(|stmt| stmt.any(&mut |s| matches!(s, Stmt::Fault(_) | Stmt::Break(Label::EXIT))));
                let (end, mut turn) = (self.kernel.new_label(), Block::new());
                if idles {
                    self.may_idle = true;
                    self.stop_if_none_awake(if inner.is_divergent() { end } else { Label::EXIT }, &mut turn);
                } else if self.all_may_idle {
                    self.stop_if_none_awake(Label::EXIT, out);
                }
                turn.extend(self.block(body, inner, false));
                out.push(Stmt::Labelled(end, vec![Stmt::Loop(turn, unroll)]));
                self.all_may_idle = self.may_idle;
            }
            Stmt::Assign(var, mut value) => {
                if self.all_may_idle && self.needs_its_check(&value) {
                    self.stop_if_none_awake(Label::EXIT, out);
                } else if let (true, Rvalue::Binary(op, ..)) = (self.all_may_idle, &mut value)
                    && op.is_exact()
                {
                    *op = op.wrapping();
                }
                out.push(Stmt::Assign(var, value));
            }
            other => out.push(other),
        }
    }

    fn needs_its_check(&self, value: &Rvalue) -> bool {
        match value {
            Rvalue::Load(address) => !self.kernel.is_fixed_argument(address),
            Rvalue::Binary(Binary::Div | Binary::Rem, _, divisor) => divisor.integer() <= Some(0),
            _ => false,
        }
    }

    fn stop_if_none_awake(&mut self, exit: Label, out: &mut Block) {
        let awake = self.state_is(AWAKE, out);
        let [anyone] = self.vote([awake], out);
        let nobody = self.kernel.compute(out, Rvalue::Unary(Unary::Not, anyone));
        out.push(Stmt::If(nobody, vec![Stmt::Break(exit)], Block::new()));
        self.all_may_idle = false;
    }

    /// A barrier that faults if some work-items are awake, and some neither that nor `excused`.
    fn doubtful_barrier(&mut self, site: usize, excused: u32, out: &mut Block) {
        let (awake, finished) = (self.state_is(AWAKE, out), self.state_is(excused, out));
        let present = self.kernel.compute(out, Rvalue::Binary(Binary::Or, awake, finished));
        let asleep = self.kernel.compute(out, Rvalue::Unary(Unary::Not, present));
        let [anyone_awake, anyone_asleep] = self.vote([awake, asleep], out);
        let split = self.kernel.compute(out, Rvalue::Binary(Binary::And, anyone_awake, anyone_asleep));
        let report = Stmt::Report(Report { site, values: Vec::new() });
        let give_up = Stmt::Assign(self.state, Rvalue::Use(word(FINISHED)));
        out.push(Stmt::If(split, vec![Stmt::If(awake, vec![report], Block::new()), give_up], Block::new()));
        (self.may_idle, self.all_may_idle) = (true, true);
    }

    /// For each condition, whether it holds for any work-item. This includes a barrier.
    fn vote<const N: usize>(&mut self, conditions: [Operand; N], out: &mut Block) -> [Operand; N] {
        let kernel = &mut *self.kernel;
        let Ballot { slots, round } = *self.ballot.get_or_insert_with(|| {
            let ty = Type::array(Type::array(Type::scalar(Scalar::U32), 2), 3);
            let slots = kernel.new_memory("votes".into(), Space::Local, ty);
            Ballot { slots, round: kernel.new_var(Scalar::U32, Some("round".into()), true) }
        });
        let now = Operand::Var(round);
        let next = kernel.compute(out, Rvalue::Binary(Binary::AddExact, now, word(1)));
        let next = kernel.compute(out, Rvalue::Binary(Binary::Rem, next, word(3)));
        let column = kernel.compute(out, Rvalue::Query(Query::Axis(Axis::LocalId, 0)));
        let leads = kernel.compute(out, Rvalue::Binary(Binary::Eq, column, Operand::usize(0)));
        let clear = (0..2).map(|question| Stmt::Store(slot(slots, next, question), word(0)));
        out.push(Stmt::If(leads, clear.collect(), Block::new()));
        for (question, condition) in conditions.into_iter().enumerate() {
            out.push(Stmt::If(condition, vec![Stmt::Store(slot(slots, now, question), word(1))], Block::new()));
        }
        out.push(Stmt::Barrier(Meeting::Certain));
        let answers = std::array::from_fn(|question| {
            let votes = kernel.compute(out, Rvalue::Load(slot(slots, now, question)));
            kernel.compute(out, Rvalue::Binary(Binary::Eq, votes, word(1)))
        });
        out.push(Stmt::Assign(round, Rvalue::Use(next)));
        answers
    }
}
