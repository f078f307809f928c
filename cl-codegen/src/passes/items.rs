//! Maps the items of an `Item` kernel to work-items.
//!
//! A short kernel that streams through memory leaves a GPU waiting, with too few loads in flight. So each work-item
//! runs several items, a group's width apart, with their statements interleaved. Items have no order among them, so
//! that changes no result. Items also share a work-item where they gain by going through loops in [`lockstep`].

use super::lanes::{self, Lanes};
use super::lockstep;
use crate::TypeKind;
use crate::ir::{Axis, Binary, Block, Kernel, Label, Operand, Query, Rvalue, Space, Stmt, Unary};
use crate::ir::{Renamer, for_each_stmt, for_each_stmt_mut};
use crate::plan::Shape;
use crate::syntax::Unroll;

/// The bytes of each buffer that a work-item should have in flight.
const BYTES_IN_FLIGHT: usize = 16;
const MAX_MERGED: usize = 4;
/// A longer kernel has enough to do while it waits.
const MAX_STATEMENTS: usize = 80;

/// More would take more registers than the shared loads are worth.
const MERGED_IN_LOOPS: usize = 2;

/// Several vectors, so that a CPU has independent work while one waits for a result.
pub const CPU_LANES: usize = 64;
const CPU_GROUP: usize = 1024;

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

/// For a CPU, the size of the groups if it can be fixed.
pub fn group_to_serialise(kernel: &Kernel, shape: &Shape) -> Option<[usize; 3]> {
    match kernel.grouped {
        true => kernel.group_size,
        false => (shape.is_long_row && kernel.skips_excess_items).then_some([CPU_GROUP, 1, 1]),
    }
}

/// `stack_bytes` is for a CPU whose driver needs loops over items to vectorise.
pub fn run(kernel: &mut Kernel, shape: &Shape, dimensions: usize, stack_bytes: Option<usize>) {
    let may_merge = shape.may_merge && !kernel.body.iter().any(Stmt::has_barrier);
    if may_merge && let Some(vectorised) = stack_bytes.and_then(|bytes| vectorised(kernel, shape, bytes)) {
        *kernel = vectorised;
        return;
    }
    let merged = (may_merge && shape.for_gpu).then(|| merged_for_gpu(kernel)).flatten();
    let mut start = Block::new();
    for dimension in usize::from(merged.is_some())..dimensions {
        if !shape.whole_groups[dimension] && !kernel.skips_excess_items {
            let id = kernel.query(&mut start, Axis::GlobalId, dimension as u8);
            skip_beyond_range(kernel, id, dimension as u8, &mut start);
        }
    }
    start.extend(merged.unwrap_or_else(|| std::mem::take(&mut kernel.body)));
    kernel.body = start;
}

/// The kernel with a row of items in each work-item, if they can go through its loops together.
fn vectorised(kernel: &Kernel, shape: &Shape, stack_bytes: usize) -> Option<Kernel> {
    let mut kernel = Kernel { group_size: Some([1; 3]), merged: Some([CPU_LANES, 1, 1]), ..kernel.clone() };
    let mut body = lockstep::mark(&mut kernel, false)?;
    let (mut lanes, mut out) = (Lanes::new(&mut kernel, [CPU_LANES, 1, 1]), Block::new());
    let row = kernel.query(&mut out, Axis::GlobalId, 0);
    let first = kernel.compute(&mut out, Rvalue::Binary(Binary::MulExact, row, lanes.count));
    if !shape.whole_groups[0] {
        let size = kernel.query(&mut out, Axis::GlobalSize, 0);
        let left = kernel.compute(&mut out, Rvalue::Binary(Binary::SubExact, size, first));
        lanes.count = kernel.compute(&mut out, Rvalue::Binary(Binary::Min, left, lanes.count));
    }
    lanes::keep_skeleton_rolled(&mut body);
    out.extend(in_lanes(&mut kernel, &lanes, body, first, Operand::usize(1)));
    kernel.body = out;
    (kernel.private_bytes() <= stack_bytes).then_some(kernel)
}

/// The body for items that start at `first` and lie `step` apart.
fn in_lanes(kernel: &mut Kernel, lanes: &Lanes, mut body: Block, first: Operand, step: Operand) -> Block {
    lanes::answer_queries(kernel, &mut body, &|kernel, axis, dimension, out| {
        ((axis, dimension) == (Axis::GlobalId, 0)).then(|| {
            let offset = kernel.compute(out, Rvalue::Binary(Binary::MulExact, lanes.id(0), step));
            kernel.compute(out, Rvalue::Binary(Binary::AddExact, first, offset))
        })
    });
    lanes.run(kernel, body)
}

