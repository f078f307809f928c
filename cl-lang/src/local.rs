//! Memory shared by a work-group.

use crate::host::running_item;
use crate::library::intrinsics::first_field;
use crate::library::twin;
use cl_macros::library;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Index, IndexMut};
use std::ptr::NonNull;

/// Memory that the work-items of a group share: a kernel parameter `Local<[T; N]>`, or `Local<[T]>` whose length the
/// launch gives. It starts with unspecified, but valid, values.
///
/// Index it like a slice. It does not deref to one, since no reference into it may live across a barrier; for the
/// same reason, a helper that has barriers takes `&mut Local<[T]>`.
#[repr(C)]
pub struct Local<T: ?Sized> {
    first: NonNull<u8>,
    len: usize,
    /// The work-item that it was given to.
    owner: Option<u64>,
    allocate: Allocate,
    contents: PhantomData<T>,
}

/// Gives this many valid elements, in memory that is never freed.
type Allocate = fn(usize) -> NonNull<u8>;

impl<T: ?Sized> Local<T> {
    /// # Safety
    ///
    /// `first` must point to `len` valid elements that outlive the running work-item, and that only this thread uses.
    /// `allocate` must give elements of the same type.
    #[doc(hidden)]
    pub unsafe fn on_host(first: NonNull<u8>, len: usize, allocate: Allocate) -> Self {
        Self { first, len, owner: running_item(), allocate, contents: PhantomData }
    }
}

/// A `Local` that has left its work-item cannot have the group's memory, which may be gone. It gets some of its own.
#[cold]
fn memory_of_its_own(owner: Option<u64>, first: NonNull<u8>, len: usize, allocate: Allocate) -> NonNull<u8> {
    type Identity = (Option<u64>, NonNull<u8>);
    thread_local! {
        static MEMORIES: RefCell<BTreeMap<Identity, NonNull<u8>>> = const { RefCell::new(BTreeMap::new()) };
    }
    MEMORIES.with_borrow_mut(|memories| *memories.entry((owner, first)).or_insert_with(|| allocate(len)))
}

impl<T> Local<[T]> {
    /// The number of elements.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Whether this is the memory of the running work-item's group, which lasts until that item ends.
    pub(crate) fn is_at_home(&self) -> bool {
        self.owner.is_some() && self.owner == running_item()
    }

    fn elements(&self) -> NonNull<[T]> {
        let Self { owner, first, len, allocate, .. } = *self;
        let first = if owner == running_item() { first } else { memory_of_its_own(owner, first, len, allocate) };
        NonNull::slice_from_raw_parts(first.cast(), len)
    }
}

impl<T, I: std::slice::SliceIndex<[T]>> Index<I> for Local<[T]> {
    type Output = I::Output;

    #[track_caller]
    fn index(&self, index: I) -> &I::Output {
        // SAFETY: the elements are valid, and other work-items run only at barriers, which no borrow outlives.
        unsafe { &self.elements().as_ref()[index] }
    }
}

impl<T, I: std::slice::SliceIndex<[T]>> IndexMut<I> for Local<[T]> {
    #[track_caller]
    fn index_mut(&mut self, index: I) -> &mut I::Output {
        // SAFETY: as in `index`.
        unsafe { &mut self.elements().as_mut()[index] }
    }
}

impl<T, const N: usize> Deref for Local<[T; N]> {
    type Target = Local<[T]>;

    fn deref(&self) -> &Local<[T]> {
        // SAFETY: the two types differ only in a marker.
        unsafe { NonNull::from(self).cast().as_ref() }
    }
}

impl<T, const N: usize> DerefMut for Local<[T; N]> {
    fn deref_mut(&mut self) -> &mut Local<[T]> {
        // SAFETY: as in `deref`. Nothing relies on the length being `N`.
        unsafe { NonNull::from(self).cast().as_mut() }
    }
}

impl<T, I: std::slice::SliceIndex<[T]>, const N: usize> Index<I> for Local<[T; N]> {
    type Output = I::Output;

    #[track_caller]
    fn index(&self, index: I) -> &I::Output {
        &(**self)[index]
    }
}

impl<T, I: std::slice::SliceIndex<[T]>, const N: usize> IndexMut<I> for Local<[T; N]> {
    #[track_caller]
    fn index_mut(&mut self, index: I) -> &mut I::Output {
        &mut (**self)[index]
    }
}

impl<T: ?Sized> fmt::Debug for Local<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Local").field("len", &self.len).finish_non_exhaustive()
    }
}

/// On the device, a `Local` is a struct around a reference to the memory.
#[library]
pub(crate) fn contents<'a, L: ?Sized, T>(local: &'a L) -> &'a mut [T] {
    *first_field::<L, &mut [T]>(local)
}

#[library(extension = LocalMethods)]
impl<T> Local<[T]> {
    fn len(&self) -> usize {
        contents::<_, T>(self).len()
    }

    fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

macro_rules! indexing {
    ($([$($generics:tt)*] $ty:ty;)*) => {$(
        #[library]
        impl<T, I: std::slice::SliceIndex<[T]>, $($generics)*> twin::Index<I> for Local<$ty>
        where
            [T]: twin::Index<I, Output = I::Output>,
        {
            fn index(&self, index: I) -> &I::Output {
                &contents::<_, T>(self)[index]
            }
        }

        #[library]
        impl<T, I: std::slice::SliceIndex<[T]>, $($generics)*> twin::IndexMut<I> for Local<$ty>
        where
            [T]: twin::IndexMut<I, Output = I::Output>,
        {
            fn index_mut(&mut self, index: I) -> &mut I::Output {
                &mut contents::<_, T>(self)[index]
            }
        }
    )*};
}

indexing!([] [T]; [const N: usize] [T; N];);
