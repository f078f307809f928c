//! Limits that no query gives, and the state that the drivers' workarounds need. Which driver gets which workaround is
//! in [`Workarounds`](cl_codegen::Workarounds).

use crate::sync::lock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard};

/// No query gives the most groups in a launch, and a driver that counted them in 32 bits would silently skip some.
pub(crate) const MAX_GROUPS: u64 = i32::MAX as u64;

/// NVIDIA's fill is not 64-bit clean: past 32 bits it reports success for work that it has not done, or breaks the
/// context. So a range that ends beyond this byte is filled by copying.
pub(crate) const MAX_FILL_END: usize = 1 << 30;

/// A copy goes in pieces of this size, in case its length is cut short as a fill's is.
pub(crate) const MAX_COPY_BYTES: usize = 1 << 30;

static SINGLE_THREADED: AtomicBool = AtomicBool::new(false);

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
