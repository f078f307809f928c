//! Writes what a device and a plan settle into the kernel.

use crate::Family;
use crate::ir::{Block, Kernel, Operand, Query, Rvalue, Stmt, for_each_stmt_mut};
use crate::plan::{Plan, Property};

/// Answers the kernel's questions about the device. Returns whether it had any.
pub fn to_device(kernel: &mut Kernel, family: Family) -> bool {
    let mut asked = false;
    for_each_stmt_mut(&mut kernel.body, &mut |stmt| {
        if let Stmt::Assign(_, value @ Rvalue::Query(Query::HasPtx)) = stmt {
            (*value, asked) = (Rvalue::Use(Operand::usize((family == Family::Nvidia).into())), true);
        }
    });
    asked
}

pub fn run(kernel: &mut Kernel, plan: &Plan) {
    kernel.group_size = plan.group_size();
    visit(&mut kernel.body, plan);
}

fn visit(block: &mut Block, plan: &Plan) {
    block.retain(
        |stmt| !matches!(stmt, Stmt::Fault(report) if plan.proved.contains(&Property::Unreachable(report.site))),
    );
    for stmt in block {
        stmt.blocks_mut().for_each(|inner| visit(inner, plan));
        let Stmt::Assign(var, value) = stmt else { continue };
        if let Some((_, fixed)) = plan.shape.fixed.iter().find(|(source, _)| source == value) {
            *value = Rvalue::Use(Operand::Const(*fixed));
        } else if plan.proved.contains(&Property::NeverOverflows(*var)) {
            match value {
                Rvalue::Binary(op, ..) if op.is_overflow_test() => *value = Rvalue::Use(Operand::FALSE),
                Rvalue::Binary(op, ..) => *op = op.exact(),
                _ => {}
            }
        }
    }
}
