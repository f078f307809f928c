//! Events: launches that may still be running.

use crate::Result;
use crate::schedule::{Profile, Task};
use std::fmt;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

/// A launch that may still be running.
///
/// You can drop it, since buffers wait for the launches that use them. It can be awaited, on any executor.
#[derive(Clone)]
pub struct Event(pub(crate) Arc<Task>);

impl Event {
    /// Waits for the launch. It is an `Err` if the kernel panicked, or if one that computed its inputs did.
    pub fn wait(&self) -> Result<()> {
        let outcome = self.0.wait().clone();
        self.0.first_of_launch().wait().clone().and(outcome)?;
        self.0.settle().clone()
    }

    /// Whether the launch has ended, well or badly.
    pub fn is_complete(&self) -> bool {
        let Some(queued) = self.0.in_flight() else { return !self.0.is_pending() };
        let Some(event) = self.0.event_or_wait() else { return true };
        // A driver may hold a command back until then, and a caller who polls would wait for ever.
        let _ = queued.stream.queue.flush();
        !event.is_pending()
    }

    /// Waits for the launch, and tells how long it took. The queue must have been made with
    /// [`profiling`](crate::QueueBuilder::profiling).
    pub fn profile(&self) -> Result<Profile> {
        self.wait()?;
        let ended = self.0.profile()?.ended;
        Ok(Profile { ended, ..self.0.first_of_launch().profile()? })
    }
}

impl fmt::Debug for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Event").field("complete", &self.is_complete()).finish()
    }
}

impl IntoFuture for Event {
    type Output = Result<()>;
    type IntoFuture = EventFuture;

    fn into_future(self) -> EventFuture {
        EventFuture(self)
    }
}

/// An [`Event`] that is being awaited. It gives what [`Event::wait`] would.
#[derive(Debug)]
#[must_use = "a future does nothing unless it is awaited"]
pub struct EventFuture(Event);

impl Future for EventFuture {
    type Output = Result<()>;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Result<()>> {
        let Self(event) = &*self;
        if event.0.is_settled() {
            return Poll::Ready(event.wait());
        }
        event.0.wake_when_settled(context.waker());
        Poll::Pending
    }
}
