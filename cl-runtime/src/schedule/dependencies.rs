//! What a command must wait for.

use super::Task;
use super::task::Tasks;
use crate::Result;
use std::sync::Arc;

#[derive(Default)]
pub(crate) struct Dependencies {
    /// The last task on each stream that must end first, and any such on the host.
    pub(super) after: Tasks,
    /// The tasks whose faults the command inherits.
    pub(super) causes: Tasks,
}

impl Dependencies {
    /// Orders the command after `task`.
    pub(crate) fn follow(&mut self, task: &Arc<Task>) {
        let Some(new) = task.in_flight() else {
            return self.after.extend(task.is_pending().then(|| Arc::clone(task)));
        };
        for known in &mut self.after {
            if let Some(old) = known.queued().filter(|old| Arc::ptr_eq(&old.stream, &new.stream)) {
                if old.sequence < new.sequence {
                    *known = Arc::clone(task);
                }
                return;
            }
        }
        self.after.push(Arc::clone(task));
    }

    /// Notes that the command uses what `task` wrote.
    pub(crate) fn consume(&mut self, task: &Arc<Task>) {
        self.follow(task);
        if !task.is_clean() && !self.causes.last().is_some_and(|last| Arc::ptr_eq(last, task)) {
            self.causes.push(Arc::clone(task));
        }
    }

    pub(crate) fn wait_for_host_tasks(&self) {
        self.after.iter().filter(|task| task.is_pending_on_host()).for_each(|task| _ = task.wait());
    }

    /// Blocks until the host may do the work itself, and returns the first failure among its inputs.
    pub(crate) fn wait(self) -> Result<()> {
        for task in &self.after {
            task.wait();
        }
        self.causes.iter().try_for_each(Task::mark)
    }
}
