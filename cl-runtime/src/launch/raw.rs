//! Launching hand-written OpenCL C on our buffers.

use super::{Arguments, Bindings, Kernel, NdRange, Supplied, limits};
use crate::driver::{self, Mem};
use crate::info::kernel::NumArgs;
use crate::schedule::exit;
use crate::sync::lock;
use crate::{Error, Event, Plain, Queue, Resource, Result, Slice};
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

impl Queue {
    /// Launches a kernel from [`build_raw`](Self::build_raw). It is ordered by its buffers like any other launch.
    ///
    /// ```
    /// use cl_runtime::{Device, DeviceKind, NdRange, Queue, RawArguments};
    ///
    /// let queue = Queue::builder().device(&Device::select(DeviceKind::Cpu)?).build()?;
    /// let source = "kernel void scale(float a, global float* y) { y[get_global_id(0)] *= a; }";
    /// let scale = queue.build_raw(source, "scale", "")?;
    /// let mut y = queue.buffer(&[1.0f32, 2.0])?;
    /// // SAFETY: the arguments are a float and a buffer of floats, with an element for each work-item.
    /// unsafe { queue.launch_raw(NdRange::new(2, 1), &scale, RawArguments::new().value(3.0f32).write(&mut y)) }?;
    /// assert_eq!(y.to_vec()?, [3.0, 6.0]);
    /// # Ok::<(), cl_runtime::Error>(())
    /// ```
    ///
    /// # Safety
    ///
    /// Each argument must have the kind and layout of its parameter. The kernel must stay within the ranges that it is
    /// given, write only those added with [`write`](RawArguments::write), and have no other undefined behaviour.
    pub unsafe fn launch_raw(&self, range: NdRange, kernel: &Kernel, arguments: RawArguments<'_>) -> Result<Event> {
        let (grid, arguments, site) = (range.0, arguments.0, &kernel.site);
        let refuse = |problem| Err(Error::Argument { kernel: kernel.name.to_string(), problem });
        let Some(stream) = self.stream().filter(|stream| Arc::ptr_eq(&stream.site, site)) else {
            return refuse("it was built for another device or context; build it with this queue".into());
        };
        let (wanted, given) = (kernel.info::<NumArgs>()? as usize, arguments.supplied.len());
        if wanted != given {
            return refuse(format!("it takes {wanted} arguments, but was given {given}"));
        }
        self.check_grid(&grid)?;
        if grid.items() == 0 {
            return Ok(self.nothing_to_do());
        }
        let local = grid.local.unwrap_or([1; 3]);
        limits::check_groups(&site.device, &kernel.built, 0, grid.global, local)?;
        let local_bytes = arguments.supplied.iter().map(local_bytes).fold(0, usize::saturating_add);
        site.device.check(Resource::LocalMemory, local_bytes as u64, site.device.local_memory())?;

        log::trace!("launching `{}` over {:?} on {}", kernel.name, &grid.global[..grid.rank], site.device);
        let (bindings, dependencies) = arguments.bind(Some(site))?;
        let alignment = site.device.properties().sub_buffer_alignment;
        if let Some(index) = (0..given).find(|&index| !is_aligned(&arguments, &bindings, index, alignment)) {
            return refuse(format!(
                "argument {index} does not start at a multiple of {alignment} bytes; \
                 pass the whole buffer, and the offset as an argument of its own"
            ));
        }
        let task = stream.submit(dependencies, None, |after, _| {
            let mut kernel = lock(&kernel.built.kernel);
            // SAFETY: the caller vouches for the arguments and the kernel.
            unsafe {
                let _sub_buffers = set_arguments(&mut kernel, &arguments, &bindings)?;
                stream.queue.launch(&mut kernel, &grid.global[..grid.rank], Some(&local[..grid.rank]), after)
            }
        })?;
        bindings.commit(&task);
        exit::await_compilation(site, &kernel.built, grid.global, local, &task);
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
                match replica.and_then(|replica| Some((replica.mem()?, replica.bytes(&view.range)))) {
                    Some((mem, bytes)) if bytes.start == 0 => kernel.set_memory(index, Some(mem))?,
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
