//! Buffers to and from the arrays of `ndarray`. A buffer holds an array in logical order, whatever its strides.

use super::{Buffer, Home, Slice};
use crate::fallible::try_with_capacity;
use crate::{DeviceType, Error, Result};
use ndarray::{Array, ArrayRef, Dimension, IntoDimension};
use std::borrow::Cow;
use std::sync::Arc;

impl<T: DeviceType> Buffer<T> {
    pub(crate) fn copy_of_array<D: Dimension>(home: &Arc<Home>, array: &ArrayRef<T, D>) -> Result<Self> {
        Self::copy_of(home, &in_logical_order(array)?)
    }
}

impl<T: DeviceType> Slice<T> {
    /// Copies the elements to a new array, whose shape must hold as many. It needs the feature `ndarray-0_17`.
    pub fn to_array<S: IntoDimension>(&self, shape: S) -> Result<Array<T, S::Dim>> {
        let shape = shape.into_dimension();
        self.check_shape("to_array", &shape)?;
        Array::from_shape_vec(shape, self.to_vec()?).map_err(|error| Error::shape("to_array", error))
    }

    /// Copies the elements into an array or a view that has as many. It needs the feature `ndarray-0_17`.
    pub fn read_into_array<D: Dimension>(&self, array: &mut ArrayRef<T, D>) -> Result<()> {
        self.check_shape("read_into_array", &array.raw_dim())?;
        if let Some(values) = array.as_slice_mut() {
            return self.read_into(values);
        }
        array.iter_mut().zip(self.to_vec()?).for_each(|(place, value)| *place = value);
        Ok(())
    }

    /// Replaces the elements with those of an array or a view that has as many. It needs the feature `ndarray-0_17`.
    pub fn write_array<D: Dimension>(&mut self, array: &ArrayRef<T, D>) -> Result<()> {
        self.check_shape("write_array", &array.raw_dim())?;
        self.write(&in_logical_order(array)?)
    }

    fn check_shape(&self, operation: &'static str, shape: &impl Dimension) -> Result<()> {
        if shape.size_checked() == Some(self.len()) {
            return Ok(());
        }
        let problem = format_args!("an array of shape {shape:?} does not fit a buffer of {} elements", self.len());
        Err(Error::shape(operation, problem))
    }
}

fn in_logical_order<T: Copy, D: Dimension>(array: &ArrayRef<T, D>) -> Result<Cow<'_, [T]>> {
    if let Some(values) = array.as_slice() {
        return Ok(Cow::Borrowed(values));
    }
    // A broadcast view can be far larger than its memory.
    let mut values = try_with_capacity(array.len())?;
    array.iter().for_each(|&value| values.push(value));
    Ok(Cow::Owned(values))
}
