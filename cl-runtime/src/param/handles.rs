//! Parameters that give a buffer more structure than a slice has.

use super::{Atomics, Inputs, Many, Param, Single, SingleAtomic, Whole};
use crate::launch::Arguments;
use crate::reduce::{Combine, Reducer};
use crate::{Arena, ArenaMut, ArenaRef, Atomic, AtomicNumber, DeviceType, Slice, View, ViewMut};
use cl_codegen::definition::Parameter;
use cl_lang::__private::{Element, Nominal, Total};

/// A buffer with a shape: what a launch passes for a [`View`] or a [`ViewMut`].
#[derive(Clone, Copy, Debug)]
pub struct Shaped<S, const D: usize>(pub(super) S, pub(super) [usize; D]);

impl<T> Slice<T> {
    /// The argument for a [`View`]. The launch is an `Err` unless the shape has as many elements as the slice.
    pub fn shaped<const D: usize>(&self, shape: [usize; D]) -> Shaped<&Self, D> {
        Shaped(self, shape)
    }

    /// The argument for a [`ViewMut`]. The launch is an `Err` unless the shape has as many elements as the slice.
    pub fn shaped_mut<const D: usize>(&mut self, shape: [usize; D]) -> Shaped<&mut Self, D> {
        Shaped(self, shape)
    }
}

/// What is wrong with a shape for that many elements, if anything.
pub(super) fn misfit<const D: usize>(shape: [usize; D], len: usize) -> Option<String> {
    let elements = shape.iter().fold(1usize, |product, extent| product.saturating_mul(*extent));
    (elements != len || len == usize::MAX)
        .then(|| format!("a view of shape {shape:?} does not fit a buffer of {len} elements"))
}

fn bind_shape<const D: usize>(shape: [usize; D], len: usize, arguments: &mut Arguments) {
    if let Some(problem) = misfit(shape, len) {
        arguments.reject(problem);
    }
    arguments.value(shape);
}

// SAFETY: a read-only range of `T`, then the shape.
unsafe impl<T: DeviceType, const D: usize> Param<Many> for View<'_, T, D> {
    type Argument<'k> = Shaped<&'k Slice<T>, D>;
    type Borrowed<'a> = View<'a, T, D>;

    fn parameter() -> Parameter {
        Parameter::Struct(
            Self::ADT,
            vec![<&[T] as Param<Many>>::parameter(), <[usize; D] as Param<Whole>>::parameter()],
        )
    }

    fn bind<'k: 'launch, 'launch>(Shaped(slice, shape): Self::Argument<'k>, arguments: &mut Arguments<'launch>) {
        arguments.read(slice);
        bind_shape(shape, slice.len(), arguments);
    }

    fn on_host<'a>(inputs: &mut Inputs<'a>) -> Self::Borrowed<'a> {
        // SAFETY: `bind` has refused any shape that does not fit.
        unsafe { View::on_host(<&[T] as Param<Many>>::on_host(inputs), <[usize; D]>::on_host(inputs)) }
    }
}

// SAFETY: a writable range of `T`, then the shape.
unsafe impl<T: DeviceType, const D: usize> Param<Many> for ViewMut<'_, T, D> {
    type Argument<'k> = Shaped<&'k mut Slice<T>, D>;
    type Borrowed<'a> = ViewMut<'a, T, D>;

    fn parameter() -> Parameter {
        Parameter::Struct(
            Self::ADT,
            vec![<&mut [T] as Param<Many>>::parameter(), <[usize; D] as Param<Whole>>::parameter()],
        )
    }

    fn bind<'k: 'launch, 'launch>(Shaped(slice, shape): Self::Argument<'k>, arguments: &mut Arguments<'launch>) {
        let len = slice.len();
        arguments.write(slice);
        bind_shape(shape, len, arguments);
    }

    fn on_host<'a>(inputs: &mut Inputs<'a>) -> Self::Borrowed<'a> {
        // SAFETY: `bind` has refused any shape that does not fit.
        unsafe { ViewMut::on_host(<&mut [T] as Param<Many>>::on_host(inputs), <[usize; D]>::on_host(inputs)) }
    }

    fn refresh(&mut self) {
        // SAFETY: refreshing keeps the length.
        Param::<Many>::refresh(unsafe { self.elements_on_host() });
    }
}

// SAFETY: one writable range of `T`, which an `Atomic<T>` is laid out as.
unsafe impl<T: AtomicNumber> Param<Atomics> for &[Atomic<T>] {
    type Argument<'k> = &'k mut Slice<T>;
    type Borrowed<'a> = &'a [Atomic<T>];

