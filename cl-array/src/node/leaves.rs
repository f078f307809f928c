//! The nodes without children.

use super::{Node, Reader};
use crate::array::{Array, ArrayBase, ArrayView};
use crate::frame::Frame;
use crate::layout::{Layout, Strides};
use crate::shape::Shape;
use crate::storage::Storage;
use crate::store;
use crate::walk::{Index, Walk, place};
use cl_runtime::Result;
use cl_runtime::prelude::*;

fn read<T: DeviceType>(elements: &Slice<T>, Walk(pattern, near, far): Walk) -> impl Reader<T> {
    closure!(|index: Index| elements[place(pattern, near, far, index)])
}

macro_rules! arrays {
    ($([$($generics:tt)*] [$($captured:tt)*] $array:ty => $element:ty;)*) => {$(
        impl<$($generics)*> Node for $array {
            type Elem = $element;

            const ARRAYS: usize = 1;

            fn shape(&self) -> Result<Shape> {
                Ok(self.layout.shape)
            }

            fn queue(&self) -> Option<&Queue> {
                Some(self.storage.shared().queue)
            }

            fn each_strides(&self, visit: &mut dyn FnMut(Strides)) {
                visit(self.layout.by_depth());
            }

            fn reader<'s>(&'s self, frame: &Frame) -> Result<impl Reader<$element> + use<'s, $($captured)*>> {
                Ok(read(self.storage.shared().elements, Walk::through(&self.layout, frame)))
            }

            fn store_in_steps(&self, queue: &Queue) -> Result<Array<$element>> {
                store::evaluate_fused(queue, self)
            }
        }
    )*};
}

arrays! {
    ['a, S: Storage] ['a, S] &'a ArrayBase<S> => S::Elem;
    ['a, T: DeviceType] ['a, T] ArrayView<'a, T> => T;
}

/// One value, without axes.
#[derive(Clone, Copy)]
pub struct Scalar<T>(pub T);

impl<T: DeviceType> Node for Scalar<T> {
    type Elem = T;

    const ARRAYS: usize = 0;

    fn shape(&self) -> Result<Shape> {
        Ok(Shape::new())
    }

    fn queue(&self) -> Option<&Queue> {
        None
    }

    fn each_strides(&self, _: &mut dyn FnMut(Strides)) {}

    fn reader<'s>(&'s self, _: &Frame) -> Result<impl Reader<T> + use<'s, T>> {
        let value = self.0;
        Ok(closure!(|_index: Index| value))
    }

    fn store_in_steps(&self, queue: &Queue) -> Result<Array<T>> {
        Array::from_elem(queue, (), self.0)
    }
}

/// The place that each element would have under a layout. It reads no memory.
#[derive(Clone, Copy)]
pub struct Places(pub Layout);

impl Node for Places {
    type Elem = usize;

    const ARRAYS: usize = 1;

    fn shape(&self) -> Result<Shape> {
        Ok(self.0.shape)
    }

    fn queue(&self) -> Option<&Queue> {
        None
    }

    fn each_strides(&self, visit: &mut dyn FnMut(Strides)) {
        visit(self.0.by_depth());
    }

    fn reader<'s>(&'s self, frame: &Frame) -> Result<impl Reader<usize> + use<'s>> {
        let Walk(pattern, near, far) = Walk::through(&self.0, frame);
        Ok(closure!(|index: Index| place(pattern, near, far, index)))
    }

    fn store_in_steps(&self, queue: &Queue) -> Result<Array<usize>> {
        store::evaluate_fused(queue, self)
    }
}
