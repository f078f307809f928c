//! Runs several items in one work-item, each in a *lane*.
//!
//! Barriers cut the code into *runs*, and each run becomes a loop over the lanes. The control flow around the runs, the
//! *skeleton*, happens once, so all lanes must agree on it. A value that is the same in all lanes is computed once too.

mod exposure;
mod storage;

use crate::Scalar;
use crate::ir::{
    Address, Axis, Binary, Block, Kernel, Label, Meeting, Operand, Query, Renamer, Rvalue, Stmt, Unary, Var,
};
use crate::ir::{for_each_stmt, for_each_stmt_mut};
use crate::syntax::Unroll;
use std::collections::{HashMap, HashSet};
use storage::Storage;

const MIN_VECTOR_LANES: usize = 16;

/// The label around each run, and whether the run is in a loop that was put in lockstep for speed.
type Runs = HashMap<Label, bool>;

pub struct Lanes {
    /// For each dimension, a variable that stands for the lane's position. The body reads it and does not assign it.
    pub ids: [Var; 3],
    pub extent: [usize; 3],
    /// How many lanes along dimension 0 are in use.
    pub count: Operand,
    pub unroll: Unroll,
}

impl Lanes {
    pub fn new(kernel: &mut Kernel, extent: [usize; 3]) -> Self {
        let ids = ["x", "y", "z"].map(|axis| kernel.new_var(Scalar::USIZE, Some(format!("lane_{axis}")), true));
        Self { ids, extent, count: Operand::usize(extent[0]), unroll: Unroll::Auto }
    }

    pub fn id(&self, dimension: usize) -> Operand {
        if self.extent[dimension] == 1 { Operand::usize(0) } else { Operand::Var(self.ids[dimension]) }
    }

    /// The body for all lanes, without barriers. Before its last barrier, all lanes must take any jump that leaves a
    /// run, and none may fault.
    pub fn run(&self, kernel: &mut Kernel, mut body: Block) -> Block {
        enclose_exits(kernel, &mut body);
        let mut own: HashSet<Var> = self.ids.into();
        while find_own(kernel, &body, &mut own) {}
        let mut cutter = Cutter { kernel, own, runs: HashMap::new() };
        let mut body = cutter.block(body, false);
        let Cutter { own, runs, .. } = cutter;
        let storage = Storage::plan(kernel, self, &body, &own, &runs);
        self.fill_in(kernel, &mut body, &storage, &own, &runs);
        body
    }

    fn fill_in(&self, kernel: &mut Kernel, block: &mut Block, storage: &Storage, own: &HashSet<Var>, runs: &Runs) {
        for mut stmt in std::mem::take(block) {
            match stmt {
                Stmt::Labelled(label, run) if let Some(&in_lockstep) = runs.get(&label) => {
                    let mut turn = Block::new();
                    let slot = self.slot(kernel, &mut turn);
                    storage.connect(run, slot, &mut turn);
                    let mut loops =
                        (0..3).fold(turn, |turn, dimension| self.repeat(kernel, dimension, turn, in_lockstep));
                    Renamer::default().apply(kernel, &mut loops, |var| own.contains(&var));
                    block.append(&mut loops);
                    continue;
                }
                Stmt::If(ref mut condition, ..) => *condition = storage.in_first_lane(kernel, *condition, block),
                _ => {}
            }
            stmt.blocks_mut().for_each(|inner| self.fill_in(kernel, inner, storage, own, runs));
            block.push(stmt);
        }
    }

    /// The lane's place in an array of all.
    fn slot(&self, kernel: &mut Kernel, out: &mut Block) -> Operand {
        (0..2).rev().fold(self.id(2), |outer, dimension| {
            let start =
                kernel.compute(out, Rvalue::Binary(Binary::MulExact, outer, Operand::usize(self.extent[dimension])));
            kernel.compute(out, Rvalue::Binary(Binary::AddExact, start, self.id(dimension)))
        })
    }

    fn repeat(&self, kernel: &mut Kernel, dimension: usize, mut body: Block, in_lockstep: bool) -> Block {
        let Operand::Var(counter) = self.id(dimension) else { return body };
        let end = if dimension == 0 { self.count } else { Operand::usize(self.extent[dimension]) };
        let is_vector = in_lockstep && dimension == 0 && self.extent[0] >= MIN_VECTOR_LANES;
        let unroll = if is_vector { Unroll::InVectors } else { self.unroll };
        let (exit, mut turn) = (kernel.new_label(), Block::new());
        let inside = kernel.compute(&mut turn, Rvalue::Binary(Binary::Lt, Operand::Var(counter), end));
        let finished = kernel.compute(&mut turn, Rvalue::Unary(Unary::Not, inside));
        turn.push(Stmt::If(finished, vec![Stmt::Break(exit)], Block::new()));
        turn.append(&mut body);
        turn.push(Stmt::Assign(counter, Rvalue::Binary(Binary::AddExact, Operand::Var(counter), Operand::usize(1))));
        vec![
            Stmt::Assign(counter, Rvalue::Use(Operand::usize(0))),
            Stmt::Labelled(exit, vec![Stmt::Loop(turn, unroll)]),
        ]
    }
}

/// Whether a statement holds a barrier, or a way out of itself.
pub fn is_skeleton(stmt: &Stmt) -> bool {
    let mut labels = Vec::new();
    stmt.any(&mut |stmt| {
        match stmt {
            Stmt::Labelled(label, _) => labels.push(*label),
            Stmt::Break(label) => return !labels.contains(label),
            _ => {}
        }
        matches!(stmt, Stmt::Barrier(_) | Stmt::Fault(_))
    })
}

