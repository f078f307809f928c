//! The thread on which a queue's host tasks run, one after another.

use super::Task;
use super::stream::MAX_IN_FLIGHT;
use crate::sync::lock;
use crate::{Error, Result};
use std::mem::replace;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Arc, Mutex};
use std::thread::{self, ThreadId};

type Job = Box<dyn FnOnce() + Send>;

/// The thread starts with the first task, and ends when this has been dropped.
#[derive(Default)]
pub(crate) struct Worker {
    thread: Mutex<Option<Thread>>,
    /// Oldest first. Those that ended well are forgotten.
    unreported: Mutex<Vec<Arc<Task>>>,
}

#[derive(Clone)]
pub(crate) struct Thread {
    id: ThreadId,
    jobs: SyncSender<Job>,
}

impl Worker {
    /// It comes before a task is recorded in its buffers, since nothing may fail after that.
    pub(crate) fn start(&self) -> Result<Thread> {
        let mut thread = lock(&self.thread);
        let running = match &mut *thread {
            Some(running) => running,
            none => {
                let (jobs, queue) = sync_channel::<Job>(MAX_IN_FLIGHT);
                // A waker may panic, and later tasks must run all the same.
                let serve = move || queue.into_iter().for_each(|job| _ = catch_unwind(AssertUnwindSafe(job)));
                let handle = thread::Builder::new().name("cl-runtime host tasks".into()).spawn(serve);
                let handle =
                    handle.map_err(|_| Error::unsupported("the system cannot start a thread for host tasks"))?;
                none.insert(Thread { id: handle.thread().id(), jobs })
            }
        };
        if running.id == thread::current().id() {
            return Err(Error::unsupported("a host task cannot add another to its own queue"));
        }
        Ok(running.clone())
    }

    /// The job must end the task, and must not panic.
    pub(crate) fn run(&self, thread: &Thread, task: &Arc<Task>, job: Job) {
        let mut unreported = lock(&self.unreported);
        let mut has_failure = false;
        unreported.retain(|task| task.is_pending() || (task.mark().is_err() && !replace(&mut has_failure, true)));
        unreported.push(Arc::clone(task));
        drop(unreported);
        if let Err(unsent) = thread.jobs.send(job) {
            (unsent.0)();
        }
    }

    /// Waits for every task, and returns the first failure that no earlier call has. That includes a fault that kept a
    /// task from running. A task cannot wait for itself.
    pub(crate) fn finish(&self) -> Result<()> {
        if lock(&self.thread).as_ref().is_some_and(|thread| thread.id == thread::current().id()) {
            return Ok(());
        }
        let tasks = lock(&self.unreported).clone();
        let outcomes = Vec::from_iter(tasks.iter().map(Task::mark));
        lock(&self.unreported).retain(|task| !tasks.iter().any(|waited| Arc::ptr_eq(waited, task)));
        outcomes.into_iter().collect()
    }
}
