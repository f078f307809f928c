//! Puts each segment under a guard, and turns the ways out of it into changes of the work-item's state.

use super::skeleton::Skeleton;
use super::vote::{Votes, word};
use crate::Scalar;
use crate::analysis::uniformity::Control;
use crate::ir::{Barrier, Block, Jump, Label, LoopHint, Operand, Report, Rvalue, Stmt, Symbols, Var};
use crate::ir::{redirect_exits, statements};

#[derive(Clone, Copy)]
enum State {
    Awake,
    /// Until the skeleton comes to the end of this label.
    Asleep(Label),
    Finished,
}

impl State {
    fn after_break_to(label: Label) -> Self {
        if label == Label::EXIT { Self::Finished } else { Self::Asleep(label) }
    }

    fn operand(self) -> Operand {
        match self {
            Self::Awake => word(0),
            Self::Asleep(label) => word(label.0),
            Self::Finished => word(u32::MAX),
        }
    }
}

pub fn run(symbols: &mut Symbols, skeleton: &Skeleton, body: &mut Block) {
    let state = symbols.new_mutable(Scalar::U32, "state");
    let mut guard =
        Guard { symbols, skeleton, state, votes: None, labels: Vec::new(), some_may_idle: false, all_may_idle: false };
    let guarded = guard.block(std::mem::take(body), Control::default(), true);
    body.push(guard.set_state(State::Awake));
    body.extend(guard.votes.map(Votes::prologue).unwrap_or_default());
    body.extend(guarded);
}

struct Guard<'a> {
    symbols: &'a mut Symbols,
    skeleton: &'a Skeleton,
    /// Holds a [`State`].
    state: Var,
    votes: Option<Votes>,
    /// The skeleton's labels around the statement at hand.
    labels: Vec<Label>,
    /// Whether some work-items may be finished or asleep here.
    some_may_idle: bool,
    /// Whether all of them may be. The skeleton's values then mean nothing, so it must not load or loop on them.
    all_may_idle: bool,
}

