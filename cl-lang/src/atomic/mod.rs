//! Numbers that many work-items may change at once.

mod element;
mod number;
mod ordering;
mod primitives;

pub use element::Element;
pub use number::AtomicNumber;
pub use primitives::AtomicMethods;
pub(crate) use primitives::apply;

use crate::DeviceInt;
use cl_macros::device;
use ordering::{expect_fit_for_failure, expect_fit_for_load, joined, ordered};
use std::cell::Cell;
use std::sync::atomic::Ordering;

/// A number in a buffer or in local memory, with the methods of std's atomics.
///
/// A kernel takes `&[Atomic<T>]` or `&Atomic<T>`, and the launch passes `&mut` to a buffer of `T`. Integers wrap, and
/// floats are compared by their bits.
///
/// Every device has [`Relaxed`](Ordering::Relaxed). The other orderings, and std's `fence`, hold among all the items of a
/// launch on a device with `Aspect::AtomicOrderings`. Elsewhere such a launch is an `Err`.
///
/// ```
/// use cl_runtime::prelude::*;
/// use std::sync::atomic::Ordering::Relaxed;
///
/// #[kernel]
/// fn tally(it: Item, votes: &[u8], counts: &[Atomic<u32>]) {
///     counts[usize::from(votes[it.global_id(0)])].fetch_add(1, Relaxed);
/// }
///
/// let queue = Queue::new()?;
/// let (votes, mut counts) = (queue.buffer(&[1, 0, 1, 1])?, queue.zeroed(2)?);
/// queue.parallel_for(4, tally(&votes, &mut counts))?;
/// assert_eq!(counts.to_vec()?, [1, 3]);
/// # Ok::<(), cl_runtime::Error>(())
/// ```
#[repr(transparent)]
pub struct Atomic<T>(Cell<T>);

impl<T: Copy + std::fmt::Debug> std::fmt::Debug for Atomic<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.get().fmt(f)
    }
}

impl<T> Atomic<T> {
    pub(crate) fn from_mut(value: &mut T) -> &Self {
        // SAFETY: `Self` is a transparent `Cell`, and the borrow is exclusive.
        unsafe { &*std::ptr::from_ref(Cell::from_mut(value)).cast() }
    }
}

#[device(crate = crate)]
impl<T: AtomicNumber> Atomic<T> {
    /// The value.
    #[track_caller]
    pub fn load(&self, order: Ordering) -> T {
        expect_fit_for_load(order);
        ordered(order, || self.relaxed_load())
    }

    /// Sets the value.
    #[track_caller]
    pub fn store(&self, value: T, order: Ordering) {
        assert!(!matches!(order, Ordering::Acquire), "there is no such thing as an acquire store");
        assert!(!matches!(order, Ordering::AcqRel), "there is no such thing as an acquire-release store");
        self.swap(value, order);
    }

    /// Sets the value. This and the `fetch_` methods return the previous one.
    #[track_caller]
    pub fn swap(&self, value: T, order: Ordering) -> T {
        ordered(order, || self.relaxed_swap(value))
    }

    /// Sets the value to `new` if it has the bits of `current`. Either way, returns the previous one.
    #[track_caller]
    pub fn compare_exchange(&self, current: T, new: T, success: Ordering, failure: Ordering) -> Result<T, T> {
        expect_fit_for_failure(failure);
        let old = ordered(joined(success, failure), || self.relaxed_compare_exchange(current, new));
        if old.atomic_equals(current) { Ok(old) } else { Err(old) }
    }

    /// Like [`compare_exchange`](Self::compare_exchange), but allowed to fail for no reason, and so meant for a loop.
    #[track_caller]
    pub fn compare_exchange_weak(&self, current: T, new: T, success: Ordering, failure: Ordering) -> Result<T, T> {
        self.compare_exchange(current, new, success, failure)
    }

    /// Sets the value to what `update` makes of it, unless that is `None`. `update` may be called many times.
    #[track_caller]
    pub fn fetch_update(&self, set: Ordering, fetch: Ordering, mut update: impl FnMut(T) -> Option<T>) -> Result<T, T> {
        let mut old = self.load(fetch);
        while let Some(new) = update(old) {
            let found = ordered(joined(set, fetch), || self.relaxed_compare_exchange(old, new));
            if found.atomic_equals(old) {
                return Ok(old);
            }
            old = found;
        }
        Err(old)
    }

    /// Adds.
    #[track_caller]
    pub fn fetch_add(&self, value: T, order: Ordering) -> T {
        ordered(order, || self.relaxed_add(value))
    }

    /// Subtracts.
    #[track_caller]
    pub fn fetch_sub(&self, value: T, order: Ordering) -> T {
        ordered(order, || self.relaxed_sub(value))
    }

    /// Keeps the lesser.
    #[track_caller]
    pub fn fetch_min(&self, value: T, order: Ordering) -> T {
        ordered(order, || self.relaxed_min(value))
    }

    /// Keeps the greater.
    #[track_caller]
    pub fn fetch_max(&self, value: T, order: Ordering) -> T {
        ordered(order, || self.relaxed_max(value))
    }
}

#[device(crate = crate)]
impl<T: AtomicNumber + DeviceInt> Atomic<T> {
    /// Bitwise and.
    #[track_caller]
    pub fn fetch_and(&self, value: T, order: Ordering) -> T {
        ordered(order, || self.relaxed_and(value))
    }

    /// Bitwise or.
    #[track_caller]
    pub fn fetch_or(&self, value: T, order: Ordering) -> T {
        ordered(order, || self.relaxed_or(value))
    }

    /// Bitwise exclusive or.
    #[track_caller]
    pub fn fetch_xor(&self, value: T, order: Ordering) -> T {
        ordered(order, || self.relaxed_xor(value))
    }
}
