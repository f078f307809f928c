//! Conversions to and from the arrays of `ndarray`.

use crate::array::{Array, ArrayBase};
use crate::storage::Storage;
use cl_runtime::{DeviceType, Error, Queue, Result};
use ndarray::{ArrayD, ArrayRef, Dimension};

impl<T: DeviceType> Array<T> {
    /// A copy of an array or a view of `ndarray`, with any strides.
    pub fn from_ndarray<D: Dimension>(queue: &Queue, array: &ArrayRef<T, D>) -> Result<Self> {
        match array.as_slice() {
            Some(values) => Self::from_buffer(queue, array.shape(), queue.buffer(values)?),
            None => Self::from_shape_vec(queue, array.shape(), array.iter().copied().collect()),
        }
    }
}

impl<T: DeviceType, S: Storage<Elem = T>> ArrayBase<S> {
    /// Waits for the elements, and copies them to an array of `ndarray`.
    pub fn to_ndarray(&self) -> Result<ArrayD<T>> {
        ArrayD::from_shape_vec(self.shape(), self.to_vec()?).map_err(|error| Error::shape("to_ndarray", error))
    }
}