/// Gives each query about the launch to `answer`, which may compute something else in its place. Reports get the ids
/// of their item, which is no longer the work-item.
pub fn answer_queries(
    kernel: &mut Kernel,
    block: &mut Block,
    answer: &impl Fn(&mut Kernel, Axis, u8, &mut Block) -> Option<Operand>,
) {
    for mut stmt in std::mem::take(block) {
        stmt.blocks_mut().for_each(|inner| answer_queries(kernel, inner, answer));
        match &mut stmt {
            Stmt::Assign(_, value) => {
                if let Rvalue::Query(Query::Axis(axis, dimension)) = *value
                    && let Some(answered) = answer(kernel, axis, dimension, block)
                {
                    *value = Rvalue::Use(answered);
                }
            }
            Stmt::Fault(report) | Stmt::Report(report) => {
                let item = [0, 1, 2].map(|dimension| {
                    answer(kernel, Axis::GlobalId, dimension, block)
                        .unwrap_or_else(|| kernel.query(block, Axis::GlobalId, dimension))
                });
                report.values.splice(..0, item);
                kernel.reports_name_items = true;
            }
            _ => {}
        }
        block.push(stmt);
    }
}

/// After the last barrier an item may end early, which must end its lane alone.
fn enclose_exits(kernel: &mut Kernel, body: &mut Block) {
    let tail = body.iter().rposition(Stmt::has_barrier).map_or(0, |last| last + 1);
    let Some(first) = body[tail..].iter().position(is_skeleton) else { return };
    let (end, mut rest) = (kernel.new_label(), body.split_off(tail + first));
    jump_to(end, &mut rest);
    body.push(Stmt::Labelled(end, rest));
}

fn jump_to(end: Label, block: &mut Block) {
    for mut stmt in std::mem::take(block) {
        stmt.blocks_mut().for_each(|inner| jump_to(end, inner));
        match stmt {
            Stmt::Fault(report) => block.extend([Stmt::Report(report), Stmt::Break(end)]),
            Stmt::Break(Label::EXIT) => block.push(Stmt::Break(end)),
            other => block.push(other),
        }
    }
}

/// Whether a statement has no effect but on variables that all lanes share.
fn is_common(kernel: &Kernel, stmt: &Stmt, own: &HashSet<Var>) -> bool {
    let is_changeable = |address: &Address| !kernel[address.memory].space.is_read_only();
    !stmt.any(&mut |stmt| {
        let mut is_own = matches!(stmt, Stmt::Report(_)) || stmt.address().is_some_and(is_changeable);
        stmt.reads(|var| is_own |= own.contains(&var));
        is_own || stmt.target().is_some_and(|var| own.contains(&var))
    })
}

/// Adds variables of which each lane needs its own. Returns whether it found any.
fn find_own(kernel: &Kernel, block: &[Stmt], own: &mut HashSet<Var>) -> bool {
    let before = own.len();
    for stmt in block {
        if is_skeleton(stmt) {
            stmt.blocks().for_each(|inner| _ = find_own(kernel, inner, own));
        } else if !is_common(kernel, stmt, own) {
            for_each_stmt(std::slice::from_ref(stmt), &mut |stmt| {
                own.extend(stmt.target().filter(|var| !kernel[*var].is_pooled))
            });
        }
    }
    own.len() > before
}

/// Gathers each run under a label of its own.
struct Cutter<'a> {
    kernel: &'a mut Kernel,
    own: HashSet<Var>,
    runs: Runs,
}

impl Cutter<'_> {
    fn block(&mut self, block: Block, in_lockstep: bool) -> Block {
        let in_lockstep = in_lockstep || block.contains(&Stmt::Barrier(Meeting::Lockstep));
        let (mut out, mut run, mut read) = (Block::new(), Block::new(), HashSet::new());
        for mut stmt in block {
            let is_skeleton = is_skeleton(&stmt);
            if !is_skeleton && !is_common(self.kernel, &stmt, &self.own) {
                for_each_stmt(std::slice::from_ref(&stmt), &mut |stmt| stmt.reads(|var| _ = read.insert(var)));
                run.push(stmt);
                continue;
            }
            // Common work goes ahead of the open run, unless that needs the values from before it.
            if is_skeleton || stmt.any(&mut |stmt| stmt.target().is_some_and(|var| read.contains(&var))) {
                self.close(&mut run, in_lockstep, &mut out);
                read.clear();
            }
            if is_skeleton {
                stmt.blocks_mut().for_each(|inner| *inner = self.block(std::mem::take(inner), in_lockstep));
            }
            if !matches!(stmt, Stmt::Barrier(_)) {
                out.push(stmt);
            }
        }
        self.close(&mut run, in_lockstep, &mut out);
        out
    }

    fn close(&mut self, run: &mut Block, in_lockstep: bool, out: &mut Block) {
        if !run.is_empty() {
            let label = self.kernel.new_label();
            self.runs.insert(label, in_lockstep);
            out.push(Stmt::Labelled(label, std::mem::take(run)));
        }
    }
}

/// A CPU gains nothing from copies of a loop over lanes.
pub fn keep_skeleton_rolled(body: &mut Block) {
    for_each_stmt_mut(body, &mut |stmt| {
        if let Stmt::Loop(turn, unroll) = stmt
            && turn.iter().any(Stmt::has_barrier)
        {
            *unroll = Unroll::Auto;
        }
    });
}
