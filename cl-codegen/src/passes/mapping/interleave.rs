//! Gives each of a GPU's work-items several items, a group's width apart.
//!
//! A short kernel that streams through memory leaves a GPU waiting, with too few loads in flight. Interleaving the
//! statements of several items puts more in flight:
//!
//! ```text
//!                                     if second < global_size(0) {
//!                                         let a = x[first];
//! let a = x[global_id(0)];                let b = x[second];
//! out[global_id(0)] = a;        =>        out[first] = a;
//!                                         out[second] = b;
//!                                     } else {
//!                                         // the first item alone, if it is inside the range
//!                                     }
//! ```
//!
//! A kernel with loops runs two items in [`lockstep`] instead, so that they share the loads that they have in common.

use super::copies::{can_share_work_item, copy_for_item};
use super::items::{is_inside_range, return_if_beyond_range};
use super::lanes::Lanes;
use super::lockstep;
use crate::ir::{Axis, Binary, Block, Kernel, LoopHint, Operand, Stmt, Summary, WIDE_BYTES, statements};

const MAX_ITEMS: usize = 4;
/// More would take more registers than the shared loads are worth.
const ITEMS_IN_LOOPS: usize = 2;
/// A longer kernel has enough to do while it waits.
const MAX_STATEMENTS: usize = 80;

pub fn run(kernel: &mut Kernel) {
    let summary = Summary::of(&kernel.body);
    let memories = || statements(&kernel.body).filter_map(Stmt::address).map(|address| &kernel.symbols[address.memory]);
    if summary.statements > MAX_STATEMENTS || !can_share_work_item(kernel) {
        return;
    }
    if summary.loops > 0 {
        let Some(marked) = lockstep::mark(kernel, lockstep::Goal::SharedLoads) else { return };
        return merge(kernel, ITEMS_IN_LOOPS, |kernel, ids, distance| {
            let lanes = Lanes { hint: LoopHint::Unroll, ..Lanes::new(&mut kernel.symbols, [ids.len(), 1, 1]) };
            lanes.run_row(kernel, marked, ids[0], distance)
        });
    }
    // Enough items to have as many bytes of each slice in flight as a wide load has.
    let elements = memories().filter(|memory| memory.space.is_global()).filter_map(|memory| memory.ty.element());
    let widest = elements.map(|element| element.size()).max().unwrap_or(0);
    if let Some(items @ 2..) = WIDE_BYTES.checked_div(widest) {
        merge(kernel, items.min(MAX_ITEMS), |kernel, ids, _| interleaved(kernel, ids));
    }
}

/// `together` gives the body for a work-item whose items are all in the range, from their ids and their distance.
fn merge(kernel: &mut Kernel, items: usize, together: impl FnOnce(&mut Kernel, &[Operand], Operand) -> Block) {
    let mut out = Block::new();
    let mut builder = kernel.symbols.append_to(&mut out);
    let group = builder.query(Axis::GroupId, 0);
    let width = builder.query(Axis::LocalSize, 0);
    let place = builder.query(Axis::LocalId, 0);
    let items_in_group = builder.binary(Binary::MulExact, width, Operand::usize(items));
    let mut ids = vec![builder.multiply_add(group, items_in_group, place)];
    for previous in 0..items - 1 {
        ids.push(builder.binary(Binary::AddExact, ids[previous], width));
    }
    let all_inside = is_inside_range(&mut builder, ids[items - 1], 0);

    let mut one_by_one = Block::new();
    for id in &ids[..items - 1] {
        return_if_beyond_range(&mut kernel.symbols.append_to(&mut one_by_one), *id, 0);
        one_by_one.extend(copy_for_item(kernel, 0, *id));
    }
    out.push(Stmt::If(all_inside, together(kernel, &ids, width), one_by_one));
    kernel.body = out;
    kernel.mapping.merged = Some([items, 1, 1]);
}

fn interleaved(kernel: &mut Kernel, ids: &[Operand]) -> Block {
    let mut copies: Vec<_> = ids.iter().map(|id| copy_for_item(kernel, 0, *id).into_iter()).collect();
    let mut out = Block::new();
    while copies[0].len() > 0 {
        out.extend(copies.iter_mut().filter_map(Iterator::next));
    }
    out
}