impl Guard<'_> {
    fn block(&mut self, block: Block, mut control: Control, ends_kernel: bool) -> Block {
        let mut out = Block::new();
        let mut segment = Block::new();
        for stmt in block {
            let control_after = self.skeleton.uniformity.after(&stmt, control);
            if self.skeleton.includes(&stmt, control, &self.labels) {
                self.push_segment(std::mem::take(&mut segment), false, &mut out);
                self.push_skeleton(stmt, control, &mut out);
            } else {
                segment.push(stmt);
            }
            control = control_after;
        }
        self.push_segment(segment, ends_kernel, &mut out);
        out
    }

    fn push_segment(&mut self, mut segment: Block, ends_kernel: bool, out: &mut Block) {
        if segment.is_empty() {
            return;
        }
        let needs_guard = self.some_may_idle;
        // Behind the last barrier, a work-item can really return.
        if !ends_kernel && let Some(first_exit) = segment.iter().position(|stmt| stmt.exits().next().is_some()) {
            let end = self.symbols.new_label();
            let mut rest = segment.split_off(first_exit);
            redirect_exits(&mut rest, end, |label| {
                let leaves_segment = label == Label::EXIT || self.labels.contains(&label);
                leaves_segment.then(|| vec![self.set_state(State::after_break_to(label))])
            });
            segment.push(Stmt::Labelled(end, rest));
            self.some_may_idle = true;
            self.all_may_idle = true;
        }
        if needs_guard {
            let is_awake = self.is_in_state(State::Awake, out);
            out.push(Stmt::when(is_awake, segment));
        } else {
            out.append(&mut segment);
        }
    }

    fn push_skeleton(&mut self, stmt: Stmt, control: Control, out: &mut Block) {
        let inside = self.skeleton.uniformity.inside(&stmt, control);
        match stmt {
            Stmt::Barrier(Barrier::Group(site) | Barrier::ExceptCopies(site, _)) if control.is_divergent => {
                self.push_checked_barrier(site, State::Finished, out);
            }
            Stmt::Barrier(Barrier::Collective(site) | Barrier::Shuffle(site) | Barrier::Warp(site))
                if self.some_may_idle =>
            {
                self.push_checked_barrier(site, State::Awake, out);
            }
            Stmt::If(condition, then, otherwise) => {
                let before = self.all_may_idle;
                let then = self.block(then, inside, false);
                let after_then = std::mem::replace(&mut self.all_may_idle, before);
                let otherwise = self.block(otherwise, inside, false);
                self.all_may_idle |= after_then;
                out.push(Stmt::If(condition, then, otherwise));
            }
            Stmt::Labelled(label, body) => self.push_labelled(label, body, inside, out),
            Stmt::Loop(body, hint) => self.push_loop(body, hint, inside, out),
            Stmt::Assign(var, value) => self.push_assignment(var, value, out),
            other => out.push(other),
        }
    }

    /// At the end of the label, those who jumped there wake up.
    fn push_labelled(&mut self, label: Label, body: Block, inside: Control, out: &mut Block) {
        self.labels.push(label);
        let body = self.block(body, inside, false);
        self.labels.pop();
        // A vote inside says nothing of the paths that jumped past it.
        self.all_may_idle = self.some_may_idle;
        let falls_asleep = self.set_state(State::Asleep(label));
        let has_sleepers = statements(&body).any(|stmt| *stmt == falls_asleep);
        out.push(Stmt::Labelled(label, body));
        if has_sleepers {
            let wakes_here = self.is_in_state(State::Asleep(label), out);
            out.push(Stmt::when(wakes_here, vec![self.set_state(State::Awake)]));
        }
    }

    /// A loop must end once nobody is awake, since the way out that they took is no longer a jump.
    fn push_loop(&mut self, body: Block, hint: LoopHint, inside: Control, out: &mut Block) {
        let finishes = |jump| matches!(jump, Jump::Fault | Jump::Break(Label::EXIT));
        let may_finish = body.iter().flat_map(Stmt::exits).any(finishes);
        let end = self.symbols.new_label();
        let mut guarded = Block::new();
        if inside.is_divergent || may_finish {
            self.some_may_idle = true;
            self.break_if_none_awake(if inside.is_divergent { end } else { Label::EXIT }, &mut guarded);
        } else if self.all_may_idle {
            self.break_if_none_awake(Label::EXIT, out);
        }
        guarded.extend(self.block(body, inside, false));
        out.push(Stmt::Labelled(end, vec![Stmt::Loop(guarded, hint)]));
        self.all_may_idle = self.some_may_idle;
    }

    /// A uniform value is right if any work-item has passed the checks before it.
    fn push_assignment(&mut self, var: Var, mut value: Rvalue, out: &mut Block) {
        if self.all_may_idle {
            match value.unguarded(self.symbols) {
                Some(unguarded) => value = unguarded,
                None => self.break_if_none_awake(Label::EXIT, out),
            }
        }
        out.push(Stmt::Assign(var, value));
    }

    /// A barrier that faults if some work-items are awake, and some neither that nor `excused`.
    fn push_checked_barrier(&mut self, site: usize, excused: State, out: &mut Block) {
        let is_awake = self.is_in_state(State::Awake, out);
        let is_excused = self.is_in_state(excused, out);
        let votes = self.votes();
        let mut builder = self.symbols.append_to(out);
        let is_accounted_for = builder.or(is_awake, is_excused);
        let is_missing = builder.not(is_accounted_for);
        let [any_awake, any_missing] = votes.any(&mut builder, [is_awake, is_missing]);
        let is_split = builder.and(any_awake, any_missing);
        let report = Stmt::when(is_awake, vec![Stmt::Report(Report { site, values: Vec::new() })]);
        out.push(Stmt::when(is_split, vec![report, self.set_state(State::Finished)]));
        self.some_may_idle = true;
        self.all_may_idle = true;
    }

    fn break_if_none_awake(&mut self, label: Label, out: &mut Block) {
        let is_awake = self.is_in_state(State::Awake, out);
        let votes = self.votes();
        let mut builder = self.symbols.append_to(out);
        let [any_awake] = votes.any(&mut builder, [is_awake]);
        let none_awake = builder.not(any_awake);
        out.push(Stmt::break_if(none_awake, label));
        self.all_may_idle = false;
    }

    fn votes(&mut self) -> Votes {
        *self.votes.get_or_insert_with(|| Votes::new(self.symbols))
    }

    fn set_state(&self, state: State) -> Stmt {
        Stmt::copy(self.state, state.operand())
    }

    fn is_in_state(&mut self, state: State, out: &mut Block) -> Operand {
        self.symbols.append_to(out).equal(self.state.into(), state.operand())
    }
}
