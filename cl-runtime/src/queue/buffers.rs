//! Making buffers and arenas.

use super::Queue;
use crate::{Arena, Buffer, DeviceType, Plain, Result};

impl Queue {
    /// A buffer that holds a copy of `values`.
    pub fn buffer<T: DeviceType>(&self, values: &[T]) -> Result<Buffer<T>> {
        Buffer::copy_of(&self.home, values)
    }

    /// A buffer that takes over the vector.
    ///
    /// On the host executor it uses the vector's memory. So it does on a device with [`Aspect::UnifiedMemory`](crate::Aspect),
    /// for [`Plain`] elements. Otherwise it copies them, and frees the vector.
    ///
    /// A vector is seldom as well aligned as hand-written OpenCL C may assume, and [`launch_raw`](Self::launch_raw) and
    /// `to_ocl` refuse a buffer that works in such a one.
    pub fn buffer_from_vec<T: DeviceType>(&self, values: Vec<T>) -> Result<Buffer<T>> {
        Buffer::from_vec(&self.home, values)
    }

    /// A buffer of `len` copies of `value`.
    pub fn filled<T: DeviceType>(&self, len: usize, value: T) -> Result<Buffer<T>> {
        Buffer::filled_with(&self.home, len, value)
    }

    /// A buffer of `len` elements whose bytes are all zero.
    pub fn zeroed<T: Plain>(&self, len: usize) -> Result<Buffer<T>> {
        Buffer::of_zeros(&self.home, len)
    }

    /// A buffer of `len` unspecified, but valid, elements, for a kernel to overwrite.
    ///
    /// When it is dropped the queue keeps its memory for a later call, so a loop that needs temporary buffers neither
    /// allocates nor waits. What is kept is freed with the queue, or when one of its buffers would not otherwise fit.
    ///
    /// ```
    /// use cl_runtime::prelude::*;
    ///
    /// let queue = Queue::new()?;
    /// let mut squares = queue.scratch::<usize>(4)?;
    /// queue.parallel_for(4, lambda!(|it| squares[it.global_id(0)] = it.global_id(0).pow(2)))?;
    /// assert_eq!(squares.to_vec()?, [0, 1, 4, 9]);
    /// # Ok::<(), cl_runtime::Error>(())
    /// ```
    pub fn scratch<T: DeviceType>(&self, len: usize) -> Result<Buffer<T>> {
        Buffer::from_spares(&self.home, len)
    }

    /// A buffer that holds a copy of an array or a view, with its last axis varying fastest.
    ///
    /// A kernel's axes go the other way round: an array of shape `(height, width)` is a [`View`](crate::View) of shape
    /// `[width, height]`. It needs the feature `ndarray-0_17`.
    ///
    /// ```
    /// use cl_runtime::Queue;
    /// use ndarray::array;
    ///
    /// let buffer = Queue::new()?.buffer_from_array(&array![[1, 2, 3], [4, 5, 6]].t())?;
    /// assert_eq!(buffer.to_array((3, 2))?, array![[1, 4], [2, 5], [3, 6]]);
    /// # Ok::<(), cl_runtime::Error>(())
    /// ```
    #[cfg(feature = "ndarray-0_17")]
    pub fn buffer_from_array<T: DeviceType, D: ndarray::Dimension>(
        &self,
        array: &ndarray::ArrayRef<T, D>,
    ) -> Result<Buffer<T>> {
        Buffer::copy_of_array(&self.home, array)
    }

    /// An empty arena with room for `capacity` values, at most 2³¹.
    pub fn arena<T: DeviceType>(&self, capacity: usize) -> Result<Arena<T>> {
        Arena::empty(&self.home, capacity)
    }
}
