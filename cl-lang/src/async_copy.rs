//! Copies to local memory that go on while a work-item computes.
//!
//! The host executor lands each as late as it may, so that a kernel which reads too early goes wrong there too.

use crate::host::{self, running_item};
use crate::library::intrinsics as i;
use crate::local::contents;
use crate::{DeviceType, Local, NdItem};
use cl_macros::library;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ptr::NonNull;

impl<T: DeviceType> Local<[T]> {
    /// Starts to copy `from` to the elements from `at` on. Those must be left alone until the copy is complete, which it
    /// is after the next [barrier](NdItem::barrier). It panics if they are out of bounds.
    ///
    /// A device with matrix units copies from a read-only slice in the background. It is fastest where the compiler can
    /// see that the length is 16 bytes, and that both places are multiples of that. Other devices copy at once.
    #[track_caller]
    pub fn copy_async(&mut self, at: usize, from: &[T]) {
        let is_at_home = self.is_at_home();
        let to = &mut self[at..][..from.len()];
        let Some(item) = running_item().filter(|_| is_at_home) else { return to.copy_from_slice(from) };
        let (mut to, values) = (NonNull::from(to), from.to_vec());
        // SAFETY: this runs at one of the item's barriers or at its end. The group's memory is still there then, and no
        // borrow of it is alive.
        let write = move || unsafe { to.as_mut() }.copy_from_slice(&values);
        PENDING.with_borrow_mut(|all| all.entry(item).or_default().push(Pending { age: 0, write: Box::new(write) }));
    }
}

impl NdItem {
    /// A [`barrier`](Self::barrier) after which the latest [asynchronous copies](Local::copy_async) may go on.
    ///
    /// A *batch* is the copies that an item starts between two barriers. All but the last `BATCHES` are complete.
    #[track_caller]
    pub fn barrier_except_copies<const BATCHES: usize>(self) {
        land(BATCHES);
        host::barrier();
    }
}

#[library(extension = CopyMethods)]
impl<T: DeviceType> Local<[T]> {
    fn copy_async(&mut self, at: usize, from: &[T]) {
        let to = &mut contents::<_, T>(self)[at..][..from.len()];
        if !i::try_copy_async(i::element(to, 0), i::element(from, 0), from.len()) {
            for index in 0..from.len() {
                if !i::try_copy_async(i::element(to, index), i::element(from, index), 1) {
                    *i::element(to, index) = *i::element(from, index);
                }
            }
        }
    }
}

#[library(extension = BarrierMethods)]
impl NdItem {
    fn barrier_except_copies<const BATCHES: usize>(self) {
        i::barrier_except_copies::<BATCHES>();
    }
}

struct Pending {
    /// How many barriers it has passed.
    age: usize,
    write: Box<dyn FnOnce()>,
}

thread_local! {
    /// By the serial number of the work-item, oldest first.
    static PENDING: RefCell<BTreeMap<u64, Vec<Pending>>> = const { RefCell::new(BTreeMap::new()) };
}

/// Completes the running item's copies, but for those of the last `batches`.
pub(crate) fn land(batches: usize) {
    PENDING.with_borrow_mut(|all| {
        let Some(own) = running_item().and_then(|item| all.get_mut(&item)) else { return };
        own.iter_mut().for_each(|pending| pending.age += 1);
        own.extract_if(.., |pending| pending.age > batches).for_each(|pending| (pending.write)());
    });
}

/// The copies of one work-item. If it panics, they are dropped with this.
pub(crate) struct InFlight(Option<u64>);

impl InFlight {
    #[inline]
    pub(crate) fn of_running_item() -> Self {
        Self(running_item())
    }

    pub(crate) fn land_all(self) {
        land(0);
    }
}

impl Drop for InFlight {
    fn drop(&mut self) {
        PENDING.with_borrow_mut(|all| self.0.and_then(|item| all.remove(&item)));
    }
}
