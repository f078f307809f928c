//! The relaxed operations, once for the host and once for devices.

use super::{Atomic, AtomicNumber};
use crate::DeviceInt;
use crate::library::intrinsics as i;
use cl_macros::library;
use std::sync::atomic::Ordering::Relaxed;

/// The host executor runs a launch on one thread, so a `Cell` is all that it needs.
impl<T: AtomicNumber> Atomic<T> {
    pub(super) fn relaxed_load(&self) -> T {
        self.0.get()
    }

    pub(super) fn relaxed_swap(&self, value: T) -> T {
        self.0.replace(value)
    }

    pub(super) fn relaxed_compare_exchange(&self, current: T, new: T) -> T {
        if self.0.get().atomic_equals(current) { self.0.replace(new) } else { self.0.get() }
    }

    pub(super) fn relaxed_add(&self, value: T) -> T {
        self.0.replace(self.0.get().atomic_sum(value))
    }

    pub(super) fn relaxed_sub(&self, value: T) -> T {
        self.0.replace(self.0.get().atomic_difference(value))
    }

    pub(super) fn relaxed_min(&self, value: T) -> T {
        self.0.replace(self.0.get().atomic_lesser(value))
    }

    pub(super) fn relaxed_max(&self, value: T) -> T {
        self.0.replace(self.0.get().atomic_greater(value))
    }
}

impl<T: AtomicNumber + DeviceInt> Atomic<T> {
    pub(super) fn relaxed_and(&self, value: T) -> T {
        self.0.replace(self.0.get() & value)
    }

    pub(super) fn relaxed_or(&self, value: T) -> T {
        self.0.replace(self.0.get() | value)
    }

    pub(super) fn relaxed_xor(&self, value: T) -> T {
        self.0.replace(self.0.get() ^ value)
    }
}

#[library]
fn word<T: AtomicNumber>(value: T) -> T::AtomicWord {
    i::reinterpret(value)
}

/// Applies a function that the device has no instruction for. A value that would not change is not written.
#[library]
pub(crate) fn apply<T: AtomicNumber>(atomic: &Atomic<T>, f: impl Fn(T) -> T) -> T {
    let changed = |old| Some(f(old)).filter(|new| !new.atomic_equals(old));
    let (Ok(old) | Err(old)) = atomic.fetch_update(Relaxed, Relaxed, changed);
    old
}

#[library(extension = AtomicMethods)]
impl<T: AtomicNumber> Atomic<T> {
    fn relaxed_load(&self) -> T {
        i::reinterpret(i::atomic_load::<_, T::AtomicWord>(self))
    }

    fn relaxed_swap(&self, value: T) -> T {
        i::reinterpret(i::atomic_swap(self, word(value)))
    }

    fn relaxed_compare_exchange(&self, current: T, new: T) -> T {
        i::reinterpret(i::atomic_compare_exchange(self, word(current), word(new)))
    }

    fn relaxed_add(&self, value: T) -> T {
        if !T::IS_FLOAT {
            return i::atomic_add(self, value);
        }
        // Next to an addend of this size no subnormal matters, or can result, so it is harmless that PTX flushes them.
        if i::has_ptx() && i::abs(value) >= i::cast(1e-30f32) {
            return i::reinterpret(i::atomic_add_float(self, word(value)));
        }
        apply(self, |old| old.atomic_sum(value))
    }

    fn relaxed_sub(&self, value: T) -> T {
        if T::IS_FLOAT { self.relaxed_add(value.atomic_product(i::cast(-1))) } else { i::atomic_sub(self, value) }
    }

    fn relaxed_min(&self, value: T) -> T {
        if T::IS_FLOAT { apply(self, |old| old.atomic_lesser(value)) } else { i::atomic_min(self, value) }
    }

    fn relaxed_max(&self, value: T) -> T {
        if T::IS_FLOAT { apply(self, |old| old.atomic_greater(value)) } else { i::atomic_max(self, value) }
    }

    fn relaxed_and(&self, value: T) -> T {
        i::atomic_and(self, value)
    }

    fn relaxed_or(&self, value: T) -> T {
        i::atomic_or(self, value)
    }

    fn relaxed_xor(&self, value: T) -> T {
        i::atomic_xor(self, value)
    }
}
