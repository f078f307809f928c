//! Work in which each element needs a total of its line, as in a softmax.

mod by_groups;
mod share;
mod steps;

pub use steps::{Start, Steps};

use crate::array::Array;
use crate::layout::Layout;
use crate::node::Node;
use crate::reduce::Reduced;
use crate::shape::Axis;
use crate::statistics;
use crate::store::{self, NewArray};
use cl_runtime::prelude::*;
use cl_runtime::{KernelClosure, Result};
use std::fmt;
use steps::Step;

/// The lines along one axis of an expression, and the steps that they are to go through. [`lines`](crate::Expression::lines) makes it.
///
/// Each step reduces every line to a total, and then combines each element with the total of its line. A reduction such
/// as [`sum_axis`](crate::Expression::sum_axis) can do the same, but reads the whole array before the next can begin. Here a
/// GPU takes a line through all the steps while it is in its registers. That needs the last axis, with a few hundred or a few
/// thousand elements that lie side by side.
///
/// ```
/// use cl_array::prelude::*;
/// use cl_runtime::prelude::*;
///
/// let scores = Array::from_shape_vec(&Queue::new()?, [2, 2], vec![900.0f32, 900.0, 0.0, -900.0])?;
/// let weights = scores.lines(Axis(1)).zip_max(closure!(|score: f32, max: f32| (score - max).exp()));
/// let softmax = weights.zip_sum(closure!(|weight: f32, sum: f32| weight / sum)).eval()?;
/// assert_eq!(softmax.to_vec()?, [0.5, 0.5, 1.0, 0.0]);
/// # Ok::<(), cl_runtime::Error>(())
/// ```
#[derive(Clone, Copy)]
#[must_use = "the steps do nothing until they are evaluated"]
pub struct Lines<S> {
    pub(crate) steps: S,
    pub(crate) axis: Axis,
}

impl<T: DeviceType, S: Steps<Elem = T>> Lines<S> {
    /// Replaces each element with `combine(element, sum)`.
    pub fn zip_sum<U: DeviceType>(
        self,
        combine: impl KernelClosure<Native: Fn(T, T) -> U>,
    ) -> Lines<impl Steps<Elem = U>>
    where
        T: DeviceNum,
    {
        self.zip_reduced(itself(), statistics::plus(), combine)
    }

    /// Replaces each element with `combine(element, greatest)`. A NaN is the greatest only if there is nothing else.
    pub fn zip_max<U: DeviceType>(
        self,
        combine: impl KernelClosure<Native: Fn(T, T) -> U>,
    ) -> Lines<impl Steps<Elem = U>>
    where
        T: DevicePartialOrd,
    {
        self.zip_reduced(itself(), statistics::extreme::<T, true>(), combine)
    }

    /// Replaces each element with `combine(element, total)`. For the total, `op` joins what `term` makes of each element
    /// of the line, in any grouping and **any order**.
    pub fn zip_reduced<R: DeviceType, U: DeviceType>(
        self,
        term: impl KernelClosure<Native: Fn(T) -> R>,
        op: impl KernelClosure<Native: Fn(R, R) -> R>,
        combine: impl KernelClosure<Native: Fn(T, R) -> U>,
    ) -> Lines<impl Steps<Elem = U>> {
        Lines { steps: Step::new(self.steps, term, op, combine), axis: self.axis }
    }

    /// Runs the steps, and stores the elements in a new array.
    pub fn eval(self) -> Result<Array<T>> {
        let source = self.steps.source();
        let (queue, shape) = (store::queue_of(source)?, source.shape()?);
        let reduced = Reduced::new("lines", shape, Some(&[self.axis]))?;
        if shape.contains(&0) {
            return Array::blank(queue, Layout::standard(shape));
        }
        match by_groups::evaluate(queue, &self.steps, self.axis)? {
            Some(result) => Ok(result),
            None => self.steps.in_passes(reduced, &mut NewArray(queue)),
        }
    }
}

fn itself<T: DeviceType>() -> impl KernelClosure<Native: Fn(T) -> T> {
    closure!(|element: T| element)
}

impl<S: Steps> fmt::Debug for Lines<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shape = self.steps.source().shape();
        f.debug_struct("Lines").field("shape", &shape).field("axis", &self.axis).finish_non_exhaustive()
    }
}
