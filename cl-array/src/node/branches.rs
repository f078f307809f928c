//! The nodes that apply a function to each element of one child, or of two.

use super::{Node, Reader};
use crate::array::Array;
use crate::frame::Frame;
use crate::layout::Strides;
use crate::shape::{self, Shape};
use crate::store;
use crate::walk::Index;
use cl_runtime::prelude::*;
use cl_runtime::{KernelClosure, Result};
use std::marker::PhantomData;

/// A `closure!` cannot call one that it has captured, but it can pass that on to these.
#[device]
pub fn call<A, R>(function: impl Fn(A) -> R, a: A) -> R {
    function(a)
}

#[device]
pub fn call_with_two<A, B, R>(function: impl Fn(A, B) -> R, a: A, b: B) -> R {
    function(a, b)
}

#[derive(Clone, Copy)]
pub struct Map<N, F, U>(N, F, PhantomData<U>);

impl<N: Node, F: KernelClosure<Native: Fn(N::Elem) -> U>, U: DeviceType> Map<N, F, U> {
    pub fn new(child: N, function: F) -> Self {
        Self(child, function, PhantomData)
    }
}

impl<N: Node, F: KernelClosure<Native: Fn(N::Elem) -> U>, U: DeviceType> Node for Map<N, F, U> {
    type Elem = U;

    const ARRAYS: usize = N::ARRAYS;

    fn shape(&self) -> Result<Shape> {
        self.0.shape()
    }

    fn queue(&self) -> Option<&Queue> {
        self.0.queue()
    }

    fn each_strides(&self, visit: &mut dyn FnMut(Strides)) {
        self.0.each_strides(visit);
    }

    fn reader<'s>(&'s self, frame: &Frame) -> Result<impl Reader<U> + use<'s, N, F, U>> {
        let (child, function) = (self.0.reader(frame)?, self.1);
        Ok(closure!(|index: Index| call(function, call(child, index))))
    }

    fn store_in_steps(&self, queue: &Queue) -> Result<Array<U>> {
        store::evaluate_fused(queue, &Map::new(store::evaluate_part(queue, &self.0)?.view(), self.1))
    }
}

/// An operator or a closure. An operator's node must have a name, which a closure's type lacks.
#[diagnostic::on_unimplemented(
    message = "this operator does not take elements of `{A}` and `{B}`",
    note = "convert one side with `cast`, or combine the two with `zip`"
)]
pub trait Function<A, B>: Copy {
    type Output: DeviceType;

    fn closure(self) -> impl KernelClosure<Native: Fn(A, B) -> Self::Output>;
}

/// A closure that gives a `U`.
#[derive(Clone, Copy)]
pub struct Given<F, U>(F, PhantomData<U>);

impl<F, U> Given<F, U> {
    pub fn new(closure: F) -> Self {
        Self(closure, PhantomData)
    }
}

impl<A, B, F: KernelClosure<Native: Fn(A, B) -> U>, U: DeviceType> Function<A, B> for Given<F, U> {
    type Output = U;

    fn closure(self) -> impl KernelClosure<Native: Fn(A, B) -> U> {
        self.0
    }
}

#[derive(Clone, Copy)]
pub struct Pair;

impl<A: DeviceType, B: DeviceType> Function<A, B> for Pair {
    type Output = (A, B);

    fn closure(self) -> impl KernelClosure<Native: Fn(A, B) -> (A, B)> {
        closure!(|a: A, b: B| (a, b))
    }
}

pub fn pair<A, B>(a: A, b: B) -> Zip<A, B, Pair> {
    Zip(a, b, Pair)
}

#[derive(Clone, Copy)]
pub struct Zip<A, B, F>(pub(crate) A, pub(crate) B, pub(crate) F);

impl<A: Node, B: Node, F: Function<A::Elem, B::Elem>> Node for Zip<A, B, F> {
    type Elem = F::Output;

    const ARRAYS: usize = A::ARRAYS + B::ARRAYS;

    fn shape(&self) -> Result<Shape> {
        shape::broadcast(self.0.shape()?, self.1.shape()?)
    }

    fn queue(&self) -> Option<&Queue> {
        self.0.queue().or(self.1.queue())
    }

    fn each_strides(&self, visit: &mut dyn FnMut(Strides)) {
        self.0.each_strides(visit);
        self.1.each_strides(visit);
    }

    fn reader<'s>(&'s self, frame: &Frame) -> Result<impl Reader<F::Output> + use<'s, A, B, F>> {
        let (left, right, function) = (self.0.reader(frame)?, self.1.reader(frame)?, self.2.closure());
        Ok(closure!(|index: Index| call_with_two(function, call(left, index), call(right, index))))
    }

    fn store_in_steps(&self, queue: &Queue) -> Result<Array<F::Output>> {
        let (left, right) = (store::evaluate_part(queue, &self.0)?, store::evaluate_part(queue, &self.1)?);
        store::evaluate_fused(queue, &Zip(left.view(), right.view(), self.2))
    }
}
