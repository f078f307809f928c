//! Launching hand-written OpenCL C on our buffers.

use super::{Arguments, Bindings, Command, Kernel, NdRange, Supplied, check_grid, limits, nothing_to_do};
use crate::buffer::Replica;
use crate::driver::{self, Mem};
use crate::info::kernel::NumArgs;
use crate::schedule::Executor;
use crate::{Error, Event, Plain, Resource, Result, Slice};
use std::fmt;
use std::sync::Arc;

/// The arguments of a kernel written in OpenCL C, one for each of its parameters.
#[derive(Default)]
#[must_use]
pub struct RawArguments<'k>(Arguments<'k>);

impl<'k> RawArguments<'k> {
    /// No arguments yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a value. A struct needs `repr(C)` to match its twin in C.
    pub fn value<T: Plain>(mut self, value: T) -> Self {
        self.0.value(value);
        self
    }

    /// Adds a `global const T*`. A sub-range must be aligned as
    /// [`MemBaseAddrAlign`](crate::info::MemBaseAddrAlign) says.
    pub fn read<T: Plain>(mut self, slice: &'k Slice<T>) -> Self {
        self.0.read(slice);
        self
    }

    /// Adds a `global T*`, with the same rule for sub-ranges.
    pub fn write<T: Plain>(mut self, slice: &'k mut Slice<T>) -> Self {
        self.0.write(slice);
        self
    }

    /// Adds a `local T*` to `len` elements.
    pub fn local<T: Plain>(mut self, len: usize) -> Self {
        self.0.local::<T>(len);
        self
    }
}

impl fmt::Debug for RawArguments<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RawArguments").field("len", &self.0.supplied.len()).finish()
    }
}

impl Kernel {
    /// # Safety
    ///
    /// As for [`Queue::launch_raw`](crate::Queue::launch_raw).
    pub(crate) unsafe fn run(&self, executor: &Executor, range: NdRange, arguments: RawArguments<'_>) -> Result<Event> {
        let (grid, arguments, site) = (range.0, arguments.0, &self.site);
        let refuse = |problem| Err(Error::Argument { kernel: self.name.to_string(), problem });
        let Some(stream) = executor.stream().filter(|stream| Arc::ptr_eq(&stream.site, site)) else {
            return refuse("it was built for another device or context; build it with this queue".into());
        };
        let (wanted, given) = (self.info::<NumArgs>()? as usize, arguments.supplied.len());
        if wanted != given {
            return refuse(format!("it takes {wanted} arguments, but was given {given}"));
        }
        for supplied in &arguments.supplied {
            if let Supplied::Memory { view, .. } = supplied {
                view.check_fit_for_opencl_c()?;
            }
        }
        check_grid(&site.device, &grid)?;
        if grid.items() == 0 {
            return Ok(nothing_to_do(executor));
        }
        let local = grid.local.unwrap_or([1; 3]);
        limits::check_groups(&site.device, &self.built, 0, grid.global, local)?;
        let local_bytes = arguments.supplied.iter().map(local_bytes).fold(0, usize::saturating_add);
        site.device.check(Resource::LocalMemory, local_bytes as u64, site.device.passed_local_memory())?;

        log::trace!("launching `{}` over {:?} on {}", self.name, &grid.global[..grid.rank], site.device);
        let (bindings, dependencies) = arguments.bind(Some(site))?;
        let alignment = site.device.properties().sub_buffer_alignment;
        if let Some(index) = (0..given).find(|&index| !is_aligned(&arguments, &bindings, index, alignment)) {
            return refuse(format!(
                "argument {index} does not start at a multiple of {alignment} bytes; \
                 pass the whole buffer, and the offset as an argument of its own"
            ));
        }
        let name = &|| self.name.to_string();
        let command = Command { name, built: &self.built, may_loop: true, rank: grid.rank, global: grid.global, local };
        // SAFETY: the caller vouches for the arguments and the kernel.
        let task = unsafe {
            command.submit(stream, dependencies, None, |kernel, _| set_arguments(kernel, &arguments, &bindings))
        }?;
        bindings.commit(&task);
        Ok(Event(task))
    }
}

fn local_bytes(supplied: &Supplied) -> usize {
    match supplied {
        Supplied::Local { element, len } => element.size().saturating_mul(*len),
        _ => 0,
    }
}

/// Not every driver checks this when it makes a sub-buffer.
fn is_aligned(arguments: &Arguments, bindings: &Bindings, index: usize, alignment: usize) -> bool {
    let (Supplied::Memory { view, .. }, Some(prepared)) = (&arguments.supplied[index], bindings.get(index)) else {
        return true;
    };
    view.range.is_empty() || prepared.replica.bytes(&view.range).start.is_multiple_of(alignment)
}

/// Whether some argument starts inside the replica. OpenCL forbids using a buffer beside one of its sub-buffers, so all
/// its ranges must then be sub-buffers.
fn needs_sub_buffer(arguments: &Arguments, bindings: &Bindings, replica: &Arc<Replica>) -> bool {
    arguments.supplied.iter().enumerate().any(|(index, supplied)| {
        let (Supplied::Memory { view, .. }, Some(prepared)) = (supplied, bindings.get(index)) else { return false };
        Arc::ptr_eq(&prepared.replica, replica) && view.range.start > 0 && !view.range.is_empty()
    })
}

/// Returns the sub-buffers, which must live until the enqueue.
///
/// # Safety
///
/// Each argument must have the kind of its parameter.
unsafe fn set_arguments(kernel: &mut driver::Kernel, arguments: &Arguments, bindings: &Bindings) -> Result<Vec<Mem>> {
    let mut sub_buffers = Vec::new();
    for (index, supplied) in (0..).zip(&arguments.supplied) {
        match *supplied {
            // SAFETY: the caller says that the parameter takes a value.
            Supplied::Value { element, start } => unsafe {
                kernel.set_value(index, arguments.value_bytes(element, start))?;
            },
            Supplied::Local { .. } => kernel.set_local(index, local_bytes(supplied))?,
            Supplied::Memory { view, .. } => {
                let replica = bindings.get(index as usize).map(|prepared| &prepared.replica);
                let is_split = replica.is_some_and(|replica| needs_sub_buffer(arguments, bindings, replica));
                match replica.and_then(|replica| Some((replica.mem()?, replica.bytes(&view.range)))) {
                    Some((mem, bytes)) if bytes.start == 0 && !is_split => kernel.set_memory(index, Some(mem))?,
                    Some((mem, bytes)) if !bytes.is_empty() => {
                        sub_buffers.push(mem.part(bytes)?);
                        kernel.set_memory(index, sub_buffers.last())?;
                    }
                    _ => kernel.set_memory(index, None)?,
                }
            }
        }
    }
    Ok(sub_buffers)
}
