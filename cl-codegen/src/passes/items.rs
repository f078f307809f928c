//! Maps the items of an `Item` kernel to work-items.
//!
//! A short kernel that streams through memory leaves a GPU waiting, with too few loads in flight. So each work-item
//! runs several items, a group's width apart, with their statements interleaved. Items have no order among them, so
//! that changes no result.

use crate::TypeKind;
use crate::ir::{Axis, Binary, Block, Kernel, Label, Operand, Query, Rvalue, Space, Stmt, Unary};
use crate::ir::{Renamer, for_each_stmt, for_each_stmt_mut};
use crate::plan::Shape;

/// The bytes of each buffer that a work-item should have in flight.
const BYTES_IN_FLIGHT: usize = 16;
const MAX_MERGED: usize = 4;
/// A longer kernel has enough to do while it waits.
const MAX_STATEMENTS: usize = 80;

const WIDE_GROUP: usize = 512;
/// A longer kernel may need more registers than a wide group leaves it.
const MAX_STATEMENTS_IN_WIDE_GROUP: usize = 200;

/// Neighbouring items that loop mostly read the same cache lines, so more of them should run side by side.
pub fn widen_groups(kernel: &mut Kernel) {
    let (mut statements, mut loops, mut is_light) = (0, false, true);
    for_each_stmt(&kernel.body, &mut |stmt| {
        (statements, loops) = (statements + 1, loops || matches!(stmt, Stmt::Loop(..)));
        is_light &= stmt.address().is_none_or(|at| !matches!(kernel[at.memory].space, Space::Private | Space::Scratch));
    });
    if loops && is_light && statements <= MAX_STATEMENTS_IN_WIDE_GROUP {
        kernel.group_size = Some([WIDE_GROUP, 1, 1]);
    }
}

/// Returns how many items each work-item runs.
pub fn run(kernel: &mut Kernel, shape: &Shape, dimensions: usize) -> usize {
    let merged = if shape.may_merge { items_to_merge(kernel) } else { 1 };
    let mut start = Block::new();
    for dimension in usize::from(merged > 1)..dimensions {
        if !shape.whole_groups[dimension] && !kernel.skips_excess_items {
            let id = query(kernel, Axis::GlobalId, dimension as u8, &mut start);
            skip_beyond_range(kernel, id, dimension as u8, &mut start);
        }
    }
    let body = std::mem::take(&mut kernel.body);
    let rest = if merged > 1 { merge(kernel, &body, merged) } else { body };
    start.extend(rest);
    kernel.body = start;
    merged
}

fn query(kernel: &mut Kernel, axis: Axis, dimension: u8, out: &mut Block) -> Operand {
    kernel.compute(out, Rvalue::Query(Query::Axis(axis, dimension)))
}

fn is_inside(kernel: &mut Kernel, id: Operand, dimension: u8, out: &mut Block) -> Operand {
    let size = query(kernel, Axis::GlobalSize, dimension, out);
    kernel.compute(out, Rvalue::Binary(Binary::Lt, id, size))
}

/// Ends the work-items that only fill up the last group.
fn skip_beyond_range(kernel: &mut Kernel, id: Operand, dimension: u8, out: &mut Block) {
    let inside = is_inside(kernel, id, dimension, out);
    let outside = kernel.compute(out, Rvalue::Unary(Unary::Not, inside));
    out.push(Stmt::If(outside, vec![Stmt::Break(Label::EXIT)], Block::new()));
}

fn items_to_merge(kernel: &Kernel) -> usize {
    let (mut statements, mut widest, mut streams) = (0, 0, true);
    for_each_stmt(&kernel.body, &mut |stmt| {
        statements += 1;
        // A report names its work-item, which must then be the item.
        streams &= !matches!(stmt, Stmt::Loop(..) | Stmt::Fault(_) | Stmt::Report(_) | Stmt::Atomic(..));
        match stmt.address().map(|address| &kernel[address.memory]).map(|memory| (&memory.space, memory.ty.kind())) {
            Some((Space::Global { .. }, TypeKind::Array(element, _))) => widest = widest.max(element.size()),
            Some((Space::Private, _)) => streams = false,
            _ => {}
        }
    });
    match BYTES_IN_FLIGHT.checked_div(widest) {
        Some(merged) if streams && statements <= MAX_STATEMENTS => merged.clamp(1, MAX_MERGED),
        _ => 1,
    }
}

fn merge(kernel: &mut Kernel, body: &Block, merged: usize) -> Block {
    let mut out = Block::new();
    let [group, width, lane] =
        [Axis::GroupId, Axis::LocalSize, Axis::LocalId].map(|axis| query(kernel, axis, 0, &mut out));
    let span = kernel.compute(&mut out, Rvalue::Binary(Binary::MulExact, width, Operand::usize(merged)));
    let base = kernel.compute(&mut out, Rvalue::Binary(Binary::MulExact, group, span));
    let mut ids = vec![kernel.compute(&mut out, Rvalue::Binary(Binary::AddExact, base, lane))];
    for previous in 0..merged - 1 {
        ids.push(kernel.compute(&mut out, Rvalue::Binary(Binary::AddExact, ids[previous], width)));
    }
    let mut copies: Vec<_> = ids.iter().map(|id| copy(kernel, body, *id).into_iter()).collect();
    let (mut interleaved, mut one_by_one) = (Block::new(), Block::new());
    while copies[0].len() > 0 {
        interleaved.extend(copies.iter_mut().filter_map(Iterator::next));
    }
    for id in &ids[..merged - 1] {
        skip_beyond_range(kernel, *id, 0, &mut one_by_one);
        one_by_one.extend(copy(kernel, body, *id));
    }
    let all_inside = is_inside(kernel, ids[merged - 1], 0, &mut out);
    out.push(Stmt::If(all_inside, interleaved, one_by_one));
    out
}

/// The body for one item, with variables and labels of its own.
fn copy(kernel: &mut Kernel, body: &Block, id: Operand) -> Block {
    let mut body = body.clone();
    if let Some(first) = body.iter().position(|stmt| stmt.breaks_to(Label::EXIT)) {
        let rest = body.split_off(first);
        body.push(Stmt::Labelled(Label::EXIT, rest));
    }
    Renamer::default().apply(kernel, &mut body, |_| true);
    for_each_stmt_mut(&mut body, &mut |stmt| {
        if let Stmt::Assign(_, value @ Rvalue::Query(Query::Axis(Axis::GlobalId, 0))) = stmt {
            *value = Rvalue::Use(id);
        }
    });
    body
}
