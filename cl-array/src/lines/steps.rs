//! The chain of steps. It can run as one reduction after another, or give a device closure for [one kernel](super::by_groups).

use super::share::{Held, Share};
use crate::frame::Frame;
use crate::node::{Given, Map, Node, Zip, call_with_two};
use crate::reduce::{Operator, Reduced};
use crate::store::{self, Sink};
use cl_runtime::prelude::*;
use cl_runtime::{KernelClosure, Result};
use std::marker::PhantomData;

/// A closure with which a group takes its line through the steps.
pub trait Runner<T>: KernelClosure<Native: Fn(NdItem, Share) -> Held<T>> {}

impl<T, F: KernelClosure<Native: Fn(NdItem, Share) -> Held<T>>> Runner<T> for F {}

pub trait Steps: Copy {
    type Elem: DeviceType;
    type Source: Node;

    /// The bytes of the largest element that goes into a step or comes out of one.
    const LARGEST_ELEMENT: usize;

    fn source(&self) -> &Self::Source;

    /// The frame's first slot runs along the line.
    fn runner<'s>(&'s self, frame: &Frame) -> Result<impl Runner<Self::Elem> + use<'s, Self>>;

    /// Stores the totals of each step, and gives the sink an expression that reads them.
    fn in_passes<S: Sink<Self::Elem>>(&self, reduced: Reduced, sink: &mut S) -> Result<S::Output>;
}

#[derive(Clone, Copy)]
pub struct Start<N>(pub N);

impl<N: Node> Steps for Start<N> {
    type Elem = N::Elem;
    type Source = N;

    const LARGEST_ELEMENT: usize = size_of::<N::Elem>();

    fn source(&self) -> &N {
        &self.0
    }

    fn runner<'s>(&'s self, frame: &Frame) -> Result<impl Runner<N::Elem> + use<'s, N>> {
        let read = self.0.reader(frame)?;
        Ok(closure!(|_it: NdItem, share: Share| share.read(read)))
    }

    fn in_passes<S: Sink<N::Elem>>(&self, _: Reduced, sink: &mut S) -> Result<S::Output> {
        store::pour(store::queue_of(&self.0)?, &self.0, sink)
    }
}

/// Its total is an `R`, and it makes elements of `U`.
#[derive(Clone, Copy)]
pub struct Step<Before, Term, Op, Combine, R, U> {
    before: Before,
    term: Term,
    op: Op,
    combine: Combine,
    types: PhantomData<(R, U)>,
}

impl<Before, Term, Op, Combine, R, U> Step<Before, Term, Op, Combine, R, U> {
    pub fn new(before: Before, term: Term, op: Op, combine: Combine) -> Self {
        Self { before, term, op, combine, types: PhantomData }
    }
}

impl<Before, Term, Op, Combine, R, U> Steps for Step<Before, Term, Op, Combine, R, U>
where
    Before: Steps,
    Term: KernelClosure<Native: Fn(Before::Elem) -> R>,
    Op: Operator<R>,
    Combine: KernelClosure<Native: Fn(Before::Elem, R) -> U>,
    R: DeviceType,
    U: DeviceType,
{
    type Elem = U;
    type Source = Before::Source;

    const LARGEST_ELEMENT: usize =
        if size_of::<U>() > Before::LARGEST_ELEMENT { size_of::<U>() } else { Before::LARGEST_ELEMENT };

    fn source(&self) -> &Before::Source {
        self.before.source()
    }

    fn runner<'s>(&'s self, frame: &Frame) -> Result<impl Runner<U> + use<'s, Before, Term, Op, Combine, R, U>> {
        let (earlier, term, op, combine) = (self.before.runner(frame)?, self.term, self.op, self.combine);
        Ok(closure!(|it: NdItem, share: Share| {
            let held = call_with_two(earlier, it, share);
            let total = share.total(it, held, term, op);
            share.map(held, |element| call_with_two(combine, element, total))
        }))
    }

    fn in_passes<S: Sink<U>>(&self, reduced: Reduced, sink: &mut S) -> Result<S::Output> {
        self.before.in_passes(reduced, &mut Pending { step: self, reduced, sink })
    }
}

/// A step that waits for the expression that those before it make.
struct Pending<'a, Step, S> {
    step: &'a Step,
    reduced: Reduced,
    sink: &'a mut S,
}

impl<T, Before, Term, Op, Combine, R, U, S> Sink<T> for Pending<'_, Step<Before, Term, Op, Combine, R, U>, S>
where
    Term: KernelClosure<Native: Fn(T) -> R>,
    Op: Operator<R>,
    Combine: KernelClosure<Native: Fn(T, R) -> U>,
    R: DeviceType,
    U: DeviceType,
    S: Sink<U>,
{
    type Output = S::Output;

    fn take<N: Node<Elem = T>>(&mut self, node: &N) -> Result<S::Output> {
        let totals = self.reduced.run(&Map::new(*node, self.step.term), None, self.step.op)?;
        store::pour(totals.queue(), &Zip(*node, &totals, Given::new(self.step.combine)), self.sink)
    }
}
