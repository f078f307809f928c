//! Submitting a built kernel, whether it was generated or written by hand.

use super::range::volume;
use crate::Result;
use crate::driver::{Kernel, Mem};
use crate::profiler::{Activity, Work};
use crate::schedule::{Completion, Dependencies, FaultSource, Record, Slot, Stream, Task};
use crate::site::{Built, exit};
use crate::sync::lock;
use std::sync::Arc;

/// Without loops, a GPU takes only microseconds over this many work-items.
const BRIEF_WORK_ITEMS: u64 = 1 << 18;

/// A kernel and the work-items that run it, which the device's limits allow.
pub(super) struct Command<'a> {
    /// For a profiler.
    pub(super) name: &'a dyn Fn() -> String,
    pub(super) built: &'a Built,
    pub(super) may_loop: bool,
    pub(super) rank: usize,
    pub(super) global: [usize; 3],
    pub(super) local: [usize; 3],
}

impl Command<'_> {
    /// Enqueues the kernel after its dependencies. With `faults`, `set_arguments` gets the record to pass to the kernel.
    /// The buffers that it returns are kept until the enqueue.
    ///
    /// # Safety
    ///
    /// With those arguments, the kernel must have no undefined behaviour.
    pub(super) unsafe fn submit(
        &self,
        stream: &Arc<Stream>,
        dependencies: Dependencies,
        faults: Option<FaultSource>,
        set_arguments: impl FnOnce(&mut Kernel, Option<&Record>) -> Result<Vec<Mem>>,
    ) -> Result<Arc<Task>> {
        let Self { name, built, may_loop, rank, global, local } = *self;
        let is_brief = !may_loop && volume(global) <= BRIEF_WORK_ITEMS;
        // A host task may want this kernel's turn too.
        dependencies.wait_for_host_tasks();
        let turn = built.turns.as_ref().map(|turns| turns.take(&stream.queue));
        let work = || Work::new(Activity::Kernel, 0, name);
        let task = stream.submit(dependencies, faults, is_brief, work, |Slot { after, record, marker }| {
            let kernel = &mut *lock(&built.kernel);
            let _temporaries = set_arguments(kernel, record)?;
            let (queue, global, local) = (&stream.queue, &global[..rank], &local[..rank]);
            let Some(marker) = marker else {
                // SAFETY: the caller vouches for the kernel and its arguments.
                return unsafe { queue.launch(kernel, global, local, after) }.map(Completion::Own);
            };
            // SAFETY: as above.
            unsafe { queue.launch_without_event(kernel, global, local) }?;
            Ok(Completion::Shared(marker))
        })?;
        if let Some(mut last_launch) = turn {
            *last_launch = Some(Arc::<Task>::downgrade(&task));
        }
        exit::await_compilation(&stream.site, built, global, local, || _ = task.wait());
        Ok(task)
    }
}
