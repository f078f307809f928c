//! Kernel parameters: what a launch passes for each, what the compiler is told, and what the host executor makes of it.

#![allow(missing_docs)]

mod capture;
mod closure;
mod cut;
mod handles;
mod lambda;
#[cfg(test)]
mod tests;

pub use capture::{Captures, Variable, capturing};
pub use closure::{Closure, DeviceClosure, KernelClosure, Outliving, closure};
pub use cut::Cut;
pub use handles::Shaped;
pub use lambda::{host_body, lambda, lending, on_host, parameter_of};

use crate::launch::Arguments;
use crate::launch::host::leak_local_memory;
use crate::{DeviceType, Item, Local, NdItem, Slice};
use cl_codegen::Adt;
use cl_codegen::definition::Parameter;
use cl_lang::__private::Element;
use cl_lang::host::RawInput;
use std::ptr::NonNull;

pub trait WorkItem {
    const PARAMETER: Parameter;
}

impl WorkItem for Item {
    const PARAMETER: Parameter = Parameter::Item;
}

impl WorkItem for NdItem {
    const PARAMETER: Parameter = Parameter::GroupItem;
}

/// The inputs of a launch on the host, which its parameters take in turn.
pub struct Inputs<'a>(std::slice::Iter<'a, RawInput>);

impl<'a> Inputs<'a> {
    /// # Safety
    ///
    /// They must be taken by the `Param` impls that bound them, in the same order. Their memory must last for `'a`,
    /// and no other thread may use what they can write.
    pub unsafe fn new(inputs: &'a [RawInput]) -> Self {
        Self(inputs.iter())
    }

    /// For a parameter whose type says `'static`.
    ///
    /// # Safety
    ///
    /// What is taken must not be used after the launch. Device code has nowhere to keep it.
    pub unsafe fn unbounded(&mut self) -> &mut Inputs<'static> {
        // SAFETY: the types differ only in a lifetime, for which the caller vouches.
        unsafe { NonNull::from(self).cast().as_mut() }
    }

    #[inline]
    fn next<T>(&mut self) -> NonNull<[T]> {
        let input = self.0.next().and_then(|input| Some((NonNull::new(input.pointer)?.cast(), input.len)));
        let (first, len) = input.unwrap_or((NonNull::dangling(), 0));
        NonNull::slice_from_raw_parts(first, len)
    }
}

/// The forms of [`Param`], which only keep its impls apart.
pub enum Whole {}
pub enum Single {}
pub enum Many {}
pub enum SingleAtomic {}
pub enum Atomics {}

/// A type that a kernel can take.
///
/// # Safety
///
/// `parameter`, `bind` and `on_host` must agree on the inputs: their number, order, kinds and types.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot take `{Self}`",
    label = "not a kernel parameter",
    note = "it can take a `DeviceType` by value or by reference, a slice of them, a `View`, or `Local` memory",
    note = "for a type of your own, add `#[derive(Clone, Copy, DeviceType)]`"
)]
pub unsafe trait Param<Form>: Sized {
    type Argument<'k>;

    /// `Self` with the lifetime of the inputs in place of its own, so that no reference outlives the work-item.
    type Borrowed<'a>;

    fn parameter() -> Parameter;

    /// The argument may outlive the launch. rustc would not shorten it by itself, since its type is a projection.
    fn bind<'k: 'launch, 'launch>(argument: Self::Argument<'k>, arguments: &mut Arguments<'launch>);

    fn on_host<'a>(inputs: &mut Inputs<'a>) -> Self::Borrowed<'a>;

    /// Derives its mutable references anew, after other work-items have had their turn with the same memory.
    fn refresh(&mut self) {}
}

pub fn refresh<P: Param<Form>, Form>(parameter: &mut P) {
    parameter.refresh();
}

// SAFETY: one value of type `T`.
#[diagnostic::do_not_recommend]
unsafe impl<T: DeviceType> Param<Whole> for T {
    type Argument<'k> = T;
    type Borrowed<'a> = T;

    fn parameter() -> Parameter {
        Parameter::Value(T::device_type())
    }

    fn bind<'k: 'launch, 'launch>(value: T, arguments: &mut Arguments<'launch>) {
        arguments.value(value);
    }

    fn on_host<'a>(inputs: &mut Inputs<'a>) -> Self::Borrowed<'a> {
        // SAFETY: the input is the value that `bind` added.
        unsafe { inputs.next::<T>().cast().read() }
    }
}

// SAFETY: one read-only range of `T`.
unsafe impl<T: DeviceType> Param<Many> for &[T] {
    type Argument<'k> = &'k Slice<T>;
    type Borrowed<'a> = &'a [T];

    fn parameter() -> Parameter {
        Parameter::Slice { element: T::device_type(), writable: false }
    }

