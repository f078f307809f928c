//! Keeps a forked child away from the drivers. It has none of their threads, so a call would wait for ever.

use crate::{Error, Result};
use std::sync::atomic::{AtomicBool, Ordering};

static IS_CHILD: AtomicBool = AtomicBool::new(false);

/// Call this once a driver is loaded. A child that was forked earlier loads its own.
#[cfg(unix)]
pub(super) fn watch() {
    extern "C" fn in_child() {
        IS_CHILD.store(true, Ordering::Relaxed);
    }
    // SAFETY: the handler only stores to an atomic, which is allowed between `fork` and `exec`.
    unsafe { libc::pthread_atfork(None, None, Some(in_child)) };
}

#[cfg(not(unix))]
pub(super) fn watch() {}

pub(super) fn is_child() -> bool {
    IS_CHILD.load(Ordering::Relaxed)
}

pub(super) fn refuse_in_child() -> Result<()> {
    if is_child() {
        return Err(Error::unsupported(
            "this process was forked from one that had already used OpenCL, and drivers do not survive that; \
             fork before the first use, or start a new program",
        ));
    }
    Ok(())
}
