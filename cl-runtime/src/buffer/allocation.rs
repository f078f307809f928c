//! Host memory for the elements of a buffer.

use super::Element;
use crate::{Error, Result};
use std::alloc::{Layout, alloc, dealloc};
use std::mem::ManuallyDrop;
use std::ptr::NonNull;

/// Uninitialised room for some elements. It is reached only through raw pointers, so parts can be lent separately.
pub(crate) struct HostArray {
    start: NonNull<u8>,
    layout: Layout,
    element_size: usize,
}

// SAFETY: it only owns memory, and every element type is `Send` and `Sync`. Whoever uses a pointer rules out races.
unsafe impl Send for HostArray {}
// SAFETY: as above.
unsafe impl Sync for HostArray {}

impl HostArray {
    pub(crate) fn new(element: &Element, len: usize) -> Result<Self> {
        Self::aligned(element, len, 1)
    }

    /// Its start and its size are multiples of `alignment`, which is a power of two.
    pub(super) fn aligned(element: &Element, len: usize, alignment: usize) -> Result<Self> {
        let bytes = element.size().saturating_mul(len);
        // At least one byte, so that even an empty array has an aligned address.
        let layout = Layout::from_size_align(bytes.max(1), element.layout.align().max(alignment));
        let layout = layout.map_err(|_| Error::HostMemory { bytes })?.pad_to_align();
        // SAFETY: the size is not zero.
        let start = NonNull::new(unsafe { alloc(layout) }).ok_or(Error::HostMemory { bytes })?;
        Ok(Self { start, layout, element_size: element.size() })
    }

    /// Takes over the vector's memory, or gives back one that has none.
    pub(super) fn adopt<T: Copy>(values: Vec<T>) -> Result<Self, Vec<T>> {
        let layout = Layout::array::<T>(values.capacity()).ok().filter(|layout| layout.size() > 0);
        let Some(layout) = layout else { return Err(values) };
        // SAFETY: a vector's pointer is never null.
        let start = unsafe { NonNull::new_unchecked(ManuallyDrop::new(values).as_mut_ptr()) };
        Ok(Self { start: start.cast(), layout, element_size: size_of::<T>() })
    }

    /// The address of an element, or of the end.
    pub(crate) fn at(&self, index: usize) -> *mut u8 {
        self.start.as_ptr().wrapping_add(index * self.element_size)
    }
}

impl Drop for HostArray {
    fn drop(&mut self) {
        // SAFETY: it was allocated with this layout, and elements are `Copy`.
        unsafe { dealloc(self.start.as_ptr(), self.layout) };
    }
}
