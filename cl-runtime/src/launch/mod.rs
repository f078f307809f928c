//! Launching kernels.

mod arguments;
mod explanation;
mod facts;
mod kernel;
mod limits;
mod opencl;
#[cfg(feature = "__oracle")]
mod oracle;
mod partial_sums;
mod range;
mod raw;
mod shape;
mod variants;

pub use arguments::Arguments;
pub(crate) use arguments::{Bindings, Supplied};
pub use explanation::Explanation;
use facts::Facts;
pub use kernel::Kernel;
pub(crate) use limits::{check_group, check_local_memory};
pub(crate) use partial_sums::ZeroedBlocks;
pub(crate) use range::Grid;
pub use range::{NdRange, RunsOver, Size};
pub use raw::RawArguments;
pub(crate) use variants::{Compiled, Define, Variant, Variants};

use crate::schedule::Task;
use crate::{Error, Event, Profile, Queue, Resource, Result, host};
use cl_codegen::{DeviceProfile, KernelDef};
use cl_lang::host::Body;
use std::fmt;

/// A kernel with its arguments, ready for [`Queue::parallel_for`]. Calling a `#[kernel]` function makes one.
///
/// `I` is the kind of work-item that the kernel takes: `Item` or `NdItem`.
#[must_use = "a kernel runs only when it is given to `Queue::parallel_for`"]
pub struct Launch<'k, I> {
    define: Define,
    host: Body<I>,
    arguments: Arguments<'k>,
}

impl<'k, I> Launch<'k, I> {
    /// # Safety
    ///
    /// `define` and `host` must be the same kernel, and `arguments` must match its inputs in order, kind and type.
    #[doc(hidden)]
    pub unsafe fn new(define: fn() -> KernelDef, host: Body<I>, arguments: Arguments<'k>) -> Self {
        Self { define, host, arguments }
    }
}

impl<I> fmt::Debug for Launch<'_, I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Launch").finish_non_exhaustive()
    }
}

/// The OpenCL C of a kernel, for a GPU with every optional feature.
#[doc(hidden)]
pub fn source(define: fn() -> KernelDef) -> Result<String> {
    Ok(Compiled::of(define)?.module.program(&DeviceProfile::default()).map_err(Error::compile)?.source)
}

/// The compiled kernel, if the range and the arguments suit it.
fn compile_for(define: Define, grid: &Grid, arguments: &Arguments) -> Result<std::sync::Arc<Compiled>> {
    let compiled = Compiled::of(define)?;
    let module = &compiled.module;
    arguments.check(module)?;
    if !module.dimensions.contains(&grid.rank) {
        let accepted = module.dimensions.clone();
        return Err(Error::Dimensions { kernel: module.name.into(), given: grid.rank, accepted });
    }
    Ok(compiled)
}

impl Queue {
    /// Runs a kernel once for each point of a range, and returns without waiting for it.
    ///
    /// A kernel that takes `Item` runs over `n`, `[width, height]` or `[width, height, depth]`, of any size. One that
    /// takes `NdItem` runs over an [`NdRange`]. The launch comes after every earlier use of the buffers that it borrows
    /// with `&mut`, and after every earlier write of those that it borrows with `&`, on any queue.
    ///
    /// An `Err` means that nothing was launched. A panic in the kernel comes later: from the event, from
    /// [`finish`](Self::finish), and from reading a buffer that the kernel could write.
    pub fn parallel_for<I: RunsOver<R>, R>(&self, range: R, launch: Launch<'_, I>) -> Result<Event> {
        self.launch(I::grid(range), launch.define, I::body(launch.host), &launch.arguments)
    }

    fn launch(&self, grid: Grid, define: Define, body: host::Body, arguments: &Arguments) -> Result<Event> {
        let compiled = compile_for(define, &grid, arguments)?;
        let module = &compiled.module;
        self.check_grid(&grid)?;
        log::trace!("launching `{}` over {:?} on {}", module.name, &grid.global[..grid.rank], self.device());
        match self.stream() {
            _ if grid.items() == 0 => Ok(self.nothing_to_do()),
            Some(stream) => opencl::launch(stream, &compiled, &grid, arguments),
            None => host::launch(self, &compiled, &grid, body, arguments),
        }
    }

    fn check_grid(&self, grid: &Grid) -> Result<()> {
        grid.check_whole_groups()?;
        self.device().check(Resource::WorkItems, grid.items(), self.device().properties().max_work_items)
    }

    fn nothing_to_do(&self) -> Event {
        Event(Task::immediate(Ok(()), Ok(()), self.is_profiling().then(|| Profile::from_times([0; 3]))))
    }
}
