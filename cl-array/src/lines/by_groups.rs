//! All the steps in one kernel, with a group for each line. The group goes through its line once for each step, and once
//! more for the results. Only the first time does it wait for memory.

use super::Steps;
use crate::array::Array;
use crate::frame::{self, Frame};
use crate::layout::Layout;
use crate::node::Node;
use crate::shape::{Axis, Shape};
use crate::store::ALWAYS_FUSED;
use crate::walk::{Far, Grid, Index, Near, Pattern, Walk, place, with_slot};
use cl_runtime::prelude::*;
use cl_runtime::{Error, Parallelism, Result};

/// With shorter lines, starting a group would cost more than its work.
const SHORTEST_LINE: usize = 128;
/// A sub-group.
const SMALLEST_GROUP: usize = 32;
/// The elements for each work-item. With more than the most, a sum would lose accuracy and the line would leave the cache.
const USUAL_SHARE: usize = 16;
const LARGEST_SHARE: usize = 64;

/// It gives `None` if such a kernel does not suit the device or the arrays. The source must not be empty.
pub fn evaluate<S: Steps>(queue: &Queue, steps: &S, axis: Axis) -> Result<Option<Array<S::Elem>>> {
    // It is a constant, so that rustc compiles no kernel for too many arrays.
    let way: fn(&Queue, &S, Axis) -> _ =
        const { if S::Source::ARRAYS <= ALWAYS_FUSED { launch } else { |_, _, _| Ok(None) } };
    match way(queue, steps, axis) {
        Err(Error::TooLarge { .. }) => Ok(None),
        outcome => outcome,
    }
}

fn launch<S: Steps>(queue: &Queue, steps: &S, axis: Axis) -> Result<Option<Array<S::Elem>>> {
    let shape = steps.source().shape()?;
    let Some(frame) = frame_along(shape, axis, &|visit| steps.source().each_strides(visit)) else { return Ok(None) };
    let Some(group) = group_for(queue, shape[axis.0]) else { return Ok(None) };

    let mut result = Array::blank(queue, Layout::standard(shape))?;
    let Walk(pattern, near, far) = Walk::through(&result.layout, &frame);
    let (slots, grid) = (Specialized(frame.slots.len()), Grid::of(&frame));
    let (totals, read) = (steps.totaller(&frame)?, steps.reader(&frame)?);
    let [len, rows, planes] = grid.range();
    let kernel = store_lines(slots, grid, len, pattern, near, far, &mut result.storage.buffer, totals, read);
    queue.parallel_for(NdRange::new([group, rows, planes], [group, 1, 1]), kernel)?;
    Ok(Some(result))
}

/// The frame whose first slot is the axis, if the elements along that lie side by side in the result and in the arrays.
fn frame_along(shape: Shape, axis: Axis, each_strides: frame::EachStrides) -> Option<Frame> {
    let depth = shape.len() - 1 - axis.0;
    let order = frame::order_by(&shape, Layout::standard(shape).by_depth());
    let mut is_fastest = order.first() == Some(&depth);
    each_strides(&mut |strides| is_fastest &= strides[depth].unsigned_abs() <= 1);
    is_fastest.then(|| Frame::new(&shape, &order, 1 << depth, each_strides))
}

/// No group has more work-items than its line has elements.
fn group_for(queue: &Queue, len: usize) -> Option<usize> {
    let preferences = queue.device().preferences();
    let largest = (2 * preferences.group_size).min(queue.device().max_group_size());
    let group = (len / USUAL_SHARE).next_power_of_two().max(SMALLEST_GROUP).min(largest);
    let suits =
        preferences.parallelism == Parallelism::WorkItems && (SHORTEST_LINE..=LARGEST_SHARE * group).contains(&len);
    suits.then_some(group)
}

#[kernel]
#[allow(clippy::too_many_arguments)]
fn store_lines<T: DeviceType, Totals: DeviceType>(
    it: NdItem,
    Specialized(slots): Specialized<usize>,
    grid: Grid,
    len: usize,
    pattern: Specialized<Pattern>,
    near: Near,
    far: Far,
    target: &mut [T],
    totals: impl Fn(NdItem, Index) -> Totals,
    read: impl Fn(Index, Totals) -> T,
) {
    let first = grid.index(it.global_ids(), slots);
    let totals = totals(it, first);
    let mut store = |index: Index| target[place(pattern, near, far, index)] = read(index, totals);
    store(first);
    each_later_index(first, it.local_size(0), len, store);
}

/// The total of the group's line. `first` is the index of this work-item's first element.
#[device]
pub fn line_total<R: DeviceType>(
    it: NdItem,
    first: Index,
    len: usize,
    term: impl Fn(Index) -> R,
    op: impl Fn(R, R) -> R,
) -> R {
    let mut total = term(first);
    each_later_index(first, it.local_size(0), len, |index| total = op(total, term(index)));
    it.group_reduce(total, &op)
}

/// Neighbouring work-items take neighbouring elements.
#[device]
fn each_later_index(first: Index, group: usize, len: usize, mut visit: impl FnMut(Index)) {
    let (item, whole_rounds) = (first[0], len / group);
    #[unroll(8)]
    for round in 1..whole_rounds {
        visit(with_slot(first, 0, round * group + item));
    }
    let last = whole_rounds * group + item;
    if last < len {
        visit(with_slot(first, 0, last));
    }
}
