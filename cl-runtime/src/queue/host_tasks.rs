//! Work on the host, between launches.

use super::Queue;
use crate::buffer::{Claims, submit_host_task};
use crate::launch::host::panics;
use crate::profiler::{Activity, Stopwatch};
use crate::{Error, Event, Fault, HostArguments, Result};
use std::panic::Location;

impl Queue {
    /// Runs a function on the host with some buffers as slices, and returns without waiting for it.
    ///
    /// It is ordered by its borrows as a launch is: after the earlier writes of what it borrows with `&`, and after all
    /// earlier uses of what it borrows with `&mut`. Launches that use other buffers go on meanwhile. One that must come
    /// after it blocks until it has ended. A queue runs its host tasks in order, on one thread.
    ///
    /// A panic in the function is a [`Fault`], as one in a kernel is. The function does not run if one of its buffers
    /// carries a fault. Call [`finish`](Self::finish) before the program ends, since dropping the queue does not wait.
    ///
    /// ```
    /// use cl_runtime::prelude::*;
    ///
    /// let queue = Queue::new()?;
    /// let (mut x, mut y) = (queue.buffer(&[3, 1, 2])?, queue.zeroed::<i32>(3)?);
    /// queue.parallel_for(3, lambda!(|it| x[it.global_id(0)] *= 10))?;
    /// queue.host_task((&x, &mut y), |(x, y)| {
    ///     y.copy_from_slice(x);
    ///     y.sort();
    /// })?;
    /// assert_eq!(y.to_vec()?, [10, 20, 30]);
    /// # Ok::<(), cl_runtime::Error>(())
    /// ```
    #[track_caller]
    pub fn host_task<A: HostArguments>(
        &self,
        buffers: A,
        work: impl FnOnce(<A::Claims as Claims>::Lent<'_>) + Send + 'static,
    ) -> Result<Event> {
        let place = Location::caller();
        let task = submit_host_task(&self.home, buffers, move |lent| {
            let _timed =
                Stopwatch::start(Activity::HostTask, "host", 0, || format!("{}:{}", place.file(), place.line()));
            // Dropping a function that is not called may panic too.
            panics::catch(|| _ = lent.map(work)).map_err(|panic| {
                Error::Fault(Fault::new(Fault::HOST_TASK, panic.message, &panic.file, panic.line, &[]))
            })
        });
        task.map(Event)
    }
}
