//! One command, and the faults that it inherits.

use super::{Completion, Profile, Stream};
use crate::site::turns::Running;
use crate::sync::lock;
use crate::{Error, Result, driver};
use smallvec::{SmallVec, smallvec};
use std::sync::{Arc, Mutex, OnceLock};
use std::task::Waker;

pub(crate) type Tasks = SmallVec<[Arc<Task>; 4]>;

/// A task *ends* when its own outcome is known, and *settles* when those of all the tasks that fed it are too.
pub(crate) struct Task {
    origin: Origin,
    outcome: OnceLock<Result<()>>,
    inherited: OnceLock<Result<()>>,
    /// The tasks that wrote its inputs. Settling empties the list, so that a long chain of launches is not kept.
    causes: Mutex<Tasks>,
    /// The task that began the launch, if this is a later one.
    kernel: OnceLock<Arc<Task>>,
}

enum Origin {
    Queued(Queued),
    /// Work that was over by the time its call returned.
    Immediate(Option<Profile>),
    /// A user's function on another thread, with those who await it. It settles as it ends.
    Host(Mutex<Vec<Waker>>),
}

pub(crate) struct Queued {
    pub(super) completion: Completion,
    pub(crate) stream: Arc<Stream>,
    /// Rises along the stream.
    pub(crate) sequence: u64,
}

impl Queued {
    /// An event that ends with the command, or just after it. The caller must not hold the stream's lock.
    pub(crate) fn event(&self) -> Result<&driver::Event> {
        if self.completion.is_in_open_batch() {
            self.stream.close_batch();
        }
        self.completion.event()
    }
}

impl Task {
    fn pending(origin: Origin, causes: Tasks) -> Arc<Self> {
        let (outcome, inherited, kernel) = (OnceLock::new(), OnceLock::new(), OnceLock::new());
        Arc::new(Self { origin, outcome, inherited, causes: Mutex::new(causes), kernel })
    }

    pub(super) fn new(queued: Queued, causes: Tasks) -> Arc<Self> {
        Self::pending(Origin::Queued(queued), causes)
    }

    pub(crate) fn immediate(outcome: Result<()>, inherited: Result<()>, profile: Option<Profile>) -> Arc<Self> {
        let task = Self::pending(Origin::Immediate(profile), Tasks::new());
        task.end_and_settle(outcome, inherited);
        task
    }

    /// Whoever runs it must call [`end_and_settle`](Self::end_and_settle).
    pub(crate) fn on_host() -> Arc<Self> {
        Self::pending(Origin::Host(Mutex::default()), Tasks::new())
    }

    pub(crate) fn end_and_settle(&self, outcome: Result<()>, inherited: Result<()>) {
        // In this order, or a waiter could settle it with nothing inherited.
        self.inherited.get_or_init(|| inherited);
        self.end(outcome);
        if let Origin::Host(wakers) = &self.origin {
            let wakers = std::mem::take(&mut *lock(wakers));
            wakers.into_iter().for_each(Waker::wake);
        }
    }

    /// For a task that is on no stream.
    pub(super) fn wake_when_ended(&self, waker: &Waker) {
        if let Origin::Host(wakers) = &self.origin {
            let mut wakers = lock(wakers);
            if self.is_pending() {
                if !wakers.iter().any(|known| known.will_wake(waker)) {
                    wakers.push(waker.clone());
                }
                return;
            }
        }
        waker.wake_by_ref();
    }

    /// Makes this task a later part of the launch that `kernel` began.
    pub(crate) fn continue_launch(&self, kernel: &Arc<Task>) {
        self.kernel.get_or_init(|| Arc::clone(kernel));
    }

    /// The task that began this one's launch, which most often is itself.
    pub(crate) fn first_of_launch(&self) -> &Self {
        self.kernel.get().map_or(self, |kernel| kernel)
    }

    pub(crate) fn queued(&self) -> Option<&Queued> {
        match &self.origin {
            Origin::Queued(queued) => Some(queued),
            Origin::Immediate(_) | Origin::Host(_) => None,
        }
    }

    /// Whether it is not yet known to have ended.
    pub(crate) fn is_pending(&self) -> bool {
        self.outcome.get().is_none()
    }

    /// Such a task runs a user's code, which may want any lock. So nobody may hold one while waiting for it.
    pub(crate) fn is_pending_on_host(&self) -> bool {
        matches!(self.origin, Origin::Host(_)) && self.is_pending()
    }

    /// The command, if it is pending on a stream.
    pub(crate) fn in_flight(&self) -> Option<&Queued> {
        self.queued().filter(|_| self.is_pending())
    }

    /// The driver's event for the command. If the driver refused to make one, the command ends badly but may still be
    /// running, so this waits for it.
    pub(crate) fn event_or_wait(&self) -> Option<&driver::Event> {
        let event = self.queued()?.event().ok();
        if event.is_none() {
            self.wait();
        }
        event
    }

    pub(super) fn end(&self, outcome: Result<()>) {
        self.outcome.get_or_init(|| outcome);
    }

    pub(crate) fn is_settled(&self) -> bool {
        self.inherited.get().is_some()
    }

    /// Whether what it wrote is known to be good.
    pub(crate) fn is_clean(&self) -> bool {
        matches!((self.inherited.get(), self.outcome.get()), (Some(Ok(())), Some(Ok(()))))
    }

    /// Blocks until the task has ended, and returns its own outcome.
    pub(crate) fn wait(&self) -> &Result<()> {
        if let Some(queued) = self.in_flight() {
            queued.stream.collect(queued);
        }
        self.outcome.wait()
    }

    /// Blocks until the task has settled, and returns the first failure among the tasks that fed it.
    pub(crate) fn settle(self: &Arc<Self>) -> &Result<()> {
        // A loop, because a chain can be as long as the commands in flight.
        let mut stack: Tasks = smallvec![Arc::clone(self)];
        while let Some(task) = stack.pop() {
            if task.is_settled() {
                continue;
            }
            task.wait();
            let mut causes = lock(&task.causes);
            if causes.iter().all(|cause| cause.is_settled()) {
                task.inherited.get_or_init(|| causes.drain(..).try_for_each(|cause| cause.settled_mark()));
            } else {
                stack.push(Arc::clone(&task));
                stack.extend(causes.iter().filter(|cause| !cause.is_settled()).cloned());
            }
        }
        self.inherited.wait()
    }

    /// Blocks, and returns what a reader of the task's output must be told: the earliest failure behind it.
    pub(crate) fn mark(self: &Arc<Self>) -> Result<()> {
        self.settle();
        self.settled_mark()
    }

    fn settled_mark(&self) -> Result<()> {
        self.inherited.wait().clone().and_then(|()| self.outcome.wait().clone())
    }

    pub(crate) fn profile(&self) -> Result<Profile> {
        match &self.origin {
            Origin::Immediate(Some(profile)) => Ok(*profile),
            Origin::Queued(queued) if queued.stream.profiling => {
                self.wait();
                queued.event()?.times().map(Profile::from_times)
            }
            Origin::Host(_) => Err(Error::unsupported("a host task has no times of its own; `Profiler` records them")),
            _ => Err(Error::unsupported(
                "this queue does not time its launches; make it with `Queue::builder().profiling(true)`",
            )),
        }
    }
}

impl Running for Task {
    fn wait_unless_on(&self, except: Option<&driver::CommandQueue>) {
        let is_excepted = |queued: &Queued| except.is_some_and(|queue| std::ptr::eq(queue, &*queued.stream.queue));
        if !self.in_flight().is_none_or(is_excepted) {
            self.wait();
        }
    }
}
