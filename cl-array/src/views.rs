//! Other ways to see the same elements. None of them moves data.

use crate::array::{ArrayBase, ArrayView, ArrayViewMut};
use crate::shape::{self, Axis, IntoShape};
use crate::slicing::SliceElem;
use crate::storage::{Storage, StorageMut};
use cl_runtime::{DeviceType, Result};

/// Views. As in `ndarray`, those that take `self` suit a chain of cuts whose result must outlive the statement.
impl<T: DeviceType, S: Storage<Elem = T>> ArrayBase<S> {
    /// The whole array.
    pub fn view(&self) -> ArrayView<'_, T> {
        ArrayBase { storage: self.storage.shared(), layout: self.layout }
    }

    /// The part that [`s!`](crate::s) describes.
    pub fn slice(&self, entries: &[SliceElem]) -> Result<ArrayView<'_, T>> {
        self.view().slice_move(entries)
    }

    /// Like [`slice`](Self::slice).
    pub fn slice_move(self, entries: &[SliceElem]) -> Result<Self> {
        Ok(Self { layout: self.layout.sliced("slice", entries)?, ..self })
    }

    /// The part at one index of an axis, without that axis.
    pub fn index_axis(&self, axis: Axis, index: usize) -> Result<ArrayView<'_, T>> {
        Ok(ArrayBase { layout: self.layout.sliced_along("index_axis", axis, index.into())?, ..self.view() })
    }

    /// The transpose: the axes in reverse order.
    pub fn t(&self) -> ArrayView<'_, T> {
        self.view().reversed_axes()
    }

    /// Like [`t`](Self::t).
    #[must_use]
    pub fn reversed_axes(self) -> Self {
        Self { layout: self.layout.reversed(), ..self }
    }

    /// The array whose axis `i` is this one's axis `order[i]`.
    pub fn permuted_axes(self, order: impl IntoShape) -> Result<Self> {
        Ok(Self { layout: self.layout.permuted(order.into_lengths().as_ref())?, ..self })
    }

    /// The array with a new axis of length 1, which then has the given number.
    pub fn insert_axis(self, axis: Axis) -> Result<Self> {
        Ok(Self { layout: self.layout.with_new_axis("insert_axis", axis)?, ..self })
    }

    /// The elements repeated along new leading axes, and along those of length 1.
    pub fn broadcast(&self, shape: impl IntoShape) -> Result<ArrayView<'_, T>> {
        Ok(ArrayBase { layout: self.layout.broadcast(shape::checked("broadcast", shape)?)?, ..self.view() })
    }

    /// The same elements in the same order, in another shape. It is an `Err` if they would have to be copied for that.
    pub fn to_shape(&self, shape: impl IntoShape) -> Result<ArrayView<'_, T>> {
        self.view().into_shape(shape)
    }

    /// Like [`to_shape`](Self::to_shape).
    pub fn into_shape(self, shape: impl IntoShape) -> Result<Self> {
        Ok(Self { layout: self.layout.reshaped(shape::checked("reshape", shape)?)?, ..self })
    }
}

impl<T: DeviceType, S: StorageMut<Elem = T>> ArrayBase<S> {
    /// Like [`view`](Self::view), for writing.
    pub fn view_mut(&mut self) -> ArrayViewMut<'_, T> {
        ArrayBase { storage: self.storage.unique(), layout: self.layout }
    }

    /// Like [`slice`](Self::slice), for writing.
    pub fn slice_mut(&mut self, entries: &[SliceElem]) -> Result<ArrayViewMut<'_, T>> {
        self.view_mut().slice_move(entries)
    }

    /// Like [`index_axis`](Self::index_axis), for writing.
    pub fn index_axis_mut(&mut self, axis: Axis, index: usize) -> Result<ArrayViewMut<'_, T>> {
        Ok(ArrayBase { layout: self.layout.sliced_along("index_axis", axis, index.into())?, ..self.view_mut() })
    }
}
