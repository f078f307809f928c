//! Limits that no query gives, and the state that the drivers' workarounds need. Which driver gets which workaround is
//! in [`Workarounds`](cl_codegen::Workarounds).

use crate::sync::lock;
use corosensei::stack::DefaultStack;
use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard};

/// No query gives the most groups in a launch, and a driver that counted them in 32 bits would silently skip some.
pub(crate) const MAX_GROUPS: u64 = i32::MAX as u64;

/// NVIDIA's fill is not 64-bit clean: past 32 bits it reports success for work that it has not done, or breaks the
/// context. So a range that ends beyond this byte is filled by copying.
pub(crate) const MAX_FILL_END: usize = 1 << 30;

/// A copy goes in pieces of this size, in case its length is cut short as a fill's is.
pub(crate) const MAX_COPY_BYTES: usize = 1 << 30;

/// As much as a worker thread of Intel's CPU runtime has.
pub(crate) const OWN_STACK_BYTES: usize = 8 << 20;

static SINGLE_THREADED: AtomicBool = AtomicBool::new(false);
static NEEDS_OWN_STACK: AtomicBool = AtomicBool::new(false);

/// PoCL compiles a kernel again for each of these, when the launch reaches the front of its queue.
#[derive(PartialEq, Eq)]
pub(crate) struct Specialisation {
    local: [usize; 3],
    small_range: bool,
}

impl Specialisation {
    pub(crate) fn of(global: [usize; 3], local: [usize; 3]) -> Self {
        Self { local, small_range: global.iter().all(|&size| size < u16::MAX.into()) }
    }
}

/// Makes every later call of any driver take turns.
pub(crate) fn serialise_from_now_on() {
    SINGLE_THREADED.store(true, Ordering::Relaxed);
}

/// The lock to hold around a call of a driver, if one is needed.
pub(crate) fn serialise() -> Option<MutexGuard<'static, ()>> {
    static DRIVER: Mutex<()> = Mutex::new(());
    SINGLE_THREADED.load(Ordering::Relaxed).then(|| lock(&DRIVER))
}

/// Makes every later call of any driver run on a stack that has room for a group's private memory.
pub(crate) fn use_own_stack_from_now_on() {
    NEEDS_OWN_STACK.store(true, Ordering::Relaxed);
}

/// Runs a call of a driver, on a stack of its own if one is needed. Pages that are never touched cost nothing.
pub(crate) fn with_room_on_stack<R>(call: impl FnOnce() -> R) -> R {
    thread_local! {
        static SPARE: Cell<Option<DefaultStack>> = const { Cell::new(None) };
    }
    if !NEEDS_OWN_STACK.load(Ordering::Relaxed) {
        return call();
    }
    let spare = SPARE.try_with(Cell::take).ok().flatten();
    let Some(mut stack) = spare.or_else(|| DefaultStack::new(OWN_STACK_BYTES).ok()) else { return call() };
    let result = corosensei::on_stack(&mut stack, call);
    let _ = SPARE.try_with(|spare| spare.set(Some(stack)));
    result
}

/// A CPU driver keeps the private memory of a whole group on a worker's stack, and crashes when it overflows. Half of
/// that stack is left for the copies and spills that the driver's compiler adds.
pub(crate) fn cpu_group_private_bytes() -> u64 {
    default_thread_stack() / 2
}

#[cfg(target_os = "linux")]
fn default_thread_stack() -> u64 {
    let mut limit = libc::rlimit64 { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: the call only writes to `limit`.
    let known = unsafe { libc::getrlimit64(libc::RLIMIT_STACK, &mut limit) } == 0;
    // Without a limit, glibc gives a thread 2 MiB.
    if known && limit.rlim_cur != libc::RLIM64_INFINITY { limit.rlim_cur } else { 2 << 20 }
}

#[cfg(not(target_os = "linux"))]
fn default_thread_stack() -> u64 {
    512 << 10
}
