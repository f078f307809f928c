//! Runs a whole group in one work-item, for a driver that would only loop over its work-items anyway.
//!
//! Our loops keep common values out of arrays and can go inside the kernel's own, so more of them become vector code.
//! The driver sees no barrier, which spares it the part of its compiler that is slowest and most often wrong.

use super::lanes::{self, Lanes};
use super::lockstep;
use crate::ir::{AtomicOp, Axis, Binary, Block, Kernel, Operand, Rvalue, Space, Stmt};

/// The kernel for groups of `size`, unless it would need more than `stack_bytes`. It must have been through
/// [`barriers`](super::barriers).
pub fn serialised(kernel: &Kernel, size: [usize; 3], stack_bytes: usize) -> Option<Kernel> {
    let items = size.into_iter().fold(1, usize::saturating_mul);
    let mut kernel = Kernel { group_size: Some([1; 3]), merged: Some(size), ..kernel.clone() };
    let mut body = lockstep::mark(&mut kernel, false).unwrap_or_else(|| kernel.body.clone());
    if !body.iter().any(Stmt::has_barrier) || kernel.private_bytes().saturating_mul(items) > stack_bytes {
        return None;
    }
    let (lanes, grouped) = (Lanes::new(&mut kernel, size), kernel.grouped);
    lanes::answer_queries(&mut kernel, &mut body, &|kernel, axis, dimension, out| {
        let (lane, extent) = (lanes.id(dimension.into()), Operand::usize(size[usize::from(dimension)]));
        let (groups, lane) = match axis {
            Axis::LocalId => return Some(lane),
            Axis::LocalSize => return Some(extent),
            Axis::GlobalId => (Axis::GroupId, lane),
            Axis::GlobalSize if grouped => (Axis::GroupCount, Operand::usize(0)),
            _ => return None,
        };
        let groups = kernel.query(out, groups, dimension);
        let start = kernel.compute(out, Rvalue::Binary(Binary::MulExact, groups, extent));
        Some(kernel.compute(out, Rvalue::Binary(Binary::AddExact, start, lane)))
    });
    drop_local_atomics(&mut kernel, &mut body);
    lanes::keep_skeleton_rolled(&mut body);
    kernel.body = lanes.run(&mut kernel, body);
    (kernel.private_bytes() <= stack_bytes).then_some(kernel)
}

/// No other thread sees local memory, so plain loads and stores will do.
fn drop_local_atomics(kernel: &mut Kernel, block: &mut Block) {
    for mut stmt in std::mem::take(block) {
        stmt.blocks_mut().for_each(|inner| drop_local_atomics(kernel, inner));
        match stmt {
            Stmt::Atomic(var, op, address, values)
                if op != AtomicOp::AddFloat && !matches!(kernel[address.memory].space, Space::Global { .. }) =>
            {
                let old = kernel.compute(block, Rvalue::Load(address.clone()));
                let new = updated(kernel, op, old, &values, block);
                let new = kernel.compute(block, new);
                block.extend([Stmt::Store(address, new), Stmt::Assign(var, Rvalue::Use(old))]);
            }
            other => block.push(other),
        }
    }
}

fn updated(kernel: &mut Kernel, op: AtomicOp, old: Operand, values: &[Operand], out: &mut Block) -> Rvalue {
    let op = match op {
        AtomicOp::Load => return Rvalue::Use(old),
        AtomicOp::Swap => return Rvalue::Use(values[0]),
        AtomicOp::CompareExchange => {
            return Rvalue::Select(kernel.compute(out, Rvalue::Binary(Binary::Eq, old, values[0])), values[1], old);
        }
        AtomicOp::Add | AtomicOp::AddFloat => Binary::Add,
        AtomicOp::Sub => Binary::Sub,
        AtomicOp::And => Binary::And,
        AtomicOp::Or => Binary::Or,
        AtomicOp::Xor => Binary::Xor,
        AtomicOp::Min => Binary::Min,
        AtomicOp::Max => Binary::Max,
    };
    Rvalue::Binary(op, old, values[0])
}
