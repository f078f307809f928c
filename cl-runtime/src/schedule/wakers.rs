//! Waking futures when their tasks end.
//!
//! A stream has a thread that waits for them, for as long as any is pending. OpenCL's callbacks will not do, because
//! they may not block and collecting a task's faults does.

use super::{Stream, Task};
use crate::sync::lock;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::task::Waker;

#[derive(Default)]
pub(super) struct Wakers {
    /// By sequence number, which is the order in which they end.
    waiting: BTreeMap<u64, (Arc<Task>, Vec<Waker>)>,
    thread_is_running: bool,
}

impl Task {
    /// Wakes `waker` once the task has settled.
    pub(crate) fn wake_when_settled(self: &Arc<Self>, waker: &Waker) {
        let Some(queued) = self.queued() else { return self.wake_when_ended(waker) };
        let waker = waker.clone();
        let mut wakers = lock(&queued.stream.wakers);
        let (_, known) = wakers.waiting.entry(queued.sequence).or_insert_with(|| (Arc::clone(self), Vec::new()));
        if !known.iter().any(|known| known.will_wake(&waker)) {
            known.push(waker);
        }
        let was_running = std::mem::replace(&mut wakers.thread_is_running, true);
        drop(wakers);
        if !was_running {
            let stream = Arc::clone(&queued.stream);
            if std::thread::Builder::new().name("cl-runtime waker".into()).spawn(move || serve(&stream)).is_err() {
                serve(&queued.stream);
            }
        }
    }
}

fn serve(stream: &Stream) {
    loop {
        let mut wakers = lock(&stream.wakers);
        let Some((_, (task, waiting))) = wakers.waiting.pop_first() else {
            wakers.thread_is_running = false;
            return;
        };
        drop(wakers);
        task.settle();
        waiting.into_iter().for_each(Waker::wake);
    }
}
