//! The node that loops over one axis of its child.

use super::{Node, Reader};
use crate::array::Array;
use crate::frame::Frame;
use crate::layout::Strides;
use crate::shape::{Axis, Shape};
use crate::store;
use crate::walk::{Index, with_slot};
use cl_runtime::prelude::*;
use cl_runtime::{KernelClosure, Result};

#[derive(Clone, Copy)]
pub struct Fold<N, B, F> {
    pub child: N,
    pub axis: Axis,
    pub first: B,
    pub next: F,
}

impl<N: Node, B, F> Fold<N, B, F> {
    /// The depth and the length of the axis.
    fn folded(&self) -> Result<(usize, usize)> {
        let shape = self.child.shape()?;
        let axis = self.axis.within("fold_axis", &shape)?;
        Ok((shape.len() - 1 - axis, shape[axis]))
    }
}

impl<N: Node, B: DeviceType, F: KernelClosure<Native: Fn(B, N::Elem) -> B>> Node for Fold<N, B, F> {
    type Elem = B;

    const ARRAYS: usize = N::ARRAYS;

    fn shape(&self) -> Result<Shape> {
        let mut shape = self.child.shape()?;
        shape.remove(self.axis.within("fold_axis", &shape)?);
        Ok(shape)
    }

    fn queue(&self) -> Option<&Queue> {
        self.child.queue()
    }

    fn each_strides(&self, visit: &mut dyn FnMut(Strides)) {
        // `shape` has reported any error.
        let Ok((folded, _)) = self.folded() else { return };
        self.child.each_strides(&mut |strides| {
            visit(std::array::from_fn(|depth| strides.get(depth + usize::from(depth >= folded)).copied().unwrap_or(0)));
        });
    }

    fn reader<'s>(&'s self, frame: &Frame) -> Result<impl Reader<B> + use<'s, N, B, F>> {
        let ((depth, len), slot) = (self.folded()?, Specialized(frame.slots.len()));
        let (child, first, next) = (self.child.reader(&frame.with_axis(depth, len)?)?, self.first, self.next);
        Ok(closure!(|index: Index| fold_slot(child, index, slot, len, first, next)))
    }

    fn store_in_steps(&self, queue: &Queue) -> Result<Array<B>> {
        let child = store::evaluate_part(queue, &self.child)?;
        store::evaluate_fused(queue, &Fold { child: child.view(), axis: self.axis, first: self.first, next: self.next })
    }
}

#[device]
fn fold_slot<T, B>(
    read: impl Fn(Index) -> T,
    index: Index,
    Specialized(slot): Specialized<usize>,
    len: usize,
    first: B,
    next: impl Fn(B, T) -> B,
) -> B {
    let mut total = first;
    for at in 0..len {
        total = next(total, read(with_slot(index, slot, at)));
    }
    total
}
