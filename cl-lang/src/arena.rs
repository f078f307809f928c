//! Linked structures, as kernels and host code see them alike.

use crate::library::{intrinsics as i, twin};
use crate::nominal::Nominal;
use crate::{Atomic, DeviceType};
use cl_codegen::Type;
use cl_macros::{device, library};
use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};
use std::sync::atomic::Ordering::Relaxed;

/// A link to a value in an arena. It takes four bytes, and so does an `Option` of it.
///
/// It is an index, so it means the same on the host and on every device. Used with the wrong arena, or after that was
/// cleared, it gives some other value or a fault, but never leads outside.
#[repr(transparent)]
pub struct Handle<T>(NonZeroU32, PhantomData<fn() -> T>);

/// A handle as the compiler knows it: the index plus one.
mod on_device {
    #[cl_macros::library]
    pub struct Handle {
        pub number: u32,
    }
}

impl<T> Handle<T> {
    /// The position in the arena, counted from 0 in the order of allocation.
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }

    fn at_index(index: u32) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index), PhantomData)
    }
}

#[library(extension = HandleMethods)]
impl<T> Handle<T> {
    fn index(self) -> usize {
        i::same::<_, on_device::Handle>(self).number.wrapping_sub(1) as usize
    }

    fn at_index(index: u32) -> Handle<T> {
        i::same(on_device::Handle { number: index.wrapping_add(1) })
    }
}

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Handle<T> {}

impl<T> PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Handle<T> {}

#[library]
impl<T> twin::PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        self.index() == other.index()
    }
}

impl<T> std::hash::Hash for Handle<T> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<T> std::fmt::Debug for Handle<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Handle").field(&self.index()).finish()
    }
}

// SAFETY: it is not plain, and decoding maps every word to a valid value.
unsafe impl<T: 'static> DeviceType for Handle<T> {
    const PLAIN: bool = false;

    fn device_type() -> Type {
        Type::never_zero(on_device::Handle::ADT)
    }

    fn encode(&self, ty: &Type, bytes: &mut [u8]) {
        self.0.get().encode(ty, bytes);
    }

    fn decode(ty: &Type, bytes: &[u8]) -> Self {
        Self::at_index(u32::decode(ty, bytes).saturating_sub(1))
    }
}

/// Reads an arena: index it by a [`Handle`]. For a kernel parameter of this type, the launch passes `&arena`.
#[device(crate = crate)]
#[derive(Clone, Copy, Debug)]
pub struct ArenaRef<'a, T> {
    slots: &'a [T],
    used: &'a u32,
}

/// Changes an arena and allocates in it. For a kernel parameter of this type, the launch passes `&mut arena`.
#[device(crate = crate)]
#[derive(Debug)]
pub struct ArenaMut<'a, T> {
    slots: &'a mut [T],
    used: &'a Atomic<u32>,
}

#[device(crate = crate)]
impl<T> ArenaRef<'_, T> {
    /// The number of values allocated.
    pub fn len(&self) -> usize {
        *self.used as usize
    }

    /// Whether nothing is allocated.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

#[device(crate = crate)]
impl<T> ArenaMut<'_, T> {
    /// Stores a value, or gives `None` if the arena is full. Other work-items may read it only after a barrier, or in a
    /// later launch.
    pub fn alloc(&mut self, value: T) -> Option<Handle<T>> {
        let index = self.used.fetch_add(1, Relaxed);
        let Some(slot) = self.slots.get_mut(index as usize) else {
            // The count only passes the capacity once every slot is taken, so giving back is safe.
            self.used.fetch_sub(1, Relaxed);
            return None;
        };
        *slot = value;
        Some(Handle::at_index(index))
    }
}

#[device(crate = crate)]
impl<T> Index<Handle<T>> for ArenaRef<'_, T> {
    type Output = T;

    #[track_caller]
    fn index(&self, handle: Handle<T>) -> &T {
        let (index, len) = (handle.index(), self.len());
        assert!(index < len, "handle {index} is not from this arena, which holds {len} values");
        &self.slots[index]
    }
}

#[device(crate = crate)]
impl<T> Index<Handle<T>> for ArenaMut<'_, T> {
    type Output = T;

    #[track_caller]
    fn index(&self, handle: Handle<T>) -> &T {
        &self.slots[handle.index()]
    }
}

#[device(crate = crate)]
impl<T> IndexMut<Handle<T>> for ArenaMut<'_, T> {
    #[track_caller]
    fn index_mut(&mut self, handle: Handle<T>) -> &mut T {
        &mut self.slots[handle.index()]
    }
}

#[doc(hidden)]
impl<'a, T> ArenaRef<'a, T> {
    pub fn on_host(slots: &'a [T], used: &'a u32) -> Self {
        Self { slots, used }
    }
}

#[doc(hidden)]
impl<'a, T> ArenaMut<'a, T> {
    pub fn on_host(slots: &'a mut [T], used: &'a Atomic<u32>) -> Self {
        Self { slots, used }
    }

    pub fn exclusive(slots: &'a mut [T], used: &'a mut u32) -> Self {
        Self { slots, used: Atomic::from_mut(used) }
    }

    pub fn slots_on_host(&mut self) -> &mut &'a mut [T] {
        &mut self.slots
    }
}
