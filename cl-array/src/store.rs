//! Running an expression: the kernel, and what happens if one kernel cannot take all its arrays.

use crate::array::{Array, ArrayViewMut};
use crate::frame::{self, Frame, SLOTS};
use crate::layout::Layout;
use crate::node::{Node, Reader};
use crate::shape;
use crate::storage::Unique;
use crate::strips;
use crate::walk::{Far, Grid, Index, Near, Pattern, Walk, place, with_slot};
use cl_runtime::prelude::*;
use cl_runtime::{Error, KernelClosure, Resource, Result};

/// So many arrays fit the least room for arguments that OpenCL allows, whatever their strides.
pub const ALWAYS_FUSED: usize = 7;
/// With more, the closures would nest deeper than rustc follows.
const MOST_FUSED: usize = 32;

/// A closure that makes an element from its old value, which it need not read, and that of an expression.
pub trait Update<T, V>: KernelClosure<Native: Fn(&T, V) -> T> {}

impl<T, V, F: KernelClosure<Native: Fn(&T, V) -> T>> Update<T, V> for F {}

pub fn replacing<T: DeviceType>() -> impl Update<T, T> {
    closure!(|_old: &T, value: T| value)
}

#[kernel]
#[allow(clippy::too_many_arguments)]
fn store_elements<T: DeviceType, V>(
    it: Item,
    Specialized(slots): Specialized<usize>,
    grid: Grid,
    pattern: Specialized<Pattern>,
    near: Near,
    far: Far,
    target: &mut [T],
    read: impl Fn(Index) -> V,
    update: impl Fn(&T, V) -> T,
) {
    let index = grid.index(it.global_ids(), slots);
    let (at, value) = (place(pattern, near, far, index), read(index));
    target[at] = update(&target[at], value);
}

/// The same for a frame of one slot, as whole arrays have. It reads fewer of its arguments, so it is quicker to launch.
#[kernel]
fn store_run<T: DeviceType, V>(
    it: Item,
    pattern: Specialized<Pattern>,
    near: Near,
    far: Far,
    target: &mut [T],
    read: impl Fn(Index) -> V,
    update: impl Fn(&T, V) -> T,
) {
    let index = with_slot([0; SLOTS], 0, it.global_id(0));
    let (at, value) = (place(pattern, near, far, index), read(index));
    target[at] = update(&target[at], value);
}

pub fn launch<T: DeviceType, V>(
    Unique { queue, elements }: Unique<T>,
    (frame, Walk(pattern, near, far)): (&Frame, Walk),
    read: impl Reader<V>,
    update: impl Update<T, V>,
) -> Result<()> {
    let (slots, grid) = (Specialized(frame.slots.len()), Grid::of(frame));
    queue.parallel_for(grid.range(), store_elements(slots, grid, pattern, near, far, elements, read, update)).map(drop)
}

/// The frame in which neighbouring items write neighbouring elements.
pub fn frame_for(target: &Layout, node: &impl Node) -> Frame {
    let strides = target.by_depth();
    let mut frame = Frame::new(&target.shape, &frame::order_by(&target.shape, strides), 0, &|visit| {
        visit(strides);
        node.each_strides(visit);
    });
    if frame.slots.len() > 2 {
        frame.bring_rows_forward(&|visit| node.each_strides(visit));
    }
    frame
}

/// What takes the elements of an expression in one kernel.
pub trait Sink<T> {
    type Output;

    fn take<N: Node<Elem = T>>(&mut self, node: &N) -> Result<Self::Output>;
}

type Way<S, N, R> = Option<fn(&mut S, &N, &Queue) -> Result<R>>;

