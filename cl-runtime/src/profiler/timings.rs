//! What a profiler has recorded, and the table of it.

use super::{Track, Work};
use std::cmp::Reverse;
use std::collections::HashMap;
use std::fmt;
use std::time::{Duration, Instant};

/// Later work is counted in the table and left out of the trace, so that a long run does not fill the memory.
const MAX_SPANS: usize = 1_000_000;

/// A kind of work that takes time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Activity {
    /// A kernel on a device or on the host executor.
    Kernel,
    /// An `upload` or a `download`, or a `fill` or a `copy` within a device.
    Transfer,
    /// A driver's build of a program, or a load of one from the cache.
    Build,
    /// A [host task](crate::Queue::host_task).
    HostTask,
}

/// All the work of one kind and name on one device.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Total {
    /// The kind of work.
    pub activity: Activity,
    /// The name of the kernel or the transfer. A lambda and a host task go by their places in the source.
    pub name: String,
    /// The name of the device.
    pub device: String,
    /// How often it was done.
    pub count: u64,
    /// How many of those have no time, since their queue was made before the profiler started.
    pub untimed: u64,
    /// The time of the others together.
    pub time: Duration,
    /// The bytes that transfers moved.
    pub bytes: u64,
}

/// What a [`Profiler`](crate::Profiler) has recorded. It prints as a table, with the most time first.
#[derive(Clone)]
pub struct Timings {
    started: Instant,
    pub(super) totals: Vec<Total>,
    /// The indices of the totals that have a name.
    by_name: HashMap<String, Vec<usize>>,
    pub(super) spans: Vec<Span>,
}

/// One piece of work in the trace.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub(super) total: usize,
    pub(super) track: Track,
    pub(super) start: Duration,
    pub(super) duration: Duration,
    pub(super) bytes: usize,
}

impl Timings {
    pub(super) fn new() -> Self {
        Self { started: Instant::now(), totals: Vec::new(), by_name: HashMap::new(), spans: Vec::new() }
    }

    /// The rows of the table.
    pub fn totals(&self) -> Vec<&Total> {
        let mut totals = Vec::from_iter(&self.totals);
        totals.sort_by_key(|total| Reverse(total.time));
        totals
    }

    pub(super) fn add(&mut self, work: &Work, device: &str, track: Track, times: Option<[Duration; 2]>) {
        // Another profiler may have been recording then.
        let Some(asked) = work.asked.checked_duration_since(self.started) else { return };
        let index = self.index_of(work, device);
        let total = &mut self.totals[index];
        total.count += 1;
        total.bytes += work.bytes as u64;
        let Some([start, end]) = times else { return total.untimed += 1 };
        let duration = end.saturating_sub(start);
        total.time = total.time.saturating_add(duration);
        if self.spans.len() < MAX_SPANS {
            self.spans.push(Span { total: index, track, start: asked + start, duration, bytes: work.bytes });
        }
    }

    fn index_of(&mut self, Work { activity, name, .. }: &Work, device: &str) -> usize {
        let is_it =
            |index: &&usize| self.totals[**index].activity == *activity && self.totals[**index].device == device;
        if let Some(index) = self.by_name.get(name).and_then(|known| known.iter().find(is_it)) {
            return *index;
        }
        self.by_name.entry(name.clone()).or_default().push(self.totals.len());
        let (name, device) = (name.clone(), device.to_owned());
        self.totals.push(Total {
            activity: *activity,
            name,
            device,
            count: 0,
            untimed: 0,
            time: Duration::ZERO,
            bytes: 0,
        });
        self.totals.len() - 1
    }
}

impl fmt::Display for Activity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Kernel => "kernel",
            Self::Transfer => "transfer",
            Self::Build => "build",
            Self::HostTask => "host task",
        })
    }
}

impl fmt::Display for Timings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.totals.iter().map(|total| total.name.chars().count()).fold("name".len(), usize::max);
        let mut row = |[kind, name, count, time, each, bytes, device]: [&dyn fmt::Display; 7]| {
            writeln!(f, "{kind:9}  {name:width$}  {count:>8}  {time:>9}  {each:>9}  {bytes:>13}  {device}")
        };
        row([&"kind", &"name", &"count", &"time", &"each", &"bytes", &"device"])?;
        for Total { activity, name, device, count, untimed, time, bytes } in self.totals() {
            let [time, each] = match count - untimed {
                0 => ["-".into(), "-".into()],
                timed => [*time, time.div_f64(timed as f64)].map(|time| format!("{time:.2?}")),
            };
            let bytes = if *activity == Activity::Transfer { bytes.to_string() } else { String::new() };
            row([activity, name, count, &time, &each, &bytes, device])?;
        }
        let untimed: u64 = self.totals.iter().map(|total| total.untimed).sum();
        if untimed > 0 {
            writeln!(f, "{untimed} of these have no time; make their queue after the profiler has started.")?;
        }
        if self.spans.len() == MAX_SPANS {
            writeln!(f, "The trace holds only the first {MAX_SPANS}.")?;
        }
        Ok(())
    }
}

impl fmt::Debug for Timings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.totals()).finish()
    }
}