    fn parameter() -> Parameter {
        Parameter::Slice { element: Atomic::<T>::element_type(), writable: true }
    }

    fn bind<'k: 'launch, 'launch>(slice: &'k mut Slice<T>, arguments: &mut Arguments<'launch>) {
        arguments.write(slice);
    }

    fn on_host<'a>(inputs: &mut Inputs<'a>) -> Self::Borrowed<'a> {
        // SAFETY: the input is the range that `bind` added, and all work-items reach it through cells on one thread.
        unsafe { inputs.next().as_ref() }
    }
}

// SAFETY: as for a slice of them, which the launch checks to have one element.
unsafe impl<T: AtomicNumber> Param<SingleAtomic> for &Atomic<T> {
    type Argument<'k> = &'k mut Slice<T>;
    type Borrowed<'a> = &'a Atomic<T>;

    fn parameter() -> Parameter {
        Parameter::Single { ty: Atomic::<T>::element_type(), writable: true }
    }

    fn bind<'k: 'launch, 'launch>(slice: &'k mut Slice<T>, arguments: &mut Arguments<'launch>) {
        arguments.write(slice);
    }

    fn on_host<'a>(inputs: &mut Inputs<'a>) -> Self::Borrowed<'a> {
        &<&[Atomic<T>] as Param<Atomics>>::on_host(inputs)[0]
    }
}

// SAFETY: one writable range of `T`, which the launch checks to have one element. The host passes its total instead.
unsafe impl<T: DeviceType, Op: Combine<T>> Param<Many> for Reducer<'_, T, Op> {
    type Argument<'k> = &'k mut Slice<T>;
    type Borrowed<'a> = Reducer<'a, T, Op>;

    fn parameter() -> Parameter {
        Self::parameter()
    }

    fn bind<'k: 'launch, 'launch>(slice: &'k mut Slice<T>, arguments: &mut Arguments<'launch>) {
        arguments.reduce::<T, Op>(slice);
    }

    fn on_host<'a>(inputs: &mut Inputs<'a>) -> Self::Borrowed<'a> {
        Reducer::on_host(<&mut Total<T> as Param<Single>>::on_host(inputs))
    }

    fn refresh(&mut self) {
        Param::<Single>::refresh(self.total_on_host());
    }
}

// SAFETY: the slots, then the count, both read-only.
unsafe impl<T: DeviceType> Param<Many> for ArenaRef<'_, T> {
    type Argument<'k> = &'k Arena<T>;
    type Borrowed<'a> = ArenaRef<'a, T>;

    fn parameter() -> Parameter {
        Parameter::Struct(Self::ADT, vec![<&[T] as Param<Many>>::parameter(), <&u32 as Param<Single>>::parameter()])
    }

    fn bind<'k: 'launch, 'launch>(arena: &'k Arena<T>, arguments: &mut Arguments<'launch>) {
        arguments.read(&arena.slots);
        arguments.read(&arena.used);
    }

    fn on_host<'a>(inputs: &mut Inputs<'a>) -> Self::Borrowed<'a> {
        ArenaRef::on_host(<&[T] as Param<Many>>::on_host(inputs), <&u32 as Param<Single>>::on_host(inputs))
    }
}

// SAFETY: the slots, then the count, both writable.
unsafe impl<T: DeviceType> Param<Many> for ArenaMut<'_, T> {
    type Argument<'k> = &'k mut Arena<T>;
    type Borrowed<'a> = ArenaMut<'a, T>;

    fn parameter() -> Parameter {
        let used = <&Atomic<u32> as Param<SingleAtomic>>::parameter();
        Parameter::Struct(Self::ADT, vec![<&mut [T] as Param<Many>>::parameter(), used])
    }

    fn bind<'k: 'launch, 'launch>(arena: &'k mut Arena<T>, arguments: &mut Arguments<'launch>) {
        arguments.write(&mut arena.slots);
        arguments.write(&mut arena.used);
    }

    fn on_host<'a>(inputs: &mut Inputs<'a>) -> Self::Borrowed<'a> {
        let slots = <&mut [T] as Param<Many>>::on_host(inputs);
        ArenaMut::on_host(slots, <&Atomic<u32> as Param<SingleAtomic>>::on_host(inputs))
    }

    fn refresh(&mut self) {
        Param::<Many>::refresh(self.slots_on_host());
    }
}