fn is_inside(kernel: &mut Kernel, id: Operand, dimension: u8, out: &mut Block) -> Operand {
    let size = kernel.query(out, Axis::GlobalSize, dimension);
    kernel.compute(out, Rvalue::Binary(Binary::Lt, id, size))
}

/// Ends the work-items that only fill up the last group.
fn skip_beyond_range(kernel: &mut Kernel, id: Operand, dimension: u8, out: &mut Block) {
    let inside = is_inside(kernel, id, dimension, out);
    let outside = kernel.compute(out, Rvalue::Unary(Unary::Not, inside));
    out.push(Stmt::If(outside, vec![Stmt::Break(Label::EXIT)], Block::new()));
}

/// The body with several items in each work-item, if that helps.
fn merged_for_gpu(kernel: &mut Kernel) -> Option<Block> {
    let (mut statements, mut widest, mut loops, mut is_light) = (0, 0, false, true);
    for_each_stmt(&kernel.body, &mut |stmt| {
        (statements, loops) = (statements + 1, loops || matches!(stmt, Stmt::Loop(..)));
        // A report names its work-item, which must then be the item.
        is_light &= !matches!(stmt, Stmt::Fault(_) | Stmt::Report(_) | Stmt::Atomic(..));
        match stmt.address().map(|address| &kernel[address.memory]).map(|memory| (&memory.space, memory.ty.kind())) {
            Some((Space::Global { .. }, TypeKind::Array(element, _))) => widest = widest.max(element.size()),
            Some((Space::Private, _)) => is_light = false,
            _ => {}
        }
    });
    if !is_light || statements > MAX_STATEMENTS {
        return None;
    }
    if loops {
        let marked = lockstep::mark(kernel, true)?;
        return Some(merge(kernel, MERGED_IN_LOOPS, |kernel, ids, width| {
            let lanes = Lanes { unroll: Unroll::Fully, ..Lanes::new(kernel, [ids.len(), 1, 1]) };
            in_lanes(kernel, &lanes, marked, ids[0], width)
        }));
    }
    let merged = BYTES_IN_FLIGHT.checked_div(widest).filter(|merged| *merged > 1)?;
    Some(merge(kernel, merged.min(MAX_MERGED), |kernel, ids, _| interleaved(kernel, ids)))
}

fn interleaved(kernel: &mut Kernel, ids: &[Operand]) -> Block {
    let (mut copies, mut out) = (Vec::from_iter(ids.iter().map(|id| copy(kernel, *id).into_iter())), Block::new());
    while copies[0].len() > 0 {
        out.extend(copies.iter_mut().filter_map(Iterator::next));
    }
    out
}

/// `together` gives the body for a work-item whose items are all in the range, given their ids and their distance.
fn merge(
    kernel: &mut Kernel,
    merged: usize,
    together: impl FnOnce(&mut Kernel, &[Operand], Operand) -> Block,
) -> Block {
    let (mut out, mut one_by_one) = (Block::new(), Block::new());
    let [group, width, lane] =
        [Axis::GroupId, Axis::LocalSize, Axis::LocalId].map(|axis| kernel.query(&mut out, axis, 0));
    let span = kernel.compute(&mut out, Rvalue::Binary(Binary::MulExact, width, Operand::usize(merged)));
    let base = kernel.compute(&mut out, Rvalue::Binary(Binary::MulExact, group, span));
    let mut ids = vec![kernel.compute(&mut out, Rvalue::Binary(Binary::AddExact, base, lane))];
    for previous in 0..merged - 1 {
        ids.push(kernel.compute(&mut out, Rvalue::Binary(Binary::AddExact, ids[previous], width)));
    }
    for id in &ids[..merged - 1] {
        skip_beyond_range(kernel, *id, 0, &mut one_by_one);
        one_by_one.extend(copy(kernel, *id));
    }
    let all_inside = is_inside(kernel, ids[merged - 1], 0, &mut out);
    out.push(Stmt::If(all_inside, together(kernel, &ids, width), one_by_one));
    kernel.merged = Some([merged, 1, 1]);
    out
}

/// The body for one item, with variables and labels of its own.
fn copy(kernel: &mut Kernel, id: Operand) -> Block {
    let mut body = kernel.body.clone();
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
