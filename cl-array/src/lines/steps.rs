//! The chain of steps. It can run as one reduction after another, or give device closures for [one kernel](super::by_groups).

use super::by_groups::line_total;
use crate::frame::Frame;
use crate::node::{Given, Map, Node, Zip, call, call_with_two};
use crate::reduce::{Operator, Reduced};
use crate::store::{self, Sink};
use crate::walk::Index;
use cl_runtime::prelude::*;
use cl_runtime::{KernelClosure, Result};
use std::marker::PhantomData;

/// A closure with which a group works out the totals of its line.
pub trait Totaller<Totals>: KernelClosure<Native: Fn(NdItem, Index) -> Totals> {}

impl<Totals, F: KernelClosure<Native: Fn(NdItem, Index) -> Totals>> Totaller<Totals> for F {}

/// A closure that gives the element at an index, once the totals of its line are known.
pub trait LineReader<Totals, T>: KernelClosure<Native: Fn(Index, Totals) -> T> {}

impl<Totals, T, F: KernelClosure<Native: Fn(Index, Totals) -> T>> LineReader<Totals, T> for F {}

/// In a frame for these closures, the first slot runs along the line.
pub trait Steps: Copy {
    type Elem: DeviceType;
    /// That of each step.
    type Totals: DeviceType;
    type Source: Node;

    fn source(&self) -> &Self::Source;

    fn totaller<'s>(&'s self, frame: &Frame) -> Result<impl Totaller<Self::Totals> + use<'s, Self>>;

    fn reader<'s>(&'s self, frame: &Frame) -> Result<impl LineReader<Self::Totals, Self::Elem> + use<'s, Self>>;

    /// Stores the totals of each step, and gives the sink an expression that reads them.
    fn in_passes<S: Sink<Self::Elem>>(&self, reduced: Reduced, sink: &mut S) -> Result<S::Output>;
}

#[derive(Clone, Copy)]
pub struct Start<N>(pub N);

impl<N: Node> Steps for Start<N> {
    type Elem = N::Elem;
    type Totals = ();
    type Source = N;

    fn source(&self) -> &N {
        &self.0
    }

    fn totaller<'s>(&'s self, _: &Frame) -> Result<impl Totaller<()> + use<'s, N>> {
        Ok(closure!(|_it: NdItem, _index: Index| ()))
    }

    fn reader<'s>(&'s self, frame: &Frame) -> Result<impl LineReader<(), N::Elem> + use<'s, N>> {
        let read = self.0.reader(frame)?;
        Ok(closure!(|index: Index, _totals: ()| call(read, index)))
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
    type Totals = (Before::Totals, R);
    type Source = Before::Source;

    fn source(&self) -> &Before::Source {
        self.before.source()
    }

    fn totaller<'s>(
        &'s self,
        frame: &Frame,
    ) -> Result<impl Totaller<(Before::Totals, R)> + use<'s, Before, Term, Op, Combine, R, U>> {
        let (earlier, read) = (self.before.totaller(frame)?, self.before.reader(frame)?);
        let (len, term, op) = (frame.slots[0].len, self.term, self.op);
        Ok(closure!(|it: NdItem, index: Index| {
            let totals = call_with_two(earlier, it, index);
            (totals, line_total(it, index, len, |index| call(term, call_with_two(read, index, totals)), op))
        }))
    }

    fn reader<'s>(
        &'s self,
        frame: &Frame,
    ) -> Result<impl LineReader<(Before::Totals, R), U> + use<'s, Before, Term, Op, Combine, R, U>> {
        let (read, combine) = (self.before.reader(frame)?, self.combine);
        Ok(closure!(|index: Index, totals: (Before::Totals, R)| {
            call_with_two(combine, call_with_two(read, index, totals.0), totals.1)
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
