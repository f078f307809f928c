//! Finds out whether the skeleton would stop a work-item between two atomic operations that have no barrier between
//! them.
//!
//! Each statement of the skeleton is a possible *stop*: a vote or a workaround may put a barrier there, and lanes take
//! turns there.

use super::skeleton::Skeleton;
use crate::analysis::uniformity::Control;
use crate::analysis::waiting::has_atomic;
use crate::ir::{Jump, Label, Stmt, StmtId};
use std::collections::HashMap;

/// What a work-item may have met since its last barrier.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Met {
    #[default]
    NoAtomic,
    Atomic,
    AtomicThenStop,
}

impl Met {
    fn then_stop(self) -> Self {
        if self == Self::NoAtomic { self } else { Self::AtomicThenStop }
    }
}

pub fn come_between_atomics(skeleton: &Skeleton, body: &[Stmt]) -> bool {
    let mut walk =
        Walk { skeleton, labels: Vec::new(), at_labels: HashMap::new(), at_back_edges: HashMap::new(), found: false };
    loop {
        let before = walk.at_back_edges.clone();
        walk.block(body, Control::default(), Met::NoAtomic);
        if walk.found || walk.at_back_edges == before {
            return walk.found;
        }
    }
}

struct Walk<'a> {
    skeleton: &'a Skeleton,
    /// The skeleton's labels around the statement at hand.
    labels: Vec<Label>,
    at_labels: HashMap<Label, Met>,
    /// For each of the skeleton's loops.
    at_back_edges: HashMap<StmtId, Met>,
    found: bool,
}

impl Walk<'_> {
    fn block(&mut self, block: &[Stmt], mut control: Control, mut met: Met) -> Met {
        for stmt in block {
            met = if self.skeleton.includes(stmt, control, &self.labels) {
                self.in_skeleton(stmt, control, met.then_stop()).then_stop()
            } else {
                self.in_segment(stmt, met)
            };
            control = self.skeleton.uniformity.after(stmt, control);
        }
        met
    }

    fn in_segment(&mut self, stmt: &Stmt, mut met: Met) -> Met {
        if has_atomic(stmt) {
            self.found |= met == Met::AtomicThenStop;
            met = Met::Atomic;
        }
        for jump in stmt.exits() {
            if let Jump::Break(label) = jump {
                self.arrive(label, met);
            }
        }
        met
    }

    fn in_skeleton(&mut self, stmt: &Stmt, control: Control, met: Met) -> Met {
        let inside = self.skeleton.uniformity.inside(stmt, control);
        match stmt {
            Stmt::Barrier(_) => Met::NoAtomic,
            Stmt::If(_, then, otherwise) => self.block(then, inside, met).max(self.block(otherwise, inside, met)),
            Stmt::Labelled(label, body) => {
                self.labels.push(*label);
                let at_end = self.block(body, inside, met);
                self.labels.pop();
                at_end.max(self.at_labels.remove(label).unwrap_or_default())
            }
            // No path goes straight on from these two.
            Stmt::Loop(body, _) => {
                let key = std::ptr::from_ref(stmt);
                let at_head = met.max(self.at_back_edges.get(&key).copied().unwrap_or_default());
                let at_end = self.block(body, inside, at_head).then_stop();
                self.at_back_edges.insert(key, at_end);
                Met::NoAtomic
            }
            Stmt::Break(label) => {
                self.arrive(*label, met);
                Met::NoAtomic
            }
            _ => met,
        }
    }

    fn arrive(&mut self, label: Label, met: Met) {
        let at_label = self.at_labels.entry(label).or_default();
        *at_label = met.max(*at_label);
    }
}
