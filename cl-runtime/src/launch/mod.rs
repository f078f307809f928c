//! Launching kernels.

mod arguments;
mod command;
mod compiled;
mod explanation;
#[cfg(feature = "__oracle")]
mod export;
mod facts;
mod hazards;
pub(crate) mod host;
mod kernel;
mod limits;
mod opencl;
#[cfg(feature = "__oracle")]
mod oracle;
mod partial_sums;
mod range;
mod raw;
mod shape;
mod shares;
mod trust;

pub use arguments::Arguments;
pub use explanation::Explanation;
pub use kernel::Kernel;
pub use range::{NdRange, RunsOver, Size};
pub use raw::RawArguments;
pub(crate) use trust::{Rewrite, Trust};

use crate::buffer::Home;
use crate::schedule::{Executor, Task};
use crate::{Device, Error, Event, Profile, Resource, Result};
use arguments::{Bindings, Supplied};
use cl_codegen::{DeviceProfile, KernelDef, Module};
use cl_lang::host::Body;
use command::Command;
use compiled::{Compiled, Define};
use facts::Facts;
use range::Grid;
use shares::Launcher;
use std::fmt;
use std::sync::Arc;

/// A kernel with its arguments, ready for [`Queue::parallel_for`](crate::Queue::parallel_for). Calling a `#[kernel]`
/// function makes one.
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

    pub(crate) fn run<R>(self, home: &Arc<Home>, range: R, trust: Trust) -> Result<Event>
    where
        I: RunsOver<R>,
    {
        run(home, I::grid(range), self.define, I::body(self.host), &self.arguments, trust)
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
fn compile_for(define: Define, grid: &Grid, arguments: &Arguments) -> Result<Arc<Compiled>> {
    let compiled = Compiled::of(define)?;
    let module = &compiled.module;
    arguments.check(module)?;
    if !module.dimensions.contains(&grid.rank) {
        let accepted = module.dimensions.clone();
        return Err(Error::Dimensions { kernel: module.name.into(), given: grid.rank, accepted });
    }
    Ok(compiled)
}

/// The part of a launch that is not generic.
fn run(
    home: &Arc<Home>,
    grid: Grid,
    define: Define,
    body: host::Body,
    arguments: &Arguments,
    trust: Trust,
) -> Result<Event> {
    let executor = &home.executor;
    let compiled = compile_for(define, &grid, arguments)?;
    check_grid(executor.device(), &grid)?;
    log::trace!("launching `{}` over {:?} on {}", compiled.module.name, &grid.global[..grid.rank], executor.device());
    match executor {
        _ if grid.items() == 0 => Ok(nothing_to_do(executor)),
        Executor::OpenCl(stream) => Launcher { home, stream, trust }.launch(&compiled, &grid, arguments, None),
        Executor::Host(host) => host::launch(host, &compiled, &grid, body, arguments),
    }
}

/// What a profiler calls a kernel.
fn label(module: &Module) -> String {
    let (file, line) = module.place();
    if module.name == "lambda" { format!("lambda at {file}:{line}") } else { module.name.into() }
}

fn check_grid(device: &Device, grid: &Grid) -> Result<()> {
    grid.check_whole_groups()?;
    device.check(Resource::WorkItems, grid.items(), device.properties().max_work_items)
}

fn nothing_to_do(executor: &Executor) -> Event {
    Event(Task::immediate(Ok(()), Ok(()), executor.is_profiling().then(|| Profile::from_times([0; 3]))))
}
