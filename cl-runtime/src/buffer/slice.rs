//! What can be done with a buffer or a range of one.

use super::{Access, Buffer, Element, SliceMut, SliceRef, View};
use crate::fallible::try_with_capacity;
use crate::{DeviceType, Error, Fault, Plain, Result};
use std::fmt;
use std::marker::PhantomData;
use std::ops::{Bound, Range, RangeBounds};

/// A range of a [`Buffer`], which is to it what `[T]` is to a `Vec<T>`.
///
/// A kernel's `&[T]` parameter takes a `&Slice<T>`, and its `&mut [T]` a `&mut Slice<T>`. Every method waits for the
/// launches that it depends on, and for no others.
///
/// A range that a panicking kernel could write is *marked*, and so is whatever is computed or copied from it. Reading
/// it gives that kernel's [`Fault`] until the range is overwritten or [`take_fault`](Self::take_fault) is called.
#[repr(transparent)]
pub struct Slice<T> {
    element: PhantomData<T>,
    /// Always one view. Being unsized keeps `mem::swap` from moving it out from under its borrow.
    view: [View],
}

impl<T> Slice<T> {
    /// The view's elements must be of type `T`.
    pub(super) fn new(view: &View) -> &Self {
        // SAFETY: `Self` is a transparent wrapper of `[View]`.
        unsafe { &*(std::ptr::from_ref(std::slice::from_ref(view)) as *const Self) }
    }

    /// The view's elements must be of type `T`, and no other view of them may be usable.
    pub(super) fn new_mut(view: &mut View) -> &mut Self {
        // SAFETY: `Self` is a transparent wrapper of `[View]`.
        unsafe { &mut *(std::ptr::from_mut(std::slice::from_mut(view)) as *mut Self) }
    }

    pub(crate) fn view(&self) -> &View {
        &self.view[0]
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.view().range.len()
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A part of this range, for reading. It is an `Err` if the part is out of bounds.
    pub fn slice(&self, range: impl RangeBounds<usize>) -> Result<SliceRef<'_, T>> {
        self.narrow(range).map(SliceRef::new)
    }

    /// A part of this range, for writing. It is an `Err` if the part is out of bounds.
    pub fn slice_mut(&mut self, range: impl RangeBounds<usize>) -> Result<SliceMut<'_, T>> {
        self.narrow(range).map(SliceMut::new)
    }

    /// The parts before `middle` and from it on. They can go to one launch, or to different devices and threads.
    pub fn split_at_mut(&mut self, middle: usize) -> Result<(SliceMut<'_, T>, SliceMut<'_, T>)> {
        Ok((SliceMut::new(self.narrow(..middle)?), SliceMut::new(self.narrow(middle..)?)))
    }

    fn narrow(&self, range: impl RangeBounds<usize>) -> Result<View> {
        self.view().between(range.start_bound().cloned(), range.end_bound().cloned())
    }

    /// Waits for the launches that write this range, and removes its mark. It then reads as the kernel left it.
    ///
    /// It is an `Err` if the mark, which is removed all the same, is a failure of the driver and not a panic.
    pub fn take_fault(&mut self) -> Result<Option<Fault>> {
        match self.view().take_mark() {
            Err(Error::Fault(fault)) => Ok(Some(fault)),
            other => other.map(|()| None),
        }
    }
}

impl<T: DeviceType> Slice<T> {
    /// Copies the elements to the host.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        let mut values = try_with_capacity::<T>(self.len())?;
        // SAFETY: the vector has room for the range, and a read that succeeds has initialised it.
        unsafe {
            self.view().read(values.as_mut_ptr().cast())?;
            values.set_len(self.len());
        }
        Ok(values)
    }

    /// Copies the elements into a host slice of the same length.
    pub fn read_into(&self, values: &mut [T]) -> Result<()> {
        same_length(self.len(), values.len())?;
        // SAFETY: `values` has room for the range, and a read stores only valid values.
        unsafe { self.view().read(values.as_mut_ptr().cast()) }
    }

    /// Copies one element to the host.
    pub fn get(&self, index: usize) -> Result<T> {
        Ok(self.slice(index..=index)?.to_vec()?[0])
    }

    /// Replaces one element. On a device it returns before the work is done.
    pub fn set(&mut self, index: usize, value: T) -> Result<()> {
        self.slice_mut(index..=index)?.fill(value)
    }

    /// A new buffer with a copy of the elements, made by the same queue. Allocating can fail, so buffers are not `Clone`.
    pub fn try_clone(&self) -> Result<Buffer<T>> {
        let mut copy = Buffer::new(View::allocate(self.view().home(), Element::of::<T>(), self.len())?);
        copy.copy_from(self)?;
        Ok(copy)
    }

    /// Replaces the elements with those of a host slice of the same length.
    pub fn write(&mut self, values: &[T]) -> Result<()> {
        same_length(values.len(), self.len())?;
        // SAFETY: there is a value for each element, and `self` is borrowed uniquely.
        unsafe { self.view().write(values.as_ptr().cast()) }
    }

    /// Sets every element to `value`. On a device it returns before the work is done.
    pub fn fill(&mut self, value: T) -> Result<()> {
        // SAFETY: the value is an element, and `self` is borrowed uniquely.
        unsafe { self.view().fill((&raw const value).cast()) }
    }

    /// Replaces the elements with those of another range of the same length, which may be on any device.
    ///
    /// Within one device it returns before the work is done.
    pub fn copy_from(&mut self, source: &Self) -> Result<()> {
        same_length(source.len(), self.len())?;
        // SAFETY: the types and lengths agree, and the borrows are those of this call.
        unsafe { self.view().copy_from(source.view()) }
    }
}

impl<T: Plain> Slice<T> {
    /// The elements, in host memory that the buffer keeps. They are transferred only if they have changed elsewhere.
    ///
    /// A device with [`Aspect::UnifiedMemory`](crate::Aspect) works in that same memory, so nothing is copied.
    pub fn map(&self) -> Result<&[T]> {
        let start = self.view().on_host(Access::Read)?;
        // SAFETY: the host's replica is current, and stays so and stays allocated while `self` is borrowed.
        Ok(unsafe { std::slice::from_raw_parts(start.cast(), self.len()) })
    }

    /// Like [`map`](Self::map), for writing. The next launch that uses the range takes it to its device.
    pub fn map_mut(&mut self) -> Result<&mut [T]> {
        let start = self.view().on_host(Access::Modify)?;
        // SAFETY: the host's replica is the only current one, and nothing else reaches the range during the borrow.
        Ok(unsafe { std::slice::from_raw_parts_mut(start.cast(), self.len()) })
    }
}

fn same_length(from: usize, to: usize) -> Result<()> {
    if from == to { Ok(()) } else { Err(Error::LengthMismatch { from, to }) }
}

impl<T> fmt::Debug for Slice<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}; {}]", std::any::type_name::<T>(), self.len())
    }
}

impl View {
    fn between(&self, start: Bound<usize>, end: Bound<usize>) -> Result<Self> {
        let len = self.range.len();
        let start = match start {
            Bound::Included(start) => Some(start),
            Bound::Excluded(start) => start.checked_add(1),
            Bound::Unbounded => Some(0),
        };
        let end = match end {
            Bound::Included(end) => end.checked_add(1),
            Bound::Excluded(end) => Some(end),
            Bound::Unbounded => Some(len),
        };
        let range = Range { start: start.unwrap_or(usize::MAX), end: end.unwrap_or(usize::MAX) };
        if start.and(end).is_none() {
            return Err(Error::OutOfRange { range, len });
        }
        self.narrow(range)
    }
}
