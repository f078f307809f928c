//! Keeps a program from running on two queues at once, if the driver would abort.
//!
//! PoCL loads a kernel again for each longer range, and when it is asked for the program's binary. At the end of a launch
//! it releases the newest copy, and not the one that has run. It knows programs by their text, whatever their context.

use super::Site;
use crate::driver::CommandQueue;
use crate::sync::lock;
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, MutexGuard, Weak};

/// A launch that may still be running.
pub(crate) trait Running: Send + Sync {
    /// Waits for it, unless it is on the queue `except`.
    fn wait_unless_on(&self, except: Option<&CommandQueue>);
}

/// The last launch of one program. All its earlier ones are on the same queue, or have ended.
pub(crate) type LastLaunch = Option<Weak<dyn Running>>;

#[derive(Clone, Default)]
pub(crate) struct Turns(Arc<Mutex<LastLaunch>>);

impl Turns {
    /// Those of a program, if its driver needs any.
    pub(super) fn of(site: &Site, source: &str) -> Option<Self> {
        static BY_SOURCE: Mutex<BTreeMap<u64, Turns>> = Mutex::new(BTreeMap::new());
        if !site.device.profile().workarounds.run_kernels_on_one_queue {
            return None;
        }
        // The driver ignores spacing and comments, and so the line that says where a kernel comes from.
        let mut hasher = DefaultHasher::new();
        let code = source.lines().filter_map(|line| line.split("//").next());
        code.flat_map(str::split_whitespace).for_each(|word| word.hash(&mut hasher));
        Some(lock(&BY_SOURCE).entry(hasher.finish()).or_default().clone())
    }

    /// Waits until the program runs on no other queue than this. Nobody else launches it while the guard lives.
    pub(crate) fn take(&self, queue: &CommandQueue) -> MutexGuard<'_, LastLaunch> {
        once_idle(lock(&self.0), Some(queue))
    }

    /// The same for all queues, unless another thread has the turn. That one may be waiting for the process's exit,
    /// which the caller holds off.
    pub(super) fn try_take(&self) -> Option<MutexGuard<'_, LastLaunch>> {
        Some(once_idle(self.0.try_lock().ok()?, None))
    }
}

fn once_idle<'a>(last: MutexGuard<'a, LastLaunch>, except: Option<&CommandQueue>) -> MutexGuard<'a, LastLaunch> {
    if let Some(launch) = last.as_ref().and_then(Weak::upgrade) {
        launch.wait_unless_on(except);
    }
    last
}
