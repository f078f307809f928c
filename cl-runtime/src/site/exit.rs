//! Lets a driver go idle before the process exits, if it would crash otherwise.
//!
//! Dropping a queue waits for its work. This covers `process::exit`, and queues that are leaked, static or on another
//! thread. An `atexit` handler alone would run too late, because the driver's compiler registers destructors as it
//! goes and the newest run first. So a launch that compiles is waited for, and the handler is then registered anew.

use super::{Built, Site};
use crate::driver::CommandQueue;
use crate::quirks::Specialisation;
use crate::sync::{lock, read, write};
use crate::{Error, Result};
use std::cell::Cell;
use std::sync::{Arc, Mutex, RwLock, RwLockReadGuard, Weak};

static QUEUES: Mutex<Vec<Weak<CommandQueue>>> = Mutex::new(Vec::new());
static EXITING: RwLock<bool> = RwLock::new(false);

thread_local! {
    static IS_THE_EXITING_THREAD: Cell<bool> = const { Cell::new(false) };
    /// `exit` drops this before it runs any `atexit` handler, even those that the driver registers after ours.
    static ON_MAIN_THREAD: IdleOnDrop = const { IdleOnDrop };
}

struct IdleOnDrop;

impl Drop for IdleOnDrop {
    fn drop(&mut self) {
        go_idle();
    }
}

pub(crate) fn watch(site: &Site, queue: &Arc<CommandQueue>) {
    if !site.device.profile().workarounds.idle_before_exit {
        return;
    }
    if is_main_thread() {
        let _ = ON_MAIN_THREAD.try_with(|_| ());
    }
    let mut queues = lock(&QUEUES);
    queues.retain(|queue| queue.strong_count() > 0);
    queues.push(Arc::downgrade(queue));
}

/// Calls `wait` for a launch if that makes the driver compile the kernel again.
pub(crate) fn await_compilation(
    site: &Site,
    built: &Built,
    global: [usize; 3],
    local: [usize; 3],
    wait: impl FnOnce(),
) {
    let wanted = Specialisation::of(global, local);
    if !site.device.profile().workarounds.idle_before_exit || lock(&built.specialisations).contains(&wanted) {
        return;
    }
    wait();
    lock(&built.specialisations).push(wanted);
    // SAFETY: the handler is a function that takes nothing and does not unwind.
    unsafe { libc::atexit(go_idle) };
}

/// Delays the exit while the caller gives the driver work. Once the exit has begun, other threads may give it none.
pub(crate) fn hold_off(site: &Site) -> Result<Option<RwLockReadGuard<'static, bool>>> {
    match site.device.profile().workarounds.idle_before_exit.then(|| read(&EXITING)) {
        Some(exiting) if *exiting && !IS_THE_EXITING_THREAD.get() => {
            Err(Error::unsupported("the process is exiting; join this thread before `main` returns"))
        }
        guard => Ok(guard),
    }
}

extern "C" fn go_idle() {
    IS_THE_EXITING_THREAD.set(true);
    *write(&EXITING) = true;
    let queues: Vec<_> = lock(&QUEUES).iter().filter_map(Weak::upgrade).collect();
    for queue in queues {
        queue.finish();
    }
}

#[cfg(target_os = "linux")]
fn is_main_thread() -> bool {
    // SAFETY: neither call has preconditions.
    unsafe { libc::syscall(libc::SYS_gettid) == libc::c_long::from(libc::getpid()) }
}

#[cfg(not(target_os = "linux"))]
fn is_main_thread() -> bool {
    false
}
