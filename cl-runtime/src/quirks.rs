//! Where drivers depart from the specification or from each other. Each method gives its reason.

use crate::sync::lock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard};

/// The drivers that need treatment of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Driver {
    Nvidia,
    Oclgrind,
    Pocl,
    Other,
}

/// No query gives the most groups in a launch, and a driver that counted them in 32 bits would silently skip some.
pub(crate) const MAX_GROUPS: u64 = i32::MAX as u64;

/// NVIDIA's fill is not 64-bit clean: past 32 bits it reports success for work that it has not done, or breaks the
/// context. So a range that ends beyond this byte is filled by copying.
pub(crate) const MAX_FILL_END: usize = 1 << 30;

/// A copy goes in pieces of this size, in case its length is cut short as a fill's is.
pub(crate) const MAX_COPY_BYTES: usize = 1 << 30;

static SINGLE_THREADED: AtomicBool = AtomicBool::new(false);

impl Driver {
    pub(crate) fn recognise(platform_name: &str) -> Self {
        let known =
            [("NVIDIA", Self::Nvidia), ("Oclgrind", Self::Oclgrind), ("Portable Computing Language", Self::Pocl)];
        let driver = known.into_iter().find(|(name, _)| platform_name.contains(name)).map_or(Self::Other, |it| it.1);
        if driver == Self::Oclgrind {
            SINGLE_THREADED.store(true, Ordering::Relaxed);
        }
        driver
    }

    /// A driver may sit on a command until the queue is flushed. These two start it at once, so the call is saved.
    pub(crate) fn needs_flush(self) -> bool {
        !matches!(self, Self::Nvidia | Self::Pocl)
    }

    /// PoCL compiles on its worker threads, which crash if `exit` destroys LLVM's globals under them.
    pub(crate) fn must_idle_before_exit(self) -> bool {
        self == Self::Pocl
    }

    /// PoCL runs a group as plain loops over its work-items, and vectorises one only if it holds no other loop.
    pub(crate) fn loops_over_work_items(self) -> bool {
        self == Self::Pocl
    }

    /// NVIDIA reports a limit of 256 work-items for every kernel, yet runs larger groups when the registers allow and
    /// refuses them cleanly when not.
    pub(crate) fn understates_group_size(self) -> bool {
        self == Self::Nvidia
    }

    /// Oclgrind claims sub-groups, `half` and other optional features that it lacks.
    pub(crate) fn overstates_features(self) -> bool {
        self == Self::Oclgrind
    }
}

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

/// Oclgrind is not thread-safe, so once it is loaded every driver call holds this lock.
pub(crate) fn serialise() -> Option<MutexGuard<'static, ()>> {
    static DRIVER: Mutex<()> = Mutex::new(());
    SINGLE_THREADED.load(Ordering::Relaxed).then(|| lock(&DRIVER))
}

/// No query gives the private memory that a GPU's work-item may have. This is NVIDIA's limit.
pub(crate) const GPU_PRIVATE_BYTES: u64 = 512 << 10;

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