/// Gives an expression to a sink, in steps if the device or rustc could not take it whole.
pub fn pour<N: Node, S: Sink<N::Elem>>(queue: &Queue, node: &N, sink: &mut S) -> Result<S::Output> {
    // These are constants, so that rustc compiles only the ways that may be needed.
    let fused: Way<S, N, _> = const { if N::ARRAYS <= MOST_FUSED { Some(pour_fused) } else { None } };
    let in_steps: Way<S, N, _> = const { if N::ARRAYS > ALWAYS_FUSED { Some(pour_in_steps) } else { None } };
    match (fused.map(|fused| fused(sink, node, queue)), in_steps) {
        (None | Some(Err(Error::TooLarge { resource: Resource::Parameters, .. })), Some(in_steps)) => {
            in_steps(sink, node, queue)
        }
        (Some(outcome), _) => outcome,
        (None, None) => unreachable!("an expression that is too large to fuse has steps"),
    }
}

fn pour_fused<N: Node, S: Sink<N::Elem>>(sink: &mut S, node: &N, _: &Queue) -> Result<S::Output> {
    sink.take(node)
}

fn pour_in_steps<N: Node, S: Sink<N::Elem>>(sink: &mut S, node: &N, queue: &Queue) -> Result<S::Output> {
    sink.take(&node.store_in_steps(queue)?.view())
}

struct Target<'a, T, U>(ArrayViewMut<'a, T>, U);

impl<T: DeviceType, V, U: Update<T, V>> Sink<V> for Target<'_, T, U> {
    type Output = ();

    fn take<N: Node<Elem = V>>(&mut self, node: &N) -> Result<()> {
        let target = self.0.view_mut();
        if target.is_empty() {
            return Ok(());
        }
        let frame = frame_for(&target.layout, node);
        let (walk, read) = (Walk::through(&target.layout, &frame), node.reader(&frame)?);
        if frame.slots.len() > 1 {
            if strips::suit(target.storage.queue, &frame, &|visit| node.each_strides(visit)) {
                return strips::launch(target.storage, (&frame, walk), read, self.1);
            }
            return launch(target.storage, (&frame, walk), read, self.1);
        }
        let (len, Walk(pattern, near, far), Unique { queue, elements }) = (target.len(), walk, target.storage);
        queue.parallel_for(len, store_run(pattern, near, far, elements, read, self.1)).map(drop)
    }
}

/// It stores the elements in a new array on this queue.
pub struct NewArray<'a>(pub &'a Queue);

impl<T: DeviceType> Sink<T> for NewArray<'_> {
    type Output = Array<T>;

    fn take<N: Node<Elem = T>>(&mut self, node: &N) -> Result<Array<T>> {
        evaluate_fused(self.0, node)
    }
}

pub fn update<T: DeviceType, N: Node>(
    operation: &'static str,
    target: ArrayViewMut<T>,
    node: &N,
    update: impl Update<T, N::Elem>,
) -> Result<()> {
    shape::check_stretches(operation, &node.shape()?, target.shape())?;
    pour(target.storage.queue, node, &mut Target(target, update))
}

pub fn queue_of(node: &impl Node) -> Result<&Queue> {
    node.queue().ok_or_else(|| Error::shape("array expression", "it has only scalars, and so no queue to run on"))
}

pub fn evaluate_on<N: Node>(queue: &Queue, node: &N) -> Result<Array<N::Elem>> {
    let mut result = Array::blank(queue, Layout::standard(node.shape()?))?;
    pour(queue, node, &mut Target(result.view_mut(), replacing()))?;
    Ok(result)
}

pub fn evaluate_fused<N: Node>(queue: &Queue, node: &N) -> Result<Array<N::Elem>> {
    let mut result = Array::blank(queue, Layout::standard(node.shape()?))?;
    Target(result.view_mut(), replacing()).take(node)?;
    Ok(result)
}

/// Stores a child of an expression that runs in steps.
pub fn evaluate_part<N: Node>(queue: &Queue, node: &N) -> Result<Array<N::Elem>> {
    let way: fn(&N, &Queue) -> _ = const { if N::ARRAYS <= ALWAYS_FUSED { store_fused } else { N::store_in_steps } };
    way(node, queue)
}

fn store_fused<N: Node>(node: &N, queue: &Queue) -> Result<Array<N::Elem>> {
    evaluate_fused(queue, node)
}
