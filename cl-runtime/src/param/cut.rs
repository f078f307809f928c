//! Parts of a buffer with a shape, and the parameters that take them.

use super::handles::misfit;
use super::{Inputs, Many, Param, Shaped, Whole};
use crate::launch::Arguments;
use crate::strided::Layout;
use crate::{DeviceType, Error, Result, Slice, Strided, StridedMut};
use cl_codegen::definition::Parameter;
use cl_lang::__private::Nominal;
use std::ops::Deref;

/// A part of a [`Shaped`] buffer: what a launch passes for a [`Strided`] or a [`StridedMut`].
///
/// A launch counts as using the whole slice that it was cut from.
#[derive(Clone, Copy, Debug)]
pub struct Cut<S, const D: usize> {
    slice: S,
    layout: Layout<D>,
}

impl<T, S: Deref<Target = Slice<T>>, const D: usize> Shaped<S, D> {
    /// All of it. This and the other ways to cut are an `Err` unless the shape has as many elements as the slice.
    pub fn strided(self) -> Result<Cut<S, D>> {
        let Self(slice, shape) = self;
        match misfit(shape, slice.len()) {
            Some(problem) => Err(Error::shape("strided", problem)),
            None => Ok(Cut { slice, layout: Layout::dense(shape) }),
        }
    }

    /// See [`Cut::window`].
    pub fn window(self, corner: [usize; D], shape: [usize; D]) -> Result<Cut<S, D>> {
        self.strided()?.window(corner, shape)
    }

    /// See [`Cut::step_by`].
    pub fn step_by(self, steps: [usize; D]) -> Result<Cut<S, D>> {
        self.strided()?.step_by(steps)
    }

    /// See [`Cut::transposed`].
    pub fn transposed(self) -> Result<Cut<S, D>> {
        self.strided().map(Cut::transposed)
    }
}

impl<S, const D: usize> Cut<S, D> {
    /// The length of each axis.
    pub fn shape(&self) -> [usize; D] {
        self.layout.shape()
    }

    /// The part of that shape which starts at `corner`. It is an `Err` unless that lies inside this one.
    pub fn window(self, corner: [usize; D], shape: [usize; D]) -> Result<Self> {
        if !self.layout.has_window(corner, shape) {
            let problem = format!("a window of shape {shape:?} at {corner:?} does not lie within {:?}", self.shape());
            return Err(Error::shape("window", problem));
        }
        Ok(Self { layout: self.layout.window(corner, shape), ..self })
    }

    /// The first element along each axis, and then every one a step further. It is an `Err` if a step is zero.
    pub fn step_by(self, steps: [usize; D]) -> Result<Self> {
        if steps.contains(&0) {
            return Err(Error::shape("step_by", format!("a step must not be zero, and one of {steps:?} is")));
        }
        Ok(Self { layout: self.layout.step_by(steps), ..self })
    }

    /// The same elements with the axes in reverse order.
    pub fn transposed(self) -> Self {
        Self { layout: self.layout.transposed(), ..self }
    }

    pub(super) fn shared<T>(&self) -> Cut<&Slice<T>, D>
    where
        S: Deref<Target = Slice<T>>,
    {
        Cut { slice: &self.slice, layout: self.layout }
    }
}

impl<T, const D: usize> Cut<&mut Slice<T>, D> {
    pub(super) fn reborrow(&mut self) -> Cut<&mut Slice<T>, D> {
        Cut { slice: self.slice, layout: self.layout }
    }
}

// SAFETY: a read-only range of `T`, then the layout.
unsafe impl<T: DeviceType, const D: usize> Param<Whole> for Strided<'_, T, D> {
    type Argument<'k> = Cut<&'k Slice<T>, D>;
    type Borrowed<'a> = Strided<'a, T, D>;

    fn parameter() -> Parameter {
        Parameter::Struct(Self::ADT, vec![<&[T] as Param<Many>>::parameter(), Layout::<D>::parameter()])
    }

    fn bind<'k: 'launch, 'launch>(cut: Self::Argument<'k>, arguments: &mut Arguments<'launch>) {
        arguments.read(cut.slice);
        arguments.value(cut.layout);
    }

    fn on_host<'a>(inputs: &mut Inputs<'a>) -> Self::Borrowed<'a> {
        // SAFETY: a cut starts from a dense layout that fits its slice.
        unsafe { Strided::on_host(<&[T] as Param<Many>>::on_host(inputs), Layout::on_host(inputs)) }
    }
}

// SAFETY: a writable range of `T`, then the layout.
unsafe impl<T: DeviceType, const D: usize> Param<Whole> for StridedMut<'_, T, D> {
    type Argument<'k> = Cut<&'k mut Slice<T>, D>;
    type Borrowed<'a> = StridedMut<'a, T, D>;

    fn parameter() -> Parameter {
        Parameter::Struct(Self::ADT, vec![<&mut [T] as Param<Many>>::parameter(), Layout::<D>::parameter()])
    }

    fn bind<'k: 'launch, 'launch>(cut: Self::Argument<'k>, arguments: &mut Arguments<'launch>) {
        arguments.write(cut.slice);
        arguments.value(cut.layout);
    }

    fn on_host<'a>(inputs: &mut Inputs<'a>) -> Self::Borrowed<'a> {
        // SAFETY: a cut starts from a dense layout that fits its slice.
        unsafe { StridedMut::on_host(<&mut [T] as Param<Many>>::on_host(inputs), Layout::on_host(inputs)) }
    }

    fn refresh(&mut self) {
        // SAFETY: refreshing keeps the length.
        Param::<Many>::refresh(unsafe { self.elements_on_host() });
    }
}