    fn bind<'k: 'launch, 'launch>(slice: &'k Slice<T>, arguments: &mut Arguments<'launch>) {
        arguments.read(slice);
    }

    fn on_host<'a>(inputs: &mut Inputs<'a>) -> Self::Borrowed<'a> {
        // SAFETY: the input is the range that `bind` added, and the launch's borrow keeps writers away.
        unsafe { inputs.next().as_ref() }
    }
}

// SAFETY: one writable range of `T`.
unsafe impl<T: DeviceType> Param<Many> for &mut [T] {
    type Argument<'k> = &'k mut Slice<T>;
    type Borrowed<'a> = &'a mut [T];

    fn parameter() -> Parameter {
        Parameter::Slice { element: T::device_type(), writable: true }
    }

    fn bind<'k: 'launch, 'launch>(slice: &'k mut Slice<T>, arguments: &mut Arguments<'launch>) {
        arguments.write(slice);
    }

    fn on_host<'a>(inputs: &mut Inputs<'a>) -> Self::Borrowed<'a> {
        let mut elements = inputs.next::<T>();
        elements.as_ptr().expose_provenance();
        // SAFETY: the input is the range that `bind` added. Work-items take turns, and each refreshes its reference.
        unsafe { elements.as_mut() }
    }

    fn refresh(&mut self) {
        let first = std::ptr::with_exposed_provenance_mut(self.as_ptr().addr());
        // SAFETY: these are the same elements, reached through the pointer that `on_host` exposed.
        *self = unsafe { std::slice::from_raw_parts_mut(first, self.len()) };
    }
}

// SAFETY: one read-only range of `T`, which the launch checks to have one element.
unsafe impl<T: DeviceType> Param<Single> for &T {
    type Argument<'k> = &'k Slice<T>;
    type Borrowed<'a> = &'a T;

    fn parameter() -> Parameter {
        Parameter::Single { ty: T::device_type(), writable: false }
    }

    fn bind<'k: 'launch, 'launch>(slice: &'k Slice<T>, arguments: &mut Arguments<'launch>) {
        arguments.read(slice);
    }

    fn on_host<'a>(inputs: &mut Inputs<'a>) -> Self::Borrowed<'a> {
        &<&[T] as Param<Many>>::on_host(inputs)[0]
    }
}

// SAFETY: one writable range of `T`, which the launch checks to have one element.
unsafe impl<T: DeviceType> Param<Single> for &mut T {
    type Argument<'k> = &'k mut Slice<T>;
    type Borrowed<'a> = &'a mut T;

    fn parameter() -> Parameter {
        Parameter::Single { ty: T::device_type(), writable: true }
    }

    fn bind<'k: 'launch, 'launch>(slice: &'k mut Slice<T>, arguments: &mut Arguments<'launch>) {
        arguments.write(slice);
    }

    fn on_host<'a>(inputs: &mut Inputs<'a>) -> Self::Borrowed<'a> {
        &mut <&mut [T] as Param<Many>>::on_host(inputs)[0]
    }

    fn refresh(&mut self) {
        // SAFETY: this is the same element, reached through the pointer that `on_host` exposed.
        *self = unsafe { &mut *std::ptr::with_exposed_provenance_mut(std::ptr::from_ref::<T>(self).addr()) };
    }
}

fn local<T: Element>(len: Option<usize>) -> Parameter {
    Parameter::Struct(Adt::LOCAL, vec![Parameter::Local { element: T::element_type(), len }])
}

fn local_on_host<T: Element, Contents: ?Sized>(inputs: &mut Inputs) -> Local<Contents> {
    let elements = inputs.next::<T>();
    // SAFETY: the input is the group's memory, which the executor has filled with valid values.
    unsafe { Local::on_host(elements.cast(), elements.len(), leak_local_memory::<T::Stored>) }
}

// SAFETY: one local memory of `T`.
unsafe impl<T: Element, const N: usize> Param<Many> for Local<[T; N]> {
    type Argument<'k> = ();
    type Borrowed<'a> = Self;

    fn parameter() -> Parameter {
        local::<T>(Some(N))
    }

    fn bind<'k: 'launch, 'launch>((): (), arguments: &mut Arguments<'launch>) {
        arguments.local::<T::Stored>(N);
    }

    fn on_host<'a>(inputs: &mut Inputs<'a>) -> Self::Borrowed<'a> {
        local_on_host::<T, _>(inputs)
    }
}

// SAFETY: one local memory of `T`.
unsafe impl<T: Element> Param<Many> for Local<[T]> {
    type Argument<'k> = usize;
    type Borrowed<'a> = Self;

    fn parameter() -> Parameter {
        local::<T>(None)
    }

    fn bind<'k: 'launch, 'launch>(len: usize, arguments: &mut Arguments<'launch>) {
        arguments.local::<T::Stored>(len);
    }

    fn on_host<'a>(inputs: &mut Inputs<'a>) -> Self::Borrowed<'a> {
        local_on_host::<T, _>(inputs)
    }
}
