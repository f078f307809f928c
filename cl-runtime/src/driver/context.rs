//! Platforms, devices, contexts and allocation.

use super::{Answer, CommandQueue, Context, DeviceId, Mem, PlatformId};
use crate::{Error, Result};
use ocl::ffi;
use std::ffi::c_void;
use std::ptr::{NonNull, null_mut};

/// Asks for a count and then for the list. The status `none` means an empty list.
fn listed(none: i32, list: impl Fn(u32, *mut *mut c_void, *mut u32) -> Result<()>) -> Result<Vec<NonNull<c_void>>> {
    let mut count = 0;
    match list(0, null_mut(), &mut count) {
        Err(Error::Driver { status, .. }) if status.code() == none => return Ok(Vec::new()),
        other => other?,
    }
    let mut ids = vec![null_mut(); count as usize];
    if count > 0 {
        list(count, ids.as_mut_ptr(), null_mut())?;
    }
    Ok(ids.into_iter().filter_map(NonNull::new).collect())
}

pub(crate) fn platforms() -> Result<Vec<PlatformId>> {
    // SAFETY: `listed` passes room for `count` ids.
    let list = |count, ids, found| unsafe { call!(clGetPlatformIDs(count, ids, found)) };
    let ids = listed(ffi::CL_PLATFORM_NOT_FOUND_KHR, list)?;
    super::fork::watch();
    Ok(ids.into_iter().map(PlatformId).collect())
}

impl PlatformId {
    pub(crate) fn devices(&self) -> Result<Vec<DeviceId>> {
        // SAFETY: the platform is valid for ever, and `listed` passes room for `count` ids.
        let list = |count, ids, found| unsafe {
            call!(clGetDeviceIDs(self.raw(), ffi::CL_DEVICE_TYPE_ALL, count, ids, found))
        };
        Ok(listed(ffi::CL_DEVICE_NOT_FOUND, list)?.into_iter().map(DeviceId).collect())
    }

    pub(crate) fn info<T: Answer>(&self, code: u32) -> Result<T> {
        // SAFETY: the platform is valid for ever, and the driver writes no more than the size it is given.
        unsafe { query!(clGetPlatformInfo(self.raw(), code)) }
    }
}

impl DeviceId {
    pub(crate) fn info<T: Answer>(&self, code: u32) -> Result<T> {
        // SAFETY: the device is valid for ever, and the driver writes no more than the size it is given.
        unsafe { query!(clGetDeviceInfo(self.raw(), code)) }
    }
}

impl Context {
    pub(crate) fn new(platform: &PlatformId, devices: &[&DeviceId], interop_user_sync: bool) -> Result<Self> {
        let mut properties = vec![ffi::CL_CONTEXT_PLATFORM as isize, platform.raw() as isize];
        if interop_user_sync {
            properties.extend([ffi::CL_CONTEXT_INTEROP_USER_SYNC as isize, ffi::CL_TRUE as isize]);
        }
        properties.push(0);
        let ids: Vec<_> = devices.iter().map(|device| device.raw()).collect();
        // SAFETY: the properties end with a zero, and `ids` holds as many valid devices as is said.
        unsafe { create!(clCreateContext(properties.as_ptr(), ids.len() as u32, ids.as_ptr(), None, null_mut())) }
            .map(Self)
    }

    /// An in-order queue.
    pub(crate) fn queue(&self, device: &DeviceId, profiling: bool) -> Result<CommandQueue> {
        let properties = if profiling { ffi::CL_QUEUE_PROFILING_ENABLE } else { 0 };
        // SAFETY: both handles are valid.
        unsafe { create!(clCreateCommandQueue(self.raw(), device.raw(), properties)) }.map(CommandQueue)
    }

    /// Uninitialised device memory. `bytes` must not be zero.
    pub(crate) fn allocate(&self, bytes: usize) -> Result<Mem> {
        // SAFETY: the context is valid, and no host pointer is involved.
        unsafe { create!(clCreateBuffer(self.raw(), ffi::CL_MEM_READ_WRITE, bytes, null_mut())) }.map(Mem)
    }

    /// Uninitialised host memory that the device can reach directly.
    pub(crate) fn allocate_pinned(&self, bytes: usize) -> Result<Mem> {
        let flags = ffi::CL_MEM_READ_WRITE | ffi::CL_MEM_ALLOC_HOST_PTR;
        // SAFETY: the context is valid, and no host pointer is involved.
        unsafe { create!(clCreateBuffer(self.raw(), flags, bytes, null_mut())) }.map(Mem)
    }

    /// A buffer that lies in the host's memory. The driver drops `owner` once the buffer and its commands are gone.
    ///
    /// # Safety
    ///
    /// `start` must point to `bytes` bytes, which last as long as `owner`.
    pub(crate) unsafe fn allocate_over(&self, start: *mut u8, bytes: usize, owner: Box<dyn Send>) -> Result<Mem> {
        extern "C" fn release(_: *mut c_void, owner: *mut c_void) {
            // SAFETY: the driver calls this once, with the box that it was given.
            drop(unsafe { Box::<Box<dyn Send>>::from_raw(owner.cast()) });
        }
        let flags = ffi::CL_MEM_READ_WRITE | ffi::CL_MEM_USE_HOST_PTR;
        // SAFETY: the caller vouches for the memory.
        let mem = unsafe { create!(clCreateBuffer(self.raw(), flags, bytes, start.cast())) }.map(Mem)?;
        let owner = Box::into_raw(Box::new(owner));
        // SAFETY: the buffer is valid, and `release` takes what it is given here.
        if let Err(error) = unsafe { call!(clSetMemObjectDestructorCallback(mem.raw(), Some(release), owner.cast())) } {
            // No command has used the buffer.
            drop(mem);
            release(null_mut(), owner.cast());
            return Err(error);
        }
        Ok(mem)
    }

    /// Device memory that starts as a copy of `data`.
    pub(crate) fn allocate_copy<T: Copy>(&self, data: &[T]) -> Result<Mem> {
        let flags = ffi::CL_MEM_READ_WRITE | ffi::CL_MEM_COPY_HOST_PTR;
        // SAFETY: the driver only reads `data`, and only during the call.
        unsafe { create!(clCreateBuffer(self.raw(), flags, size_of_val(data), data.as_ptr().cast_mut().cast())) }
            .map(Mem)
    }
}

impl Mem {
    /// A sub-buffer. It must start at a multiple of the device's alignment.
    pub(crate) fn part(&self, bytes: std::ops::Range<usize>) -> Result<Self> {
        let region = ffi::cl_buffer_region { origin: bytes.start, size: bytes.len() };
        let kind = ffi::CL_BUFFER_CREATE_TYPE_REGION;
        // SAFETY: the buffer is valid, and `region` is the structure that `kind` calls for.
        unsafe { create!(clCreateSubBuffer(self.raw(), 0, kind, (&raw const region).cast())) }.map(Self)
    }
}
