//! Submitting a built kernel, whether it was generated or written by hand.

use crate::Result;
use crate::driver::{Kernel, Mem};
use crate::schedule::{Dependencies, FaultSource, Record, Stream, Task};
use crate::site::{Built, exit};
use crate::sync::lock;
use std::sync::Arc;

/// A kernel and the work-items that run it, which the device's limits allow.
pub(super) struct Command<'a> {
    pub(super) built: &'a Built,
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
        let Self { built, rank, global, local } = *self;
        let task = stream.submit(dependencies, faults, |after, record| {
            let mut kernel = lock(&built.kernel);
            let _temporaries = set_arguments(&mut kernel, record)?;
            // SAFETY: the caller vouches for the kernel and its arguments.
            unsafe { stream.queue.launch(&mut kernel, &global[..rank], Some(&local[..rank]), after) }
        })?;
        exit::await_compilation(&stream.site, built, global, local, || _ = task.wait());
        Ok(task)
    }
}
