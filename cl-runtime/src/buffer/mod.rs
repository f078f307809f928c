//! Buffers: arrays that follow the kernels that use them from device to device.

mod allocation;
#[cfg(feature = "ndarray-0_17")]
mod arrays;
mod element;
#[cfg(feature = "ocl-0_19")]
mod foreign;
mod home;
mod host_task;
mod operations;
mod replica;
mod scratch;
mod segments;
mod shared;
mod slice;
mod storage;

pub(crate) use allocation::HostArray;
pub(crate) use element::Element;
pub(crate) use home::Home;
pub use host_task::HostArguments;
pub(crate) use host_task::{Claims, submit_host_task};
pub(crate) use replica::{Replica, as_uninit};
pub use slice::Slice;
pub(crate) use storage::{Access, Prepared, View};

use crate::fallible::try_filled;
use crate::{DeviceType, Plain, Result};
use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

/// An array that kernels can use. Its methods are those of [`Slice`].
///
/// Make one with [`Queue::buffer`](crate::Queue::buffer), [`zeroed`](crate::Queue::zeroed) or
/// [`filled`](crate::Queue::filled). It can then be used from any queue, device or thread, and the part that a launch
/// needs moves when it must. It may be dropped while launches still use it.
///
/// ```
/// use cl_runtime::prelude::*;
///
/// let queue = Queue::new()?;
/// let mut buffer = queue.buffer(&[1, 2, 3, 4])?;
/// let (mut front, back) = buffer.split_at_mut(2)?;
/// front.copy_from(&back)?;
/// buffer.slice_mut(3..)?.fill(9)?;
/// assert_eq!(buffer.to_vec()?, [3, 4, 3, 9]);
/// # Ok::<(), cl_runtime::Error>(())
/// ```
pub struct Buffer<T>(View, PhantomData<T>);

/// A borrowed part of a buffer, from [`Slice::slice`].
pub struct SliceRef<'a, T>(View, PhantomData<&'a T>);

/// A uniquely borrowed part of a buffer, from [`Slice::slice_mut`] or [`Slice::split_at_mut`].
pub struct SliceMut<'a, T>(View, PhantomData<&'a mut T>);

impl<T: DeviceType> Buffer<T> {
    pub(crate) fn copy_of(home: &Arc<Home>, values: &[T]) -> Result<Self> {
        let mut buffer = Self::new(View::allocate(home, Element::of::<T>(), values.len())?);
        buffer.write(values)?;
        Ok(buffer)
    }

    pub(crate) fn filled_with(home: &Arc<Home>, len: usize, value: T) -> Result<Self> {
        let mut buffer = Self::new(View::allocate(home, Element::of::<T>(), len)?);
        buffer.fill(value)?;
        Ok(buffer)
    }
}

impl<T: Plain> Buffer<T> {
    pub(crate) fn of_zeros(home: &Arc<Home>, len: usize) -> Result<Self> {
        let view = View::allocate(home, Element::of::<T>(), len)?;
        // On the heap, because one element may be too large for the stack.
        let zero = try_filled(size_of::<T>(), 0u8)?;
        // SAFETY: any bytes are a value of a plain type, and nothing else has the view yet.
        unsafe { view.fill(zero.as_ptr()) }?;
        Ok(Self::new(view))
    }
}

macro_rules! views {
    ($($name:ident $(<$borrow:lifetime>)?),*) => {$(
        impl<T> $name<$($borrow,)? T> {
            fn new(view: View) -> Self {
                Self(view, PhantomData)
            }
        }

        impl<T> Deref for $name<$($borrow,)? T> {
            type Target = Slice<T>;

            fn deref(&self) -> &Slice<T> {
                Slice::new(&self.0)
            }
        }

        impl<T> fmt::Debug for $name<$($borrow,)? T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple(stringify!($name)).field(&&**self).finish()
            }
        }
    )*};
}

views!(Buffer, SliceRef<'_>, SliceMut<'_>);

impl<T> DerefMut for Buffer<T> {
    fn deref_mut(&mut self) -> &mut Slice<T> {
        Slice::new_mut(&mut self.0)
    }
}

impl<T> DerefMut for SliceMut<'_, T> {
    fn deref_mut(&mut self) -> &mut Slice<T> {
        Slice::new_mut(&mut self.0)
    }
}
