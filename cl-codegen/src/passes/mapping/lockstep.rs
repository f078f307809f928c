//! Finds the loops that neighbouring items should go through together, iteration by iteration, and marks each with a
//! barrier.
//!
//! [`lanes`](super::lanes) then makes the loop over items the inner one. On a CPU that becomes vector code, and on a GPU
//! the items share the loads that they have in common.
//!
//! ```text
//! loop {                                  loop {
//!     if !(k < n) { break 'a; }               if !(k < n) { break 'a; }
//!     sum = sum + x[i + k];         =>        sum = sum + x[i + k];
//!                                             lockstep();
//!     k = exact(k + 1);                       k = exact(k + 1);
//! }                                       }
//! ```
//!
//! Every item must come to a mark, so the control flow around it must be uniform, and none may have returned before it.

use super::lanes::is_skeleton;
use crate::Scalar;
use crate::analysis::strides::{Stride, Strides};
use crate::analysis::uniformity::Uniformity;
use crate::analysis::uses::Uses;
use crate::analysis::waiting;
use crate::ir::{Barrier, Binary, Block, Kernel, Label, LoopHint, Operand, Rvalue, Space, Stmt, Summary, Symbols};
use crate::ir::{Unary, statements};

/// A longer loop keeps a GPU busy with arithmetic, which no items share.
const MAX_STATEMENTS_FOR_SHARED_LOAD: usize = 24;
/// Each further shared load pays for this many more.
const STATEMENTS_FOR_FURTHER_LOAD: usize = 4;

/// What the items gain by going through a loop together.
#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    Vectors,
    SharedLoads,
}

/// The kernel's body with those marks, if it has any such loop.
pub fn mark(kernel: &mut Kernel, goal: Goal) -> Option<Block> {
    let uniformity = Uniformity::among(kernel, if kernel.grouped { 3 } else { 1 });
    let strides = Strides::along(kernel, 0);
    let mut body = kernel.body.clone();
    let markable = markable_len(&kernel.symbols, &body);
    let mut marker = Marker { symbols: &mut kernel.symbols, uniformity, strides, goal };
    marker.block(&mut body[..markable], true).then_some(body)
}

/// How many of the body's first statements may have marks.
///
/// Every item runs up to a mark before any runs on, so no mark may follow an atomic operation if items [wait](waiting)
/// for each other.
fn markable_len(symbols: &Symbols, body: &[Stmt]) -> usize {
    match body.iter().position(waiting::has_atomic) {
        Some(first) if waiting::may_wait(symbols, body) => first,
        _ => body.len(),
    }
}

struct Marker<'a> {
    symbols: &'a mut Symbols,
    uniformity: Uniformity,
    strides: Strides,
    goal: Goal,
}

