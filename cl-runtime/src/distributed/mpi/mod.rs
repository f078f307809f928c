//! Device buffers over MPI. They pass through host memory, so any MPI library will do.

mod halos;
mod link;
mod messages;

pub(super) use link::Link;

use super::Partition;
use super::partition::Inner;
use crate::reduce::Operation;
use crate::{AtomicNumber, Device, Error, Plain, Queue, Result, Slice};
use link::Collective;
use rsmpi::Threading;
use rsmpi::environment::{initialize_with_threading, is_finalized, threading_support};
use rsmpi::topology::{Communicator, SimpleCommunicator};
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

/// The tag of [`Job::send`]. Each split buffer has a higher one.
const USER_TAG: i32 = 0;

/// This process as one rank of an MPI job. It needs the feature `mpi-0_8`.
///
/// Calls from several threads take turns. If one fails, other ranks may be waiting for it, so later calls fail too and
/// [`run`](Self::run) ends the job. Only a rank that does not exist is an error to recover from.
///
/// ```no_run
/// use cl_runtime::distributed::Job;
/// use cl_runtime::prelude::*;
/// use cl_runtime::reduce::Sum;
///
/// Job::run(|job| {
///     let queue = Queue::builder().device(&job.device()?).build()?;
///     let mut count = queue.buffer(&[1u32])?;
///     job.all_reduce::<Sum>(&mut count)?;
///     assert_eq!(count.get(0)? as usize, job.size());
///     Ok(())
/// })?;
/// # Ok::<(), cl_runtime::Error>(())
/// ```
#[derive(Debug)]
pub struct Job {
    link: Arc<Link>,
    local_rank: usize,
}

impl Job {
    /// Starts MPI, runs `body`, and finalises MPI. If you have started MPI yourself, it leaves both to you.
    ///
    /// If `body` returns an `Err` or panics on any rank, that rank prints the message to standard error and ends every
    /// rank with `MPI_Abort`. So this returns an `Err` only if MPI has been finalised already, or was started for
    /// another thread alone.
    pub fn run<R>(body: impl FnOnce(&Self) -> Result<R, Box<dyn std::error::Error>>) -> Result<R> {
        if is_finalized() {
            let reason = "MPI starts only once in a process; to run several jobs, first call \
                          `mpi::initialize_with_threading(Threading::Serialized)`";
            return Err(Error::unsupported(reason));
        }
        let _universe = initialize_with_threading(Threading::Serialized);
        if threading_support() < Threading::Serialized && !is_main_thread() {
            return Err(Error::unsupported(link::ONE_THREAD));
        }
        let world = SimpleCommunicator::world();
        let job = Self { link: Arc::new(Link::new(&world)), local_rank: world.split_shared(0).rank() as usize };
        let outcome = catch_unwind(AssertUnwindSafe(|| body(&job)));
        // The panic hook has printed its message.
        let outcome = outcome.unwrap_or_else(|_| Err("it panicked".into()));
        match outcome.and_then(|result| Ok(job.link.close().map(|()| result)?)) {
            Ok(result) => Ok(result),
            Err(error) => abort(&world, &*error),
        }
    }

    /// The number of this rank, from 0.
    pub fn rank(&self) -> usize {
        self.link.rank
    }

    /// The number of ranks.
    pub fn size(&self) -> usize {
        self.link.size
    }

    /// The number of this rank among those on its machine.
    pub fn local_rank(&self) -> usize {
        self.local_rank
    }

    /// The device for this rank: the ranks of a machine take its devices in turn.
    ///
    /// Only those of the kind and platform of [`Device::best`] count, so no rank gets a CPU while another has a GPU.
    pub fn device(&self) -> Result<Device> {
        let mut devices = Device::allowed()?;
        let class = |device: &Device| (device.kind(), device.platform());
        let best = class(&devices[0]);
        devices.retain(|device| class(device) == best);
        Ok(devices.swap_remove(self.local_rank % devices.len()))
    }

    /// Splits `rows` over the queues of all ranks, in order of rank. Every rank must call it, with its own queues.
    pub fn partition(&self, queues: impl IntoIterator<Item = Queue>, rows: usize) -> Result<Partition> {
        let queues = Vec::from_iter(queues);
        let counts = self.link.with(|session| {
            session.agree(Collective::Partition, [rows, 0, 0])?;
            Ok(session.all_gather(queues.len()))
        })?;
        let inner = Inner::new(queues, rows, self.rank(), &counts)?;
        Ok(Partition(Arc::new(Inner { link: Some(Arc::clone(&self.link)), ..inner })))
    }

    /// Sends a copy of `values` to the rank `to`, which may be this one.
    ///
    /// It waits for the launches that write `values`, but not for the receiver, so all ranks can send before they receive.
    pub fn send<T: Plain>(&self, values: &Slice<T>, to: usize) -> Result<()> {
        self.check_rank(to)?;
        self.link.with(|session| values.to_vec().map(|values| session.send(values, to, USER_TAG)))
    }

    /// Waits for the next message from the rank `from`, and replaces `values` with it. The lengths must agree.
    ///
    /// Launches that do not use `values` run on meanwhile.
    pub fn receive<T: Plain>(&self, values: &mut Slice<T>, from: usize) -> Result<()> {
        self.check_rank(from)?;
        self.link.with(|session| values.write(&session.receive(values.len(), from, USER_TAG)?))
    }

    /// Combines each element of `values` over all ranks, and leaves the result on all. Every rank must call it.
    ///
    /// The operations mean what they do for a [`Reducer`](crate::reduce::Reducer).
    pub fn all_reduce<Op: Operation>(&self, values: &mut Slice<impl AtomicNumber>) -> Result<()> {
        self.link.with(|session| values.write(&session.all_reduce::<Op, _>(&values.to_vec()?)?))
    }

    fn check_rank(&self, rank: usize) -> Result<()> {
        if rank < self.size() {
            return Ok(());
        }
        Err(Error::Communication { problem: format!("there is no rank {rank} in a job of {}", self.size()) })
    }
}

fn abort(world: &SimpleCommunicator, error: &(dyn std::error::Error + 'static)) -> ! {
    let causes: Vec<_> = std::iter::successors(Some(error), |error| error.source()).map(|it| it.to_string()).collect();
    // One write, so that the lines of several ranks do not mix.
    let line = format!("error: rank {} ends the job: {}\n", world.rank(), causes.join(": "));
    let _ = std::io::stdout().flush();
    let _ = std::io::stderr().write_all(line.as_bytes());
    // A launcher may drop what it has not forwarded when the abort reaches it.
    std::thread::sleep(std::time::Duration::from_millis(200));
    world.abort(1)
}

/// Whether this thread started MPI. Any thread may ask.
fn is_main_thread() -> bool {
    let mut answer = 0;
    // SAFETY: MPI is running, and the call only writes to `answer`.
    unsafe { rsmpi::ffi::MPI_Is_thread_main(&mut answer) };
    answer != 0
}
