//! Buffers to and from `ocl`.

use super::replica::{Memory, Replica};
use super::{Access, Buffer, Element, Home, View};
use crate::driver::Mem;
use crate::schedule::{Dependencies, Task};
use crate::site::Site;
use crate::{Error, Plain, Result};
use ocl::{core, ffi};
use std::sync::Arc;

impl<T: Plain> Buffer<T> {
    /// # Safety
    ///
    /// As for [`from_ocl`](Self::from_ocl).
    pub(crate) unsafe fn import(home: &Arc<Home>, buffer: &core::Mem) -> Result<Self> {
        let (site, mem) = (home.executor.opencl_site()?, Mem::import(buffer)?);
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
        Ok(Self::new(View::adopt(home, replica, len)))
    }

    /// # Safety
    ///
    /// As for [`to_ocl`](Self::to_ocl).
    pub(crate) unsafe fn export(&mut self, site: &Arc<Site>) -> Result<core::Mem> {
        self.0.check_fit_for_opencl_c()?;
        let mut dependencies = Dependencies::default();
        let prepared = self.0.prepare(Some(site), Access::Modify, &mut dependencies)?;
        dependencies.wait()?;
        self.0.commit(&prepared, Access::Modify, &Task::immediate(Ok(()), Ok(()), None));
        let mem = prepared.replica.mem().ok_or(Error::unsupported("OpenCL has no empty buffers"))?;
        // SAFETY: the handle is valid, and `ocl` takes a reference of its own.
        Ok(unsafe { core::Mem::from_raw_copied_ptr(mem.raw()) })
    }
}
