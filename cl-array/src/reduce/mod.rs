//! Reductions along any axes, as a series of passes. The first one evaluates the expression.
//!
//! A pass shortens one slot of the frame. It cuts the slot into *blocks*, and a block into *lanes* that take turns, so that
//! neighbouring items read neighbouring elements. Each item combines a few dozen terms, which keeps sums of floats accurate.
//! The cuts depend only on the shape, the strides and the kind of device, so floats repeat their bits.

mod sweep;

use crate::array::Array;
use crate::frame::{self, Frame, Slot};
use crate::layout::{Layout, Strides};
use crate::node::Node;
use crate::shape::{Axis, MAX_AXES, Shape};
use crate::storage::StorageMut;
use crate::store::{self, Sink};
use crate::walk::{Index, Walk, in_slot, with_slot};
use cl_runtime::prelude::*;
use cl_runtime::{Error, KernelClosure, Parallelism, Result};

/// So many neighbouring items should read neighbouring elements: a GPU's sub-group, or a CPU's vector.
const NEIGHBOURS: usize = 32;
const NEIGHBOURS_ON_CPU: usize = 16;
/// A lane gets at least this many terms, or the totals would cost as much as the terms.
const LEAST_TERMS: usize = 16;
const MOST_TERMS: usize = 64;
/// A CPU fetches only so many distant rows ahead.
const MOST_DISTANT_TERMS: usize = 16;

pub trait Operator<T>: KernelClosure<Native: Fn(T, T) -> T> {}

impl<T, F: KernelClosure<Native: Fn(T, T) -> T>> Operator<T> for F {}

/// The axes that are reduced.
#[derive(Clone, Copy)]
pub struct Reduced {
    operation: &'static str,
    shape: Shape,
    /// A bit for the depth of each.
    depths: u8,
}

impl Reduced {
    /// Without `axes`, it is all of them.
    pub fn new(operation: &'static str, shape: Shape, axes: Option<&[Axis]>) -> Result<Self> {
        let mut depths = if axes.is_none() { (1 << shape.len()) - 1 } else { 0 };
        for axis in axes.unwrap_or_default() {
            let bit = 1 << (shape.len().wrapping_sub(1 + axis.within(operation, &shape)?));
            if depths & bit != 0 {
                return Err(Error::shape(operation, format_args!("axis {} is named twice", axis.0)));
            }
            depths |= bit;
        }
        Ok(Self { operation, shape, depths })
    }

    fn axes(self) -> impl DoubleEndedIterator<Item = usize> {
        let rank = self.shape.len();
        (0..rank).filter(move |axis| self.depths >> (rank - 1 - axis) & 1 == 1)
    }

    /// The terms of each result, if the shape were this.
    fn terms_in(self, shape: &[usize]) -> usize {
        self.axes().map(|axis| shape[axis]).product()
    }

    pub fn terms(self) -> usize {
        self.terms_in(&self.shape)
    }

    /// It numbers the terms of each result in their order.
    pub fn numbering(self) -> Layout {
        Layout::dense(self.shape, self.axes().rev())
    }

    pub fn error_for_no_terms(self) -> Error {
        Error::shape(self.operation, format_args!("the shape {:?} has no elements to work on", self.shape))
    }

    /// Drops the reduced axes of a result.
    pub fn squeeze<T>(self, mut result: Array<T>) -> Array<T> {
        result.layout = self.axes().rev().fold(result.layout, Layout::without_axis);
        result
    }

    /// The result, in which each reduced axis has one element. `if_empty` is that for no terms.
    pub fn run<T: DeviceType>(
        self,
        node: &impl Node<Elem = T>,
        if_empty: Option<T>,
        op: impl Operator<T>,
    ) -> Result<Array<T>> {
        let queue = store::queue_of(node)?;
        if self.shape.contains(&0) {
            return self.without_elements(queue, if_empty);
        }
        let mut pass = Pass { queue, reduced: self, op };
        let totals = store::pour(queue, node, &mut pass)?;
        pass.finish(totals)
    }

    fn without_elements<T: DeviceType>(self, queue: &Queue, if_empty: Option<T>) -> Result<Array<T>> {
        let mut shape = self.shape;
        self.axes().for_each(|axis| shape[axis] = 1);
        match if_empty {
            _ if self.terms() > 0 => Array::blank(queue, Layout::standard(shape)),
            Some(value) => Array::from_elem(queue, &shape[..], value),
            None => Err(self.error_for_no_terms()),
        }
    }
}

struct Pass<'a, F> {
    queue: &'a Queue,
    reduced: Reduced,
    op: F,
}

impl<F> Pass<'_, F> {
    /// It is not generic over the expression, so all reductions with one operator share its code.
    fn finish<T: DeviceType>(mut self, mut totals: Array<T>) -> Result<Array<T>>
    where
        F: Operator<T>,
    {
        while self.reduced.terms_in(totals.shape()) > 1 {
            totals = self.take(&totals.view())?;
        }
        Ok(totals)
    }
}