impl Marker<'_> {
    /// Returns whether it marked any loop.
    fn block(&mut self, block: &mut [Stmt], is_outermost: bool) -> bool {
        let mut found = false;
        for stmt in block {
            // All items run what holds a barrier already.
            if stmt.has_barrier() {
                for inner in stmt.blocks_mut() {
                    found |= self.block(inner, false);
                }
                continue;
            }
            let mut marked = stmt.clone();
            self.mark_loops(&mut marked);
            if marked.has_barrier() && self.items_agree(&marked) {
                *stmt = marked;
                found = true;
            } else if is_outermost && !self.items_agree(stmt) {
                // Some items may have ended here.
                break;
            }
        }
        found
    }

    fn mark_loops(&mut self, stmt: &mut Stmt) {
        if let Some((exit, body)) = self.uneven_arithmetic_loop(stmt) {
            if !is_skeleton(stmt) {
                *stmt = until_all_have_left(self.symbols, exit, body.to_vec());
            }
            return;
        }
        let items_agree = self.items_agree(stmt);
        match stmt {
            Stmt::If(condition, ..) if self.uniformity.varies(*condition) => {}
            Stmt::Loop(..) if !items_agree => {}
            // A loop that must stay rolled has been unrolled already, as one of batches has, or is short.
            Stmt::Loop(_, LoopHint::UnrollBy(1)) if self.goal == Goal::SharedLoads => {}
            // The counter's step stays last.
            Stmt::Loop(body, _) if self.gains(body) => body.insert(body.len() - 1, Stmt::Barrier(Barrier::Lockstep)),
            _ => {
                for inner in stmt.blocks_mut().flatten() {
                    self.mark_loops(inner);
                }
            }
        }
    }

    /// The exit and the body of a loop that items leave at different times, if it can be vector code all the same.
    fn uneven_arithmetic_loop<'s>(&self, stmt: &'s Stmt) -> Option<(Label, &'s [Stmt])> {
        let Stmt::Labelled(exit, inner) = stmt else { return None };
        let [only @ Stmt::Loop(body, _)] = &inner[..] else { return None };
        let suits = self.goal == Goal::Vectors && !self.items_agree(only) && is_only_arithmetic(self.symbols, body);
        suits.then_some((*exit, body))
    }

    /// Whether all items would take the same way through the statement's skeleton.
    fn items_agree(&self, stmt: &Stmt) -> bool {
        if !is_skeleton(stmt) {
            return true;
        }
        let agree_here = match *stmt {
            Stmt::If(Operand::Var(condition), ..) if self.symbols[condition].shared_by_lanes => true,
            Stmt::If(condition, ..) => !self.uniformity.varies(condition),
            Stmt::Fault(_) => false,
            _ => true,
        };
        agree_here && stmt.blocks().flatten().all(|inner| self.items_agree(inner))
    }

    /// Whether a loop is an innermost one in which neighbouring items use neighbouring memory.
    fn gains(&self, body: &[Stmt]) -> bool {
        let summary = Summary::of(body);
        if body.is_empty() || !summary.only_computes() {
            return false;
        }
        let in_loop = Uses::of(body);
        let mut shared_loads = 0usize;
        let mut near_accesses = 0;
        let mut far_accesses = 0;
        for address in statements(body).filter_map(Stmt::address) {
            let is_invariant = address.indices().all(|index| index.variable().is_none_or(|var| !in_loop.assigns(var)));
            match (self.symbols.space_of(address), self.strides.at(address)) {
                // The driver loads it once, before the loop.
                (space, _) if self.goal == Goal::SharedLoads && is_invariant && space.is_read_only() => {}
                (Space::Private, _) | (Space::Global { .. }, Stride::Large) => return false,
                (space, Stride::Zero) => shared_loads += usize::from(space.is_global() && space.is_read_only()),
                (_, Stride::Small) => near_accesses += 1,
                (_, Stride::Large) => far_accesses += 1,
            }
        }
        let meets_goal = match self.goal {
            Goal::Vectors => true,
            Goal::SharedLoads => shared_loads.checked_sub(1).is_some_and(|further| {
                summary.statements <= MAX_STATEMENTS_FOR_SHARED_LOAD + further * STATEMENTS_FOR_FURTHER_LOAD
            }),
        };
        meets_goal && far_accesses <= near_accesses
    }
}

/// Whether an iteration can be vector code even for the items that no longer need it.
fn is_only_arithmetic(symbols: &Symbols, body: &[Stmt]) -> bool {
    let has_vector_instruction = |value: &Rvalue| match *value {
        Rvalue::Math(op, _) => op.is_instruction(),
        Rvalue::Binary(Binary::Rem, a, _) => !symbols.type_of(a).is_float(),
        Rvalue::Unary(op, _) => !matches!(op, Unary::FromHalf | Unary::ToHalf),
        _ => true,
    };
    let suits = |stmt: &Stmt| match stmt {
        Stmt::Assign(_, value) => value.unguarded(symbols).is_some() && has_vector_instruction(value),
        _ => true,
    };
    let summary = Summary::of(body);
    summary.only_computes() && summary.stores == 0 && statements(body).all(suits)
}

/// A loop that items leave at different times, as one that all go through while any has an iteration to run.
fn until_all_have_left(symbols: &mut Symbols, exit: Label, mut body: Block) -> Stmt {
    let stays = symbols.new_mutable(Scalar::Bool, "stays");
    let anyone_stays = symbols.new_mutable(Scalar::Bool, "anyone");
    symbols[anyone_stays].shared_by_lanes = true;
    let end = symbols.new_label();

    body.insert(0, Stmt::copy(stays, Operand::FALSE));
    body.push(Stmt::copy(stays, Operand::TRUE));
    let for_all = vec![
        Stmt::copy(anyone_stays, Operand::FALSE),
        Stmt::when(stays.into(), vec![Stmt::Labelled(exit, body)]),
        Stmt::Assign(anyone_stays, Rvalue::Binary(Binary::Or, anyone_stays.into(), stays.into())),
        Stmt::Barrier(Barrier::Lockstep),
        Stmt::If(anyone_stays.into(), Block::new(), vec![Stmt::Break(end)]),
    ];
    Stmt::Labelled(end, vec![Stmt::copy(stays, Operand::TRUE), Stmt::Loop(for_all, LoopHint::None)])
}
