//! The autotuner.

use super::Queue;
use crate::sync::Memo;
use crate::{Device, Error, Event, Result};
use std::fmt::Debug;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// A candidate is timed over enough runs to fill this long, so that the one wait hardly counts.
const SAMPLE: Duration = Duration::from_millis(2);
const MOST_RUNS: u32 = 64;
const SAMPLES: usize = 3;

/// A candidate whose first sample is this many times the best gets no more.
const HOPELESS: u32 = 2;

impl Queue {
    /// The fastest of `candidates` on this queue's device.
    ///
    /// `run` launches the work with one candidate, and returns the event of its last launch. It is called several times
    /// for each, so it must be harmless to repeat. A candidate is left out if it is [`Error::TooLarge`], or if the
    /// driver lacks the resources for it. Any other error ends the tuning.
    ///
    /// The choice is remembered, in memory and in the disk cache, for the device, its driver, and the `Debug` text of
    /// `key` and `candidates`. So `key` should name the work and whatever else matters to its speed, such as a rough
    /// size, and should change when the kernel does. The host executor takes the first candidate without running any.
    ///
    /// ```
    /// use cl_runtime::prelude::*;
    ///
    /// #[kernel]
    /// fn double(it: NdItem, x: &[f32], y: &mut [f32]) {
    ///     y[it.global_id(0)] = 2.0 * x[it.global_id(0)];
    /// }
    ///
    /// let queue = Queue::new()?;
    /// let (x, mut y) = (queue.filled(4096, 1.5)?, queue.zeroed(4096)?);
    /// let mut run = |&group: &usize| queue.parallel_for(NdRange::new(4096, group), double(&x, &mut y));
    /// let group = queue.tune("double", &[64, 256], &mut run)?;
    /// run(group)?;
    /// assert_eq!(y.get(0)?, 3.0);
    /// # Ok::<(), cl_runtime::Error>(())
    /// ```
    pub fn tune<'c, C: Debug>(
        &self,
        key: impl Debug,
        candidates: &'c [C],
        mut run: impl FnMut(&C) -> Result<Event>,
    ) -> Result<&'c C> {
        let key = format!("tuned {key:?} {candidates:?}");
        let index = self.choose(&key, candidates.len(), &mut |index| run(&candidates[index]))?;
        Ok(&candidates[index])
    }

    fn choose(&self, key: &str, count: usize, run: &mut dyn FnMut(usize) -> Result<Event>) -> Result<usize> {
        static CHOSEN: LazyLock<Memo<(Device, String), usize>> = LazyLock::new(Memo::default);
        if count == 0 {
            return Err(Error::unsupported("there is nothing to choose from; give `tune` a candidate"));
        }
        let Some(site) = self.executor().place().filter(|_| count > 1) else { return Ok(0) };
        // The count is in the key because `Debug` text need not tell two lists apart.
        let key = format!("{key} of {count}");
        CHOSEN.get_or_make((self.device().clone(), key.clone()), || {
            let stored = site.recall(&key).and_then(|bytes| Some(usize::from_le_bytes(bytes.try_into().ok()?)));
            if let Some(index) = stored.filter(|index| *index < count) {
                return Ok(index);
            }
            let index = fastest(count, run)?;
            log::debug!("{key} on {}: chose number {index}", self.device());
            site.remember(&key, &index.to_le_bytes());
            Ok(index)
        })
    }
}

fn fastest(count: usize, run: &mut dyn FnMut(usize) -> Result<Event>) -> Result<usize> {
    let (mut best, mut best_time, mut refusals) = (0, Duration::MAX, Vec::new());
    for index in 0..count {
        match time(&mut || run(index), best_time.saturating_mul(HOPELESS)) {
            Ok(time) if time < best_time => (best, best_time) = (index, time),
            Ok(_) => {}
            Err(error @ Error::TooLarge { .. }) => refusals.push(error),
            Err(error @ Error::Driver { status, .. }) if status.means_too_heavy() => refusals.push(error),
            Err(error) => return Err(error),
        }
    }
    if refusals.len() == count { Err(refusals.swap_remove(0)) } else { Ok(best) }
}

/// The least time for one run. Noise only ever adds.
fn time(run: &mut dyn FnMut() -> Result<Event>, hopeless: Duration) -> Result<Duration> {
    let mut sample = |runs: u32| {
        let start = Instant::now();
        (1..runs).try_for_each(|_| run().map(drop))?;
        run()?.wait()?;
        Ok(start.elapsed() / runs)
    };
    // The first run builds the kernel, and waits for whatever is ahead of it.
    sample(1)?;
    let once = sample(1)?;
    let runs = SAMPLE.div_duration_f64(once).clamp(1.0, MOST_RUNS.into()) as u32;
    let first = if runs == 1 { once } else { sample(runs)? };
    let more = if first > hopeless { 0 } else { SAMPLES - 1 };
    (0..more).try_fold(first, |least, _| Ok(least.min(sample(runs)?)))
}
