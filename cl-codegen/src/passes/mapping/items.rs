//! Maps the items of an `Item` kernel to work-items.
//!
//! The runtime rounds the range up to whole groups, so the work-items beyond it must return:
//!
//! ```text
//!                                     if !(global_id(0) < global_size(0)) { return; }
//! out[global_id(0)] = 7;        =>    out[global_id(0)] = 7;
//! ```
//!
//! In a large launch, a work-item may run several items instead: in [`columns`] or [interleaved](interleave) on a GPU,
//! and in [`lanes`] on a CPU. Items have no order among them, so that changes no result.

use super::lanes::{self, Lanes};
use super::{columns, interleave, lockstep};
use crate::ir::{Axis, Binary, Block, Builder, Kernel, Label, Operand};
use crate::plan::LaunchClass;
use crate::profile::{DeviceProfile, MergeStyle};

/// `dimensions` is the most that the kernel's range can have.
pub fn run(kernel: &mut Kernel, profile: &DeviceProfile, class: LaunchClass, dimensions: usize) {
    if kernel.grouped {
        return;
    }
    kernel.mapping.whole_groups = class.whole_groups;
    let can_merge = !kernel.has_barrier() && !kernel.has_calls() && kernel.vector_width.is_none();
    let is_in_columns = can_merge && class.may_merge_columns && columns::run(kernel);
    let merging = profile.tuning.merging.filter(|_| can_merge && class.may_merge && !is_in_columns);
    match merging.map(|merging| merging.style) {
        Some(MergeStyle::Lanes(count)) => {
            let room = profile.capabilities.private_memory.bytes();
            if let Some(vectorised) = in_lanes(kernel, count).filter(|kernel| kernel.private_bytes() as u64 <= room) {
                // Its groups have one work-item, so they divide any range.
                *kernel = vectorised;
                return;
            }
        }
        Some(MergeStyle::Interleaved) => interleave::run(kernel),
        None => {}
    }
    if !kernel.skips_excess_items {
        skip_excess_work_items(kernel, dimensions);
    }
}

fn skip_excess_work_items(Kernel { symbols, body, mapping, .. }: &mut Kernel, dimensions: usize) {
    // Merged items see to their dimension themselves.
    let merged = mapping.items_in_group([1; 3]);
    let mut start = Block::new();
    let mut builder = symbols.append_to(&mut start);
    for dimension in (0..dimensions).filter(|dimension| merged[*dimension] == 1 && !mapping.whole_groups[*dimension]) {
        let id = builder.query(Axis::GlobalId, dimension as u8);
        return_if_beyond_range(&mut builder, id, dimension as u8);
    }
    body.splice(..0, start);
}

pub(super) fn is_inside_range(builder: &mut Builder, id: Operand, dimension: u8) -> Operand {
    let size = builder.query(Axis::GlobalSize, dimension);
    builder.less(id, size)
}

pub(super) fn return_if_beyond_range(builder: &mut Builder, id: Operand, dimension: u8) {
    let size = builder.query(Axis::GlobalSize, dimension);
    builder.break_unless_less(id, size, Label::EXIT);
}

/// The kernel with `count` neighbouring items in each work-item, if they can go through its loops together.
fn in_lanes(kernel: &Kernel, count: usize) -> Option<Kernel> {
    let mut kernel = kernel.clone();
    let mut body = lockstep::mark(&mut kernel, lockstep::Goal::Vectors)?;
    kernel.mapping.group_size = Some([1; 3]);
    kernel.mapping.merged = Some([count, 1, 1]);

    let mut lanes = Lanes::new(&mut kernel.symbols, [count, 1, 1]);
    let mut start = Block::new();
    let mut builder = kernel.symbols.append_to(&mut start);
    let work_item = builder.query(Axis::GlobalId, 0);
    let first = builder.binary(Binary::MulExact, work_item, lanes.count);
    if !kernel.mapping.whole_groups[0] {
        let size = builder.query(Axis::GlobalSize, 0);
        let left = builder.binary(Binary::SubExact, size, first);
        lanes.count = builder.binary(Binary::Min, left, lanes.count);
    }
    lanes::keep_skeleton_rolled(&mut body);
    start.extend(lanes.run_row(&mut kernel, body, first, Operand::usize(1)));
    kernel.body = start;
    Some(kernel)
}
