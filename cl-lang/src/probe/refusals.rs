//! Methods and bounds that exist only to be found by a mistake, and to put it in words.

use super::{Slot, any};
use crate::{DeviceType, Local, NdItem};
use std::marker::PhantomData;
use std::ops::Deref;

#[diagnostic::on_unimplemented(
    message = "a lambda cannot use host memory",
    label = "not a `Buffer`",
    note = "copy it to the device first, with `queue.buffer(..)`"
)]
pub trait DeviceMemory {}

#[diagnostic::on_unimplemented(
    message = "a lambda gets a copy of this `{Self}`, and cannot change it",
    label = "not a `Buffer`",
    note = "write to an element of a buffer, or declare the variable inside the lambda"
)]
pub trait Writable {}

/// What `lambda!` finds for a variable that it cannot lend.
pub mod not_lending {
    use super::*;

    pub trait HostSlice {
        fn lend_to_lambda<A>(&self, _: A) -> Slot<&Self>
        where
            Self: DeviceMemory,
        {
            Slot::NEW
        }

        fn lend_to_lambda_for_writing<A>(&self, _: A) -> Slot<&mut Self>
        where
            Self: DeviceMemory,
        {
            Slot::NEW
        }
    }

    impl<T> HostSlice for [T] {}

    pub trait Value: DeviceType {
        fn lend_to_lambda_for_writing<A>(self, _: A) -> Slot<Self>
        where
            Self: Writable,
        {
            Slot::NEW
        }
    }

    impl<T: DeviceType> Value for T {}
}

#[diagnostic::on_unimplemented(
    message = "a device closure cannot use host memory",
    label = "not a `Buffer`",
    note = "copy it to the device first, with `queue.buffer(..)`"
)]
pub trait ClosureMemory {}

/// What `closure!` finds for a variable that it cannot capture.
pub mod not_capturing {
    use super::*;

    pub trait HostSlice<T> {
        fn lend_to_closure(&self) -> [T; 0]
        where
            Self: ClosureMemory,
        {
            []
        }
    }

    impl<T> HostSlice<T> for [T] {}
}

#[diagnostic::on_unimplemented(
    message = "a parameter of type `NdItem` or `Local` must be written with that name",
    label = "an alias hides it from the barrier checks"
)]
pub trait Spelled {}

/// The type of a parameter that is not written as `NdItem` or `Local`.
pub struct Alias<T: ?Sized>(PhantomData<T>);

impl<T: ?Sized> Alias<T> {
    pub const NEW: Self = Self(PhantomData);
}

impl Alias<NdItem> {
    pub fn check(&self, _: impl Spelled) {}
}

impl<T: ?Sized> Alias<Local<T>> {
    pub fn check(&self, _: impl Spelled) {}
}

/// Method lookup gets here for every other type.
pub struct Harmless;

impl Harmless {
    pub fn check(&self, (): ()) {}
}

impl<T: ?Sized> Deref for Alias<T> {
    type Target = Harmless;

    fn deref(&self) -> &Harmless {
        any()
    }
}
