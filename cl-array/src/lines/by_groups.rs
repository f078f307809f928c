//! All the steps in one kernel, with a group for each line. The line stays in the group's registers, so it is read once.

use super::Steps;
use super::share::{Held, MOST_ROUNDS, Share, rounds_for};
use crate::array::Array;
use crate::frame::{self, Frame};
use crate::layout::Layout;
use crate::node::Node;
use crate::shape::{Axis, Shape};
use crate::store::ALWAYS_FUSED;
use crate::walk::{Far, Grid, Near, Pattern, Walk, place, with_slot};
use cl_runtime::prelude::*;
use cl_runtime::{Error, Parallelism, Result};

/// With shorter lines, starting a group would cost more than its work.
const SHORTEST_LINE: usize = 128;
/// A sub-group.
const SMALLEST_GROUP: usize = 32;
const USUAL_ROUNDS: usize = 16;
/// In bytes. A share of larger ones would not fit the registers.
const LARGEST_ELEMENT: usize = 32;

/// It gives `None` if such a kernel does not suit the device or the arrays. The source must not be empty.
pub fn evaluate<S: Steps>(queue: &Queue, steps: &S, axis: Axis) -> Result<Option<Array<S::Elem>>> {
    // It is a constant, so that rustc compiles no kernel that would never run.
    let way: fn(&Queue, &S, Axis) -> _ = const {
        if S::Source::ARRAYS <= ALWAYS_FUSED && S::LARGEST_ELEMENT <= LARGEST_ELEMENT {
            launch
        } else {
            |_, _, _| Ok(None)
        }
    };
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
    let (grid, run_steps) = (Grid::of(&frame), steps.runner(&frame)?);
    let [len, rows, planes] = grid.range();
    let counts = Specialized((frame.slots.len(), rounds_for(len, group)));
    let kernel = store_lines(counts, grid, len, pattern, near, far, &mut result.storage.buffer, run_steps);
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
    let group = (len / USUAL_ROUNDS).next_power_of_two().max(SMALLEST_GROUP).min(largest);
    let suits =
        preferences.parallelism == Parallelism::WorkItems && (SHORTEST_LINE..=MOST_ROUNDS * group).contains(&len);
    suits.then_some(group)
}

#[kernel]
#[allow(clippy::too_many_arguments)]
fn store_lines<T: DeviceType>(
    it: NdItem,
    Specialized((slots, rounds)): Specialized<(usize, usize)>,
    grid: Grid,
    len: usize,
    pattern: Specialized<Pattern>,
    near: Near,
    far: Far,
    target: &mut [T],
    run_steps: impl Fn(NdItem, Share) -> Held<T>,
) {
    let share = Share { group: it.local_size(0), first: grid.index(it.global_ids(), slots), rounds, len };
    let results = run_steps(it, share);
    let mut store = |round: usize| {
        target[place(pattern, near, far, with_slot(share.first, 0, share.place(round)))] = results[round];
    };
    store(0);
    share.each_later_round(store);
}
