//! Copies of a kernel's body, for the items that share one of a GPU's work-items.

use crate::ir::{Axis, Block, Kernel, Label, Operand, Query, Rvalue, Space, Stmt, Summary};
use crate::ir::{for_each_stmt_mut, memories_in, rename};

pub fn can_share_work_item(kernel: &Kernel) -> bool {
    let summary = Summary::of(&kernel.body);
    let has_array = memories_in(&kernel.body).into_iter().any(|memory| kernel.symbols[memory].space == Space::Private);
    // A report names its work-item, which must then be the item.
    summary.reports == 0 && summary.communications == 0 && !has_array
}

/// The body for the item that has this id along a dimension.
pub fn copy_for_item(kernel: &mut Kernel, dimension: u8, id: Operand) -> Block {
    let mut body = independent_copy(kernel);
    replace_id(&mut body, dimension, id);
    body
}

/// The body with variables and labels of its own. Its `return` ends that copy alone.
pub fn independent_copy(kernel: &mut Kernel) -> Block {
    let mut body = kernel.body.clone();
    if let Some(first) = body.iter().position(|stmt| stmt.breaks_to(Label::EXIT)) {
        let rest = body.split_off(first);
        // Renaming gives this label, and the breaks to it, a new number.
        body.push(Stmt::Labelled(Label::EXIT, rest));
    }
    rename(&mut kernel.symbols, &mut body, |_| true);
    body
}

pub fn replace_id(block: &mut [Stmt], dimension: u8, id: Operand) {
    for_each_stmt_mut(block, &mut |stmt| {
        if let Stmt::Assign(_, value) = stmt
            && *value == Rvalue::Query(Query::Axis(Axis::GlobalId, dimension))
        {
            *value = Rvalue::Use(id);
        }
    });
}
