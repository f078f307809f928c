//! Conversions to and from the handles of `ocl`, so that a program can move over one kernel at a time.

use crate::info::QueueFlags;
use crate::schedule::{Executor, Stream};
use crate::{Buffer, Context, Device, Error, Event, Plain, Platform, Queue, Result, driver};
use ocl::{core, ffi};
use std::sync::Arc;

const ON_HOST: Error = Error::unsupported("the host executor has no OpenCL handles");

fn device_at(address: usize) -> Result<Device> {
    Device::all()
        .find(|device| device.id().is_some_and(|id| id.raw().addr() == address))
        .ok_or(Error::unsupported("only whole devices can be imported, and not sub-devices"))
}

impl Platform {
    /// This platform in `ocl`.
    pub fn to_ocl(&self) -> Result<ocl::Platform> {
        // SAFETY: a platform is valid for ever.
        Ok(unsafe { core::PlatformId::from_raw(self.id().ok_or(ON_HOST)?.raw()) }.into())
    }
}

impl Device {
    /// The device that one of `ocl`'s is.
    pub fn from_ocl(device: ocl::Device) -> Result<Self> {
        device_at(device.as_raw().addr())
    }

    /// This device in `ocl`.
    pub fn to_ocl(&self) -> Result<ocl::Device> {
        // SAFETY: a whole device is valid for ever.
        Ok(unsafe { core::DeviceId::from_raw(self.id().ok_or(ON_HOST)?.raw()) }.into())
    }
}

impl Context {
    /// Shares a context that `ocl` made. Import it once, since each import builds its own programs.
    pub fn from_ocl(context: &core::Context) -> Result<Self> {
        let raw = driver::Context::import(context)?;
        let devices = raw.info::<Vec<usize>>(ffi::CL_CONTEXT_DEVICES)?.into_iter().map(device_at);
        Self::adopt(raw, devices.collect::<Result<_>>()?)
    }

    /// This context in `ocl`.
    pub fn to_ocl(&self) -> Result<ocl::Context> {
        let site = self.site(&self.devices()[0]).ok_or(ON_HOST)?;
        // SAFETY: the handle is valid, and `ocl` takes a reference of its own.
        Ok(unsafe { core::Context::from_raw_copied_ptr(site.context.raw()) }.into())
    }
}

impl Queue {
    /// Shares an in-order queue that `ocl` made in `context`. Commands from both sides run in the order given.
    pub fn from_ocl(context: &Context, queue: &core::CommandQueue) -> Result<Self> {
        let raw = driver::CommandQueue::import(queue)?;
        let flags: QueueFlags = raw.info(ffi::CL_QUEUE_PROPERTIES)?;
        if flags.contains(QueueFlags::OUT_OF_ORDER) {
            return Err(Error::unsupported("an out-of-order queue cannot be imported; make one in order"));
        }
        let (device, owner) = (device_at(raw.info(ffi::CL_QUEUE_DEVICE)?)?, raw.info::<usize>(ffi::CL_QUEUE_CONTEXT)?);
        let site = context.site(&device).filter(|site| site.context.raw().addr() == owner).ok_or(
            Error::unsupported("the queue belongs to another context; import that one with `Context::from_ocl`"),
        )?;
        let stream = Stream::new(Arc::clone(site), raw, flags.contains(QueueFlags::PROFILING));
        stream.expect_foreign_commands();
        Ok(Self::on(context.clone(), Executor::OpenCl(stream)))
    }

    /// This queue in `ocl`.
    pub fn to_ocl(&self) -> Result<core::CommandQueue> {
        let stream = self.executor().stream().ok_or(ON_HOST)?;
        stream.expect_foreign_commands();
        // SAFETY: the handle is valid, and `ocl` takes a reference of its own.
        Ok(unsafe { core::CommandQueue::from_raw_copied_ptr(stream.queue.raw()) })
    }
}

impl<T: Plain> Buffer<T> {
    /// A buffer in the memory of one of `ocl`'s, which must belong to the context of `queue`.
    ///
    /// # Safety
    ///
    /// The memory must be initialised, with no command pending on it. From now on, other handles to it may be used
    /// only as those from [`to_ocl`](Self::to_ocl) are.
    pub unsafe fn from_ocl(queue: &Queue, buffer: &core::Mem) -> Result<Self> {
        // SAFETY: the caller keeps the same contract.
        unsafe { Self::import(&queue.home, buffer) }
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
        // SAFETY: the caller keeps the same contract.
        unsafe { self.export(queue.executor().opencl_site()?) }
    }
}

impl Event {
    /// This event in `ocl`, which knows nothing of faults. `None` if the launch was over when its call returned.
    pub fn to_ocl(&self) -> Option<ocl::Event> {
        let event = self.0.event_or_wait()?;
        // SAFETY: the handle is valid, and `ocl` takes a reference of its own.
        unsafe { core::Event::from_raw_copied_ptr(event.raw()) }.ok().map(Into::into)
    }
}
