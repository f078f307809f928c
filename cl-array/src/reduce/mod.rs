//! Reductions along any axes, as a series of passes. The first one evaluates the expression.
//!
//! A pass shortens one slot of the frame, by [cutting](cut) it into shares of a few dozen terms. That keeps sums of floats
//! accurate. The cuts depend only on the shape, the strides and the kind of device, so floats repeat their bits.

mod by_groups;
mod cut;
mod sweep;

use crate::array::Array;
use crate::layout::Layout;
use crate::node::Node;
use crate::shape::{Axis, Shape};
use crate::storage::StorageMut;
use crate::store::{self, Sink};
use crate::walk::Index;
use cl_runtime::prelude::*;
use cl_runtime::{Error, KernelClosure, Result};
use cut::{Cut, Lines, fold_share};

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
    pub fn squeeze<T: DeviceType>(self, mut result: Array<T>) -> Result<Array<T>> {
        result.layout = self.axes().rev().fold(result.layout, Layout::without_axis);
        result.in_standard_order()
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
        let lines = Lines::new(node.shape()?, self.reduced.depths, &|visit| node.each_strides(visit));
        if let Some((cut, group)) = by_groups::cut::<T>(self.queue, lines) {
            match by_groups::launch(self.queue, &cut, group, node.reader(&cut.frame)?, self.op) {
                // The expression may need more registers than such a group leaves it.
                Err(Error::TooLarge { .. }) => {}
                outcome => return outcome,
            }
        }
        let cut = Cut::for_items(self.queue, lines);
        let is_swept = sweep::suits(self.queue, &cut, &|visit| node.each_strides(visit));
        let cut = if is_swept { sweep::lengthened(self.queue, lines, cut) } else { cut };
        let mut totals = Array::blank(self.queue, cut.totals)?;
        let (read, op, slot, shares) = (node.reader(&cut.frame)?, self.op, Specialized(cut.slot), cut.shares);
        if is_swept {
            sweep::launch(totals.storage.unique(), &cut, read, op)?;
        } else {
            let total = closure!(|index: Index| fold_share(read, op, index, slot, shares));
            store::launch(totals.storage.unique(), (&cut.frame, cut.walk()), total, store::replacing())?;
        }
        Ok(totals)
    }
}
