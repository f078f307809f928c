//! What the host executor needs in order to run a kernel as native Rust.
//!
//! An `NdItem` or a `Local` has no lifetime, so host code that a kernel reaches could keep one. Neither is trusted for
//! that reason: each asks here which work-item is running.

use std::cell::Cell;
use std::panic::Location;
use std::ptr::NonNull;

/// The work-group that an [`NdItem`](crate::NdItem) belongs to.
pub trait Group {
    /// Suspends the calling work-item until the rest of its group has reached the barrier or finished.
    fn barrier(&self, at: &'static Location<'static>);
}

/// One input of a launch, in host memory and in the host's layout.
#[derive(Clone, Copy, Debug)]
pub struct RawInput {
    /// The value, or the first element. Aligned and not null, even when `len` is zero.
    pub pointer: *mut u8,
    /// The number of elements; 1 for a value.
    pub len: usize,
}

/// Runs one work-item of a kernel. `I` is `Item` or `NdItem`.
///
/// The inputs must match the kernel's, and no other thread may use the memory that it can write.
pub type Body<I> = unsafe fn(I, &[RawInput]);

#[derive(Clone, Copy)]
struct Running {
    group: NonNull<dyn Group>,
    /// No other work-item of this thread ever has it.
    serial: u64,
}

thread_local! {
    static RUNNING: Cell<Option<Running>> = const { Cell::new(None) };
    static STARTED: Cell<u64> = const { Cell::new(0) };
}

/// Sets the running work-item when it is dropped, also by a panic.
struct Restore(Option<Running>);

impl Drop for Restore {
    fn drop(&mut self) {
        RUNNING.set(self.0);
    }
}

/// Runs a whole launch. If a kernel has started it, that kernel's work-item is set aside meanwhile.
pub fn run_launch<R>(launch: impl FnOnce() -> R) -> R {
    let _outer = Restore(RUNNING.take());
    launch()
}

/// Runs one work-item of a group, inside [`run_launch`].
#[inline]
pub fn run_work_item(group: &(dyn Group + 'static), work_item: impl FnOnce()) {
    let _none = Restore(None);
    RUNNING.set(Some(Running { group: group.into(), serial: STARTED.replace(STARTED.get() + 1) }));
    let copies = crate::async_copy::InFlight::of_running_item();
    work_item();
    copies.land_all();
}

/// The serial number of the running work-item, if it has a group.
#[inline]
pub(crate) fn running_item() -> Option<u64> {
    RUNNING.get().map(|running| running.serial)
}

#[track_caller]
pub(crate) fn barrier() {
    let running = RUNNING.take().expect("an `NdItem` has outlived its launch, and has no group to wait for");
    // SAFETY: a work-item is running only during `run_work_item`, which borrows its group.
    unsafe { running.group.as_ref() }.barrier(Location::caller());
    RUNNING.set(Some(running));
}
