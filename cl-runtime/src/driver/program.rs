//! Programs and kernels.

use super::{Answer, Context, DeviceId, Kernel, Mem, Program};
use crate::{Error, Result};
use ocl::ffi;
use std::ffi::{CString, c_void};
use std::ptr::{null, null_mut};

fn c_string(text: &str) -> Result<CString> {
    CString::new(text).map_err(|_| Error::unsupported("kernel names and build options cannot contain NUL"))
}

impl Program {
    pub(crate) fn from_source(context: &Context, source: &str) -> Result<Self> {
        // A length of zero would make the driver look for a terminator.
        let source = if source.is_empty() { " " } else { source };
        // SAFETY: it is one string of the given length, which the driver copies.
        unsafe { create!(clCreateProgramWithSource(context.raw(), 1, &source.as_ptr().cast(), &source.len())) }
            .map(Self)
    }

    /// # Safety
    ///
    /// `binary` is exactly what [`Self::binary`] gave on such a device and driver. PoCL crashes on anything else.
    pub(crate) unsafe fn from_binary(context: &Context, device: &DeviceId, binary: &[u8]) -> Result<Self> {
        let (len, bytes) = (binary.len(), binary.as_ptr());
        // SAFETY: it is one binary of the given length, which the driver copies and the caller vouches for.
        unsafe { create!(clCreateProgramWithBinary(context.raw(), 1, &device.raw(), &len, &bytes, null_mut())) }
            .map(Self)
    }

    /// The built program, unless the driver has none to give or its context has several devices.
    pub(crate) fn binary(&self) -> Result<Option<Vec<u8>>> {
        // SAFETY: the program is valid, and the driver writes no more than the size it is given.
        let sizes: Vec<usize> = unsafe { query!(clGetProgramInfo(self.raw(), ffi::CL_PROGRAM_BINARY_SIZES)) }?;
        let [size @ (1..)] = sizes[..] else { return Ok(None) };
        let mut binary = crate::fallible::try_filled(size, 0u8)?;
        let mut room = [binary.as_mut_ptr()];
        let (size, room) = (size_of_val(&room), room.as_mut_ptr().cast());
        // SAFETY: the driver writes one binary, of the size that it gave, through the one pointer in the list.
        unsafe { call!(clGetProgramInfo(self.raw(), ffi::CL_PROGRAM_BINARIES, size, room, null_mut())) }?;
        Ok(Some(binary))
    }

    /// The inner error is the log of a compiler that refused the program.
    pub(crate) fn build(&self, device: &DeviceId, options: &str) -> Result<Result<(), String>> {
        let options = c_string(options)?;
        // SAFETY: the handles are valid, and without a callback the build ends before the call does.
        match unsafe { call!(clBuildProgram(self.raw(), 1, &device.raw(), options.as_ptr(), None, null_mut())) } {
            Err(Error::Driver { status, .. })
                if matches!(status.code(), ffi::CL_BUILD_PROGRAM_FAILURE | ffi::CL_INVALID_BUILD_OPTIONS) =>
            {
                // SAFETY: the handles are valid, and the driver writes no more than the size it is given.
                let log = unsafe { query!(clGetProgramBuildInfo(self.raw(), device.raw(), ffi::CL_PROGRAM_BUILD_LOG)) };
                Ok(Err(log.ok().filter(|log: &String| !log.is_empty()).unwrap_or_else(|| status.to_string())))
            }
            other => other.map(Ok),
        }
    }

    pub(crate) fn kernel(&self, name: &str) -> Result<Kernel> {
        let name = c_string(name)?;
        // SAFETY: the program is valid, and the name is terminated.
        unsafe { create!(clCreateKernel(self.raw(), name.as_ptr())) }.map(Kernel)
    }
}

impl Kernel {
    pub(crate) fn info<T: Answer>(&self, code: u32) -> Result<T> {
        // SAFETY: the kernel is valid, and the driver writes no more than the size it is given.
        unsafe { query!(clGetKernelInfo(self.raw(), code)) }
    }

    pub(crate) fn group_info<T: Answer>(&self, device: &DeviceId, code: u32) -> Result<T> {
        // SAFETY: the handles are valid, and the driver writes no more than the size it is given.
        unsafe { query!(clGetKernelWorkGroupInfo(self.raw(), device.raw(), code)) }
    }

    /// # Safety
    ///
    /// The parameter must take a value. The driver would read the bytes for a buffer as a handle.
    pub(crate) unsafe fn set_value<T: Copy>(&mut self, index: u32, value: &[T]) -> Result<()> {
        // SAFETY: the driver copies the bytes during the call, and the caller vouches for their meaning.
        unsafe { call!(clSetKernelArg(self.raw(), index, size_of_val(value), value.as_ptr().cast())) }
    }

    /// The buffer must live until the kernel is enqueued. `None` is a null pointer.
    pub(crate) fn set_memory(&mut self, index: u32, mem: Option<&Mem>) -> Result<()> {
        let handle = mem.map_or(null_mut(), Mem::raw);
        // SAFETY: the handle is valid or null, and the driver copies it during the call.
        unsafe { call!(clSetKernelArg(self.raw(), index, size_of::<*mut c_void>(), (&raw const handle).cast())) }
    }

    pub(crate) fn set_local(&mut self, index: u32, bytes: usize) -> Result<()> {
        // SAFETY: the kernel is valid, and local memory has no value.
        unsafe { call!(clSetKernelArg(self.raw(), index, bytes.max(1), null())) }
    }
}
