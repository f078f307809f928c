//! Finds the loops that neighbouring items should go through together, turn by turn, and puts a barrier in each.
//!
//! [`lanes`](super::lanes) then makes the loop over items the inner one. On a CPU that becomes vector code, and on a GPU
//! the items share the loads that they have in common.

use super::lanes::is_skeleton;
use super::strides::{Stride, Strides};
use super::uniformity::Uniformity;
use crate::Scalar;
use crate::ir::{Binary, Block, Kernel, Label, Math, Meeting, Operand, Rvalue, Space, Stmt, Unary, for_each_stmt};
use crate::syntax::Unroll;

/// A longer loop keeps a GPU busy with arithmetic, which no items share.
const MAX_STATEMENTS_ON_GPU: usize = 24;

/// The kernel's body with those barriers, if it has any such loop.
pub fn mark(kernel: &mut Kernel, for_gpu: bool) -> Option<Block> {
    let uniformity = Uniformity::among(kernel, if kernel.grouped { 3 } else { 1 });
    let (mut body, strides) = (kernel.body.clone(), Strides::of(kernel));
    Marker { kernel, uniformity, strides, for_gpu }.block(&mut body, true).then_some(body)
}

struct Marker<'a> {
    kernel: &'a mut Kernel,
    uniformity: Uniformity,
    strides: Strides,
    for_gpu: bool,
}

impl Marker<'_> {
    fn block(&mut self, block: &mut Block, is_outermost: bool) -> bool {
        let mut found = false;
        for stmt in block {
            if stmt.has_barrier() {
                stmt.blocks_mut().for_each(|inner| found |= self.block(inner, false));
                continue;
            }
            let mut marked = stmt.clone();
            self.mark_loops(&mut marked);
            if marked.has_barrier() && self.is_collective(&marked) {
                (*stmt, found) = (marked, true);
            } else if is_outermost && !self.is_collective(stmt) {
                // Some items may have ended here.
                break;
            }
        }
        found
    }

    fn mark_loops(&mut self, stmt: &mut Stmt) {
        let is_collective = self.is_collective(stmt);
        match stmt {
            Stmt::If(condition, ..) if self.uniformity.varies(*condition) => {}
            Stmt::Labelled(exit, wrapped)
                if let [uneven @ Stmt::Loop(turn, _)] = &wrapped[..]
                    && !self.for_gpu
                    && !self.is_collective(uneven)
                    && is_only_arithmetic(self.kernel, turn) =>
            {
                let (exit, turn) = (*exit, turn.clone());
                if !is_skeleton(stmt) {
                    *stmt = until_all_have_left(self.kernel, exit, turn);
                }
            }
            Stmt::Loop(..) if !is_collective => {}
            Stmt::Loop(body, _) if self.gains(body) => body.insert(body.len() - 1, Stmt::Barrier(Meeting::Lockstep)),
            _ => stmt.blocks_mut().flatten().for_each(|inner| self.mark_loops(inner)),
        }
    }

    /// Whether all items would agree on the statement's skeleton.
    fn is_collective(&self, stmt: &Stmt) -> bool {
        let agrees = match stmt {
            Stmt::If(condition, ..) => {
                condition.variable().is_some_and(|var| self.kernel[var].is_pooled)
                    || !self.uniformity.varies(*condition)
            }
            other => !matches!(other, Stmt::Fault(_)),
        };
        !is_skeleton(stmt) || (agrees && stmt.blocks().flatten().all(|inner| self.is_collective(inner)))
    }

    /// Whether a loop is an innermost one in which neighbouring items use neighbouring memory.
    fn gains(&self, body: &Block) -> bool {
        let (mut statements, mut is_plain, mut shares, mut near, mut far) = (0, true, false, 0, 0);
        for_each_stmt(body, &mut |stmt| {
            statements += 1;
            is_plain &= !matches!(stmt, Stmt::Loop(..) | Stmt::Atomic(..) | Stmt::Report(_));
            let Some(address) = stmt.address() else { return };
            match (&self.kernel[address.memory].space, self.strides.at(address)) {
                (Space::Private, _) | (Space::Global { .. }, Stride::Large) => is_plain = false,
                (space, Stride::Zero) => shares |= matches!(space, Space::Global { writable: false, .. }),
                (_, Stride::Small) => near += 1,
                (_, Stride::Large) => far += 1,
            }
        });
        let suits_device = !self.for_gpu || (shares && statements <= MAX_STATEMENTS_ON_GPU);
        statements > 0 && is_plain && far <= near && suits_device
    }
}

/// Whether a turn can be vector code even for the items that no longer need it.
fn is_only_arithmetic(kernel: &Kernel, turn: &Block) -> bool {
    let is_plain = |stmt: &Stmt| match stmt {
        Stmt::Assign(_, Rvalue::Load(address)) => kernel.is_fixed_argument(address),
        Stmt::Assign(_, Rvalue::Math(op, _)) => matches!(op, Math::Abs | Math::Sqrt | Math::MulAdd),
        Stmt::Assign(var, Rvalue::Binary(op @ (Binary::Div | Binary::Rem), _, by)) => {
            by.integer() > Some(0) || (kernel[*var].ty.is_float() && *op == Binary::Div)
        }
        Stmt::Assign(_, Rvalue::Unary(op, _)) => !matches!(op, Unary::FromHalf | Unary::ToHalf),
        other => matches!(other, Stmt::Assign(..) | Stmt::If(..) | Stmt::Labelled(..) | Stmt::Break(_)),
    };
    turn.iter().all(|stmt| !stmt.any(&mut |stmt| !is_plain(stmt)))
}

/// A loop that items leave at different times, as one that all go through while any has a turn to take.
fn until_all_have_left(kernel: &mut Kernel, exit: Label, mut turn: Block) -> Stmt {
    let [stays, anyone] = ["stays", "anyone"].map(|name| kernel.new_var(Scalar::Bool, Some(name.into()), true));
    kernel.vars[anyone.0].is_pooled = true;
    let (end, set) = (kernel.new_label(), |var, value| Stmt::Assign(var, Rvalue::Use(value)));
    turn.insert(0, set(stays, Operand::FALSE));
    turn.push(set(stays, Operand::TRUE));
    let for_all = vec![
        set(anyone, Operand::FALSE),
        Stmt::If(Operand::Var(stays), vec![Stmt::Labelled(exit, turn)], Block::new()),
        Stmt::Assign(anyone, Rvalue::Binary(Binary::Or, Operand::Var(anyone), Operand::Var(stays))),
        Stmt::Barrier(Meeting::Lockstep),
        Stmt::If(Operand::Var(anyone), Block::new(), vec![Stmt::Break(end)]),
    ];
    Stmt::Labelled(end, vec![set(stays, Operand::TRUE), Stmt::Loop(for_all, Unroll::Auto)])
}
