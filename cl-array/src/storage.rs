//! What holds an array's elements: a buffer of its own, or a borrow of one.

use crate::sealed::Sealed;
use cl_runtime::prelude::*;

/// How an array holds its elements. It lets a function take an array or a view, as `&ArrayBase<impl Storage<Elem = f32>>`.
pub trait Storage: Sealed {
    /// The type of the elements.
    type Elem: DeviceType;

    #[doc(hidden)]
    fn shared(&self) -> Shared<'_, Self::Elem>;
}

/// The [`Storage`] of an array that can be written.
pub trait StorageMut: Storage {
    #[doc(hidden)]
    fn unique(&mut self) -> Unique<'_, Self::Elem>;
}

pub struct Owned<T> {
    pub(crate) queue: Queue,
    pub(crate) buffer: Buffer<T>,
}

#[derive(Clone, Copy)]
pub struct Shared<'a, T> {
    pub(crate) queue: &'a Queue,
    pub(crate) elements: &'a Slice<T>,
}

pub struct Unique<'a, T> {
    pub(crate) queue: &'a Queue,
    pub(crate) elements: &'a mut Slice<T>,
}

impl<T> Sealed for Owned<T> {}
impl<T> Sealed for Shared<'_, T> {}
impl<T> Sealed for Unique<'_, T> {}

impl<T: DeviceType> Storage for Owned<T> {
    type Elem = T;

    fn shared(&self) -> Shared<'_, T> {
        Shared { queue: &self.queue, elements: &self.buffer }
    }
}

impl<T: DeviceType> Storage for Shared<'_, T> {
    type Elem = T;

    fn shared(&self) -> Shared<'_, T> {
        *self
    }
}

impl<T: DeviceType> Storage for Unique<'_, T> {
    type Elem = T;

    fn shared(&self) -> Shared<'_, T> {
        Shared { queue: self.queue, elements: self.elements }
    }
}

impl<T: DeviceType> StorageMut for Owned<T> {
    fn unique(&mut self) -> Unique<'_, T> {
        Unique { queue: &self.queue, elements: &mut self.buffer }
    }
}

impl<T: DeviceType> StorageMut for Unique<'_, T> {
    fn unique(&mut self) -> Unique<'_, T> {
        Unique { queue: self.queue, elements: self.elements }
    }
}
