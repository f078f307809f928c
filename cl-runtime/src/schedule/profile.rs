//! The times of a launch.

use std::time::Duration;

/// When a launch was queued, started and ended. The times are on the device's clock, which has an arbitrary zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Profile {
    /// When the driver got it.
    pub queued: Duration,
    /// When the device started on it.
    pub started: Duration,
    /// When the device was done.
    pub ended: Duration,
}

impl Profile {
    pub(crate) fn from_times(nanoseconds: [u64; 3]) -> Self {
        let [queued, started, ended] = nanoseconds.map(Duration::from_nanos);
        Self { queued, started, ended }
    }

    /// How long the kernel ran.
    pub fn duration(&self) -> Duration {
        self.ended.saturating_sub(self.started)
    }
}
