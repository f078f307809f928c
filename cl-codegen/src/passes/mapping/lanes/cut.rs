//! Cuts a body into the segments that each lane must run, and the rest, which runs once.

use super::is_skeleton;
use crate::analysis::waiting::{has_atomic, may_wait};
use crate::ir::{Barrier, Block, Label, Operand, Stmt, Symbols, Var, redirect_exits};
use std::collections::{HashMap, HashSet};

pub struct Cut {
    /// The label around each segment, and whether the segment is in a loop that was put in lockstep for speed.
    pub segments: HashMap<Label, bool>,
    /// The variables of which each lane needs its own.
    pub per_lane: HashSet<Var>,
    may_wait: bool,
}

impl Cut {
    /// Gathers each segment under a label of its own, and removes the barriers. `ids` give the lane's position.
    pub fn apply(symbols: &mut Symbols, body: &mut Block, ids: [Var; 3]) -> Self {
        enclose_last_exits(symbols, body);
        let mut cut = Self { segments: HashMap::new(), per_lane: ids.into(), may_wait: may_wait(symbols, body) };
        while cut.find_per_lane(symbols, body) {}
        cut.block(symbols, body, false);
        cut
    }

    /// Whether a statement touches only what all lanes share and none changes, so that it can run once for all.
    fn is_uniform(&self, symbols: &Symbols, stmt: &Stmt) -> bool {
        stmt.with_nested().all(|stmt| {
            let effects = stmt.effects();
            !effects.reports
                && !effects.communicates
                && effects.stores.is_none()
                && effects.loads.is_none_or(|memory| symbols[memory].space.is_read_only())
                && effects.assigns.is_none_or(|var| !self.per_lane.contains(&var))
                && !stmt.reads_any(|var| self.per_lane.contains(&var))
        })
    }

    /// Returns whether it found any.
    fn find_per_lane(&mut self, symbols: &Symbols, block: &[Stmt]) -> bool {
        let before = self.per_lane.len();
        let mut may_hold_lock = false;
        for stmt in block {
            if is_skeleton(stmt) {
                for inner in stmt.blocks() {
                    self.find_per_lane(symbols, inner);
                }
                may_hold_lock = false;
                continue;
            }
            let assigned = || stmt.with_nested().filter_map(Stmt::target);
            // A change to a variable that all lanes share can end the segment, and the next lane would wait for ever.
            let would_interrupt = may_hold_lock && assigned().any(|var| symbols[var].mutable);
            if would_interrupt || !self.is_uniform(symbols, stmt) {
                self.per_lane.extend(assigned().filter(|var| !symbols[*var].shared_by_lanes));
            }
            may_hold_lock |= self.may_wait && has_atomic(stmt);
        }
        self.per_lane.len() > before
    }

    fn block(&mut self, symbols: &mut Symbols, block: &mut Block, in_lockstep: bool) {
        let in_lockstep = in_lockstep || block.contains(&Stmt::Barrier(Barrier::Lockstep));
        let mut open = OpenSegment::default();
        for mut stmt in std::mem::take(block) {
            // A branch inside the loop over lanes would keep it from being plain vector code.
            let is_uniform_branch =
                matches!(stmt, Stmt::If(Operand::Var(condition), ..) if !self.per_lane.contains(&condition));
            if is_skeleton(&stmt) || (in_lockstep && is_uniform_branch && !self.is_uniform(symbols, &stmt)) {
                self.close(symbols, &mut open, in_lockstep, block);
                for inner in stmt.blocks_mut() {
                    self.block(symbols, inner, in_lockstep);
                }
                if !matches!(stmt, Stmt::Barrier(_)) {
                    block.push(stmt);
                }
            } else if self.is_uniform(symbols, &stmt) {
                // It goes ahead of the open segment, unless that needs the values from before it.
                if stmt.with_nested().filter_map(Stmt::target).any(|var| open.reads.contains(&var)) {
                    self.close(symbols, &mut open, in_lockstep, block);
                }
                block.push(stmt);
            } else {
                open.push(stmt);
            }
        }
        self.close(symbols, &mut open, in_lockstep, block);
    }

    fn close(&mut self, symbols: &mut Symbols, open: &mut OpenSegment, in_lockstep: bool, out: &mut Block) {
        let OpenSegment { stmts, .. } = std::mem::take(open);
        if !stmts.is_empty() {
            let label = symbols.new_label();
            self.segments.insert(label, in_lockstep);
            out.push(Stmt::Labelled(label, stmts));
        }
    }
}

#[derive(Default)]
struct OpenSegment {
    stmts: Block,
    reads: HashSet<Var>,
}

impl OpenSegment {
    fn push(&mut self, stmt: Stmt) {
        for inner in stmt.with_nested() {
            inner.reads(|var| {
                self.reads.insert(var);
            });
        }
        self.stmts.push(stmt);
    }
}

/// After the last barrier an item may end early, which must end its lane alone.
fn enclose_last_exits(symbols: &mut Symbols, body: &mut Block) {
    let tail = body.iter().rposition(Stmt::has_barrier).map_or(0, |last| last + 1);
    let Some(first) = body[tail..].iter().position(is_skeleton) else { return };
    let end = symbols.new_label();
    let mut rest = body.split_off(tail + first);
    redirect_exits(&mut rest, end, |label| (label == Label::EXIT).then(Block::new));
    body.push(Stmt::Labelled(end, rest));
}
