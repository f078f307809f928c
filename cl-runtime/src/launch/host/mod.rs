//! The host executor, which runs a kernel as native Rust.
//!
//! A launch stays on the calling thread, because all its work-items hold the same `&mut` parameters. It stops at the
//! first fault.

mod group;
mod inputs;
pub(crate) mod panics;
mod stacks;
mod totals;

pub(crate) use inputs::leak_local_memory;
pub(crate) use totals::{NewTotal, new_total};

use super::limits::{check_group, check_local_memory};
use super::{Arguments, Compiled, Grid};
use crate::profiler::{Activity, Stopwatch};
use crate::schedule::{HostExecutor, Task};
use crate::{Device, Error, Event, Fault, Item, NdItem, Profile, Resource, Result};
use cl_codegen::{InputKind, Program};
use cl_lang::host::{self, RawInput};
use inputs::Inputs;
use panics::Panic;
use stacks::Stacks;
use std::cell::Cell;
use std::sync::LazyLock;
use std::time::Instant;

/// The native code of one work-item.
#[derive(Clone, Copy)]
pub enum Body {
    Item(host::Body<Item>),
    NdItem(host::Body<NdItem>),
}

/// The memory that a kernel needs. It comes from the OpenCL C, so that what a device refuses is refused here too.
pub(crate) struct Footprint {
    program: Program,
    /// Arrays and parameters of one work-item.
    private_bytes: usize,
}

impl Footprint {
    fn of(compiled: &Compiled, device: &Device) -> Result<Self> {
        let module = &compiled.module;
        module.check_native(&(compiled.define)()).map_err(Error::compile)?;
        let profile = device.profile();
        let program = module.program(profile).map_err(Error::compile)?;
        let room = profile.capabilities.private_memory.bytes();
        device.check(Resource::PrivateMemory, program.private_bytes as u64, room)?;
        let values = module.inputs.iter().filter(|input| input.kind == InputKind::Value).map(|input| input.ty.size());
        Ok(Self { private_bytes: values.fold(program.private_bytes, usize::saturating_add), program })
    }
}

pub(super) fn launch(
    executor: &HostExecutor,
    compiled: &Compiled,
    grid: &Grid,
    body: Body,
    arguments: &Arguments,
) -> Result<Event> {
    let queued = now();
    let module = &compiled.module;
    let footprint = compiled.footprint.get_or_make(|| Footprint::of(compiled, &executor.device))?;
    let local = grid.local.unwrap_or([1; 3]);
    check_group(&executor.device, local)?;
    check_local_memory(&executor.device, module, &footprint.program, arguments, local)?;

    let (bindings, dependencies) = arguments.bind(None)?;
    let inputs = Inputs::new(arguments, &bindings)?;
    let stacks = Stacks::for_kernel(footprint.private_bytes, module.native_bytes);
    let inherited = dependencies.wait();

    let _timed = Stopwatch::start(Activity::Kernel, executor.device.name(), 0, || super::label(module));
    let started = now();
    let current = Cell::new([0; 3]);
    // SAFETY: `Launch::new` promises that the inputs match the body. The launch borrows them, every earlier user has
    // ended, and the work-items run on this thread alone.
    let run = || unsafe {
        match body {
            Body::Item(body) => run_items(body, grid.global, inputs.raw(), &stacks, &current),
            Body::NdItem(body) => group::run(body, grid.global, local, inputs.raw(), &stacks, &current),
        }
    };
    let ended = panics::catch(|| host::run_launch(run));
    // SAFETY: the work-items have ended, and the launch still borrows the targets.
    let committed = panics::catch(|| unsafe { inputs.commit_totals() });
    let outcome = ended.map_err(Stop::Panic).flatten().and(committed.map_err(Stop::Panic)).map_err(|stop| match stop {
        Stop::Panic(Panic { message, file, line }) => {
            Error::Fault(Fault::new(module.name, message, &file, line, &current.get()[..grid.rank]))
        }
        Stop::Failed(error) => error,
    });

    if let Err(error) = &outcome {
        executor.report(error);
    }
    let profile = executor.profiling.then(|| Profile::from_times([queued, started, now()]));
    let task = Task::immediate(outcome, inherited, profile);
    bindings.commit(&task);
    Ok(Event(task))
}

/// Why a launch ended early.
enum Stop {
    Panic(Panic),
    Failed(Error),
}

/// Runs a plain range, keeping `current` at the id of the running work-item.
///
/// # Safety
///
/// As for [`host::Body`].
unsafe fn run_items(
    body: host::Body<Item>,
    size: [usize; 3],
    inputs: &[RawInput],
    stacks: &Stacks,
    current: &Cell<[usize; 3]>,
) -> Result<(), Stop> {
    // The caller's stack may be too small for the kernel's arrays.
    let mut stack = stacks.take().map_err(Stop::Failed)?;
    corosensei::on_stack(&mut stack, || {
        for z in 0..size[2] {
            for y in 0..size[1] {
                for x in 0..size[0] {
                    current.set([x, y, z]);
                    // SAFETY: the caller vouches for the inputs.
                    unsafe { body(Item::on_host([x, y, z], size), inputs) };
                }
            }
        }
    });
    stacks.give_back(stack);
    Ok(())
}

/// The host executor's clock, in nanoseconds.
fn now() -> u64 {
    static ZERO: LazyLock<Instant> = LazyLock::new(Instant::now);
    ZERO.elapsed().as_nanos() as u64
}