impl<T: DeviceType, F: Operator<T>> Sink<T> for Pass<'_, F> {
    type Output = Array<T>;

    fn take<N: Node<Elem = T>>(&mut self, node: &N) -> Result<Array<T>> {
        let cut = Cut::new(self.queue, node.shape()?, self.reduced.depths, &|visit| node.each_strides(visit));
        let mut totals = Array::blank(self.queue, cut.totals)?;
        let (read, op, slot, shares) = (node.reader(&cut.frame)?, self.op, Specialized(cut.slot), cut.shares);
        if sweep::suits(self.queue, &cut, &|visit| node.each_strides(visit)) {
            sweep::launch(totals.storage.unique(), &cut, read, op)?;
        } else {
            let total = closure!(|index: Index| fold_share(read, op, index, slot, shares));
            store::launch(totals.storage.unique(), (&cut.frame, cut.walk()), total, store::replacing())?;
        }
        Ok(totals)
    }
}

/// How a pass shares out the terms of a slot.
#[derive(Clone, Copy, DeviceType)]
struct Shares {
    len: usize,
    lanes: usize,
    /// Each item takes this many terms, and one more if any of those from `shared_evenly` on is left for it.
    terms: usize,
    shared_evenly: usize,
}

struct Cut {
    /// In place of the slot that is shortened, it has one for the lanes and then one for the blocks.
    frame: Frame,
    slot: usize,
    shares: Shares,
    totals: Layout,
}

impl Cut {
    fn new(queue: &Queue, shape: Shape, reduced: u8, each_strides: frame::EachStrides) -> Self {
        let mut spread: Strides = [0; MAX_AXES];
        each_strides(&mut |strides| {
            spread = std::array::from_fn(|depth| spread[depth].saturating_add(strides[depth].saturating_abs()));
        });
        let order = frame::order_by(&shape, spread);
        let mut frame = Frame::new(&shape, &order, reduced, each_strides);
        let mut slot = choose_slot(&mut frame, reduced);

        let Slot { len, depth, members } = frame.slots[slot];
        let inside: usize = frame.slots[..slot].iter().map(|slot| slot.len).product();
        let is_cpu = queue.device().preferences().parallelism != Parallelism::WorkItems;
        let neighbours = if is_cpu { NEIGHBOURS_ON_CPU } else { NEIGHBOURS };
        let lanes = 1 << (neighbours / inside).min(len / LEAST_TERMS).max(1).ilog2();
        let most_terms = if is_cpu && inside > NEIGHBOURS { MOST_DISTANT_TERMS } else { MOST_TERMS };
        let blocks = (len / lanes).div_ceil(most_terms);
        let terms = len / lanes / blocks;

        frame.slots[slot].len = lanes;
        // A lone lane would leave neighbouring items nothing to differ in.
        if lanes == 1 && slot == 0 && frame.slots.len() > 1 {
            frame.slots.swap(0, 1);
            slot = 1;
        }
        frame.slots.insert(slot + 1, Slot { len: blocks, depth: None, members: 0 });

        let (mut shortened, last) = (shape, shape.len().wrapping_sub(1));
        for member in (0..shape.len()).filter(|member| members >> member & 1 == 1) {
            shortened[last - member] = if Some(member) == depth { lanes * blocks } else { 1 };
        }
        let totals = Layout::dense(shortened, order.iter().map(|depth| last - depth));
        Self { frame, slot, shares: Shares { len, lanes, terms, shared_evenly: blocks * terms * lanes }, totals }
    }

    fn walk(&self) -> Walk {
        let mut strides = self.frame.strides(self.totals.by_depth());
        strides[self.slot + 1] = strides[self.slot] * self.shares.lanes as isize;
        Walk::new(0, strides)
    }
}

/// The fastest reduced slot that is long enough, or else the longest. If there is none, it adds one with a single term.
fn choose_slot(frame: &mut Frame, reduced: u8) -> usize {
    let candidates = frame.slots.iter().enumerate().filter(|(_, slot)| slot.members & reduced != 0);
    let best = candidates.rev().max_by_key(|(_, slot)| slot.len.min(NEIGHBOURS * LEAST_TERMS)).map(|(at, _)| at);
    best.unwrap_or_else(|| {
        frame.slots.push(Slot { len: 1, depth: None, members: 0 });
        frame.slots.len() - 1
    })
}

#[device]
fn fold_share<T>(
    read: impl Fn(Index) -> T,
    op: impl Fn(T, T) -> T,
    index: Index,
    Specialized(slot): Specialized<usize>,
    shares: Shares,
) -> T {
    let (lane, block) = (in_slot(index, slot), in_slot(index, slot + 1));
    let term = |at: usize| read(with_slot(with_slot(index, slot + 1, 0), slot, at));
    let first = block * shares.terms * shares.lanes + lane;
    let mut total = term(first);
    for step in 1..shares.terms {
        total = op(total, term(first + step * shares.lanes));
    }
    let extra = shares.shared_evenly + block * shares.lanes + lane;
    if extra < shares.len { op(total, term(extra)) } else { total }
}
