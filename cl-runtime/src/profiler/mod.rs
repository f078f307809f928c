//! Records where the time goes. While nothing records, each hook costs one load.

mod environment;
mod timings;
mod trace;

pub(crate) use environment::start_if_asked;
pub use timings::{Activity, Timings, Total};

use crate::sync::lock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

static IS_ON: AtomicBool = AtomicBool::new(false);
static RECORDINGS: Mutex<Vec<Arc<Mutex<Timings>>>> = Mutex::new(Vec::new());
static STREAMS: Mutex<Vec<Weak<dyn Recorded>>> = Mutex::new(Vec::new());

/// Times the kernels, transfers and builds of the whole process, the library's own included.
///
/// Start it before you make your queues, since a device times only the commands of a queue that was made for that.
/// `CL_RUNTIME_PROFILE` does the same for a whole run, with no change to the program.
///
/// ```
/// use cl_runtime::prelude::*;
///
/// let profiler = cl_runtime::Profiler::start();
/// let queue = Queue::new()?;
/// let mut x = queue.buffer(&[1.0f32; 1000])?;
/// queue.parallel_for(1000, lambda!(|it| x[it.global_id(0)] *= 2.0))?;
/// let timings = profiler.stop();
/// println!("{timings}");
/// timings.write_trace(std::io::sink())?; // or to a file, which Perfetto opens
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[must_use = "a profiler records only until it is stopped or dropped"]
pub struct Profiler(Arc<Mutex<Timings>>);

impl Profiler {
    /// Starts to record. Several profilers may record at once.
    pub fn start() -> Self {
        let timings = Arc::new(Mutex::new(Timings::new()));
        let mut recordings = lock(&RECORDINGS);
        recordings.push(Arc::clone(&timings));
        IS_ON.store(true, Ordering::Relaxed);
        Self(timings)
    }

    /// Waits for the commands in flight on every queue, and gives what was recorded. It does not wait for host tasks.
    pub fn stop(self) -> Timings {
        let streams: Vec<_> = lock(&STREAMS).iter().filter_map(Weak::upgrade).collect();
        streams.iter().for_each(|stream| stream.wait_for_commands());
        self.take()
    }

    fn take(&self) -> Timings {
        std::mem::replace(&mut lock(&self.0), Timings::new())
    }
}

impl Drop for Profiler {
    fn drop(&mut self) {
        let mut recordings = lock(&RECORDINGS);
        recordings.retain(|timings| !Arc::ptr_eq(timings, &self.0));
        IS_ON.store(!recordings.is_empty(), Ordering::Relaxed);
    }
}

pub(crate) fn is_on() -> bool {
    IS_ON.load(Ordering::Relaxed)
}

/// A stream, which learns the times of its commands only when somebody waits for them.
pub(crate) trait Recorded: Send + Sync {
    fn wait_for_commands(&self);
}

pub(crate) fn watch(stream: Weak<dyn Recorded>) {
    let mut streams = lock(&STREAMS);
    streams.retain(|stream| stream.strong_count() > 0);
    streams.push(stream);
}

/// Some work that has been asked for.
pub(crate) struct Work {
    activity: Activity,
    name: String,
    bytes: usize,
    asked: Instant,
}

/// A row of the trace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Track {
    Thread(std::thread::ThreadId),
    /// With the address of its stream.
    Queue(usize),
}

impl Work {
    /// It is `None`, and no name is made, unless a profiler records.
    pub(crate) fn new(activity: Activity, bytes: usize, name: impl FnOnce() -> String) -> Option<Self> {
        is_on().then(|| Self { activity, name: name(), bytes, asked: Instant::now() })
    }

    /// `times` are its start and its end, counted from when it was asked for, if they are known.
    pub(crate) fn record(&self, device: &str, track: Track, times: Option<[Duration; 2]>) {
        for timings in &*lock(&RECORDINGS) {
            lock(timings).add(self, device, track, times);
        }
    }
}

/// Times work that this thread does, until it is dropped.
pub(crate) struct Stopwatch<'a> {
    work: Work,
    device: &'a str,
}

impl<'a> Stopwatch<'a> {
    pub(crate) fn start(
        activity: Activity,
        device: &'a str,
        bytes: usize,
        name: impl FnOnce() -> String,
    ) -> Option<Self> {
        Work::new(activity, bytes, name).map(|work| Self { work, device })
    }
}

impl Drop for Stopwatch<'_> {
    fn drop(&mut self) {
        let track = Track::Thread(std::thread::current().id());
        self.work.record(self.device, track, Some([Duration::ZERO, self.work.asked.elapsed()]));
    }
}
