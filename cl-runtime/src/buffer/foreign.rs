//! Buffers to and from `ocl`.

use super::replica::{Memory, Replica};
use super::{Access, Buffer, Element, View};
use crate::driver::Mem;
use crate::schedule::{Dependencies, Task};
use crate::{Error, Plain, Queue, Result};
use ocl::{core, ffi};
use std::sync::Arc;

impl<T: Plain> Buffer<T> {
    /// A buffer in the memory of one of `ocl`'s, which must belong to the context of `queue`.
    ///
    /// # Safety
    ///
    /// The memory must be initialised, with no command pending on it. From now on, other handles to it may be used
    /// only as those from [`to_ocl`](Self::to_ocl) are.
    pub unsafe fn from_ocl(queue: &Queue, buffer: &core::Mem) -> Result<Self> {
        let (site, mem) = (queue.opencl_site()?, Mem::import(buffer)?);
        let unsupported = |reason| Err(Error::unsupported(reason));
        if mem.info::<usize>(ffi::CL_MEM_CONTEXT)? != site.context.raw().addr() {
            return unsupported("the buffer belongs to another context; import that one with `Context::from_ocl`");
        }
        let restrictions = ffi::CL_MEM_READ_ONLY
            | ffi::CL_MEM_WRITE_ONLY
            | ffi::CL_MEM_HOST_READ_ONLY
            | ffi::CL_MEM_HOST_WRITE_ONLY
            | ffi::CL_MEM_HOST_NO_ACCESS;
        if mem.info::<u32>(ffi::CL_MEM_TYPE)? != ffi::CL_MEM_OBJECT_BUFFER
            || mem.info::<u64>(ffi::CL_MEM_FLAGS)? & restrictions != 0
        {
            return unsupported("only a buffer that host and device may both read and write can be imported");
        }
        let bytes: usize = mem.info(ffi::CL_MEM_SIZE)?;
        let Some(len) = bytes.checked_div(size_of::<T>()).filter(|len| len * size_of::<T>() == bytes) else {
            return unsupported("the buffer's size is not a whole number of elements; check the element type");
        };
        let reservation = site.device.reserve(len, size_of::<T>())?;
        let memory = Memory::Device(Some(mem), Arc::clone(site));
        let replica = Replica { element: Element::of::<T>(), ty: T::device_type(), memory, reservation };
        Ok(Self::new(View::adopt(queue, replica, len)))
    }

    /// Waits for the buffer's launches, brings it to the device of `queue`, and returns its memory there.
    ///
    /// Other code may read and write that memory, and must have finished before this buffer is next used. Call this
    /// again each time, since the buffer may have moved. It is an `Err` if the buffer is marked or has no bytes.
    ///
    /// # Safety
    ///
    /// The handle must be used only as described, until this buffer is dropped.
    pub unsafe fn to_ocl(&mut self, queue: &Queue) -> Result<core::Mem> {
        let mut dependencies = Dependencies::default();
        let prepared = self.0.prepare(Some(queue.opencl_site()?), Access::Modify, &mut dependencies)?;
        dependencies.wait()?;
        self.0.commit(&prepared, Access::Modify, &Task::immediate(Ok(()), Ok(()), None));
        let mem = prepared.replica.mem().ok_or(Error::unsupported("OpenCL has no empty buffers"))?;
        // SAFETY: the handle is valid, and `ocl` takes a reference of its own.
        Ok(unsafe { core::Mem::from_raw_copied_ptr(mem.raw()) })
    }
}
