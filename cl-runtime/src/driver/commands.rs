//! Commands and their events. Offsets and sizes are in bytes, and the driver checks them against the buffer.

use super::{CommandQueue, Event, Kernel, Mem, Status};
use crate::quirks::MAX_COPY_BYTES;
use crate::{Error, Result};
use ocl::ffi;
use smallvec::SmallVec;
use std::ffi::c_void;
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ops::Range;
use std::ptr::{NonNull, null, null_mut};

/// Events to wait for.
#[derive(Default)]
pub(crate) struct WaitList<'a>(SmallVec<[*mut c_void; 4]>, PhantomData<&'a Event>);

impl<'a> WaitList<'a> {
    pub(crate) fn push(&mut self, event: &'a Event) {
        self.0.push(event.raw());
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Blocks, and tells whether all of the commands, of which there must be some, are known to have succeeded.
    pub(crate) fn have_succeeded(&self) -> bool {
        // SAFETY: the list holds this many valid events.
        unsafe { call!(clWaitForEvents(self.0.len() as u32, self.0.as_ptr())) }.is_ok()
    }

    /// Runs an enqueue call, given its last three arguments.
    fn enqueue(&self, call: impl FnOnce(u32, *const *mut c_void, *mut *mut c_void) -> Result<()>) -> Result<Event> {
        let mut event = null_mut();
        call(self.0.len() as u32, if self.0.is_empty() { null() } else { self.0.as_ptr() }, &mut event)?;
        NonNull::new(event).map(Event).ok_or(Error::Driver { call: "an enqueue", status: Status::INVALID_VALUE })
    }
}

impl CommandQueue {
    pub(crate) fn flush(&self) -> Result<()> {
        // SAFETY: the queue is valid.
        unsafe { call!(clFlush(self.raw())) }
    }

    /// Blocks until no command is running. It insists, because one that was left running could undo a later write. A
    /// queue that fails every attempt has lost its device, and runs nothing more.
    pub(crate) fn finish(&self) {
        const ATTEMPTS: usize = 16;
        for _ in 0..ATTEMPTS {
            // SAFETY: the queue is valid.
            if unsafe { call!(clFinish(self.raw())) }.is_ok() {
                break;
            }
        }
    }

    pub(crate) fn read(&self, mem: &Mem, offset: usize, to: &mut [MaybeUninit<u8>]) -> Result<()> {
        let (len, to) = (to.len(), to.as_mut_ptr().cast());
        // SAFETY: the read is blocking, so the driver is done with `to` when it returns.
        let event = WaitList::default().enqueue(|count, after, event| unsafe {
            call!(clEnqueueReadBuffer(self.raw(), mem.raw(), ffi::CL_TRUE, offset, len, to, count, after, event))
        })?;
        self.outcome(&event, "a read from the device")
    }

    /// Returns once the bytes are on the device, so that other queues see them.
    pub(crate) fn write(&self, mem: &Mem, offset: usize, from: &[MaybeUninit<u8>]) -> Result<()> {
        let (len, from) = (from.len(), from.as_ptr().cast());
        // SAFETY: the write is blocking, so the driver is done with `from` when it returns.
        let event = WaitList::default().enqueue(|count, after, event| unsafe {
            call!(clEnqueueWriteBuffer(self.raw(), mem.raw(), ffi::CL_TRUE, offset, len, from, count, after, event))
        })?;
        // A blocking write may return as soon as the driver has taken a copy.
        self.outcome(&event, "a write to the device")
    }

    /// # Safety
    ///
    /// `from` must stay as it is until the event has ended.
    pub(crate) unsafe fn start_write(&self, mem: &Mem, offset: usize, from: &[MaybeUninit<u8>]) -> Result<Event> {
        let (len, from) = (from.len(), from.as_ptr().cast());
        // SAFETY: the caller keeps the bytes.
        WaitList::default().enqueue(|count, after, event| unsafe {
            call!(clEnqueueWriteBuffer(self.raw(), mem.raw(), ffi::CL_FALSE, offset, len, from, count, after, event))
        })
    }

    /// How one of this queue's commands ended. It blocks if the event is still pending, as it may be for a moment
    /// after a blocking call has returned or a later command has ended.
    pub(crate) fn outcome(&self, event: &Event, work: &'static str) -> Result<()> {
        let mut status = event.status();
        if !matches!(status, Ok(..=0)) {
            self.wait(event);
            status = event.status();
        }
        super::outcome_of(work, status?)
    }

    /// Blocks until one of this queue's commands has ended. [`Self::outcome`] tells how.
    pub(crate) fn wait(&self, event: &Event) {
        // SAFETY: the list is one valid event.
        if unsafe { call!(clWaitForEvents(1, &event.raw())) }.is_err() {
            // The command failed, or the wait did and the command may still be running.
            self.finish();
        }
    }

    /// `pattern` must be a power of two up to 128 bytes long.
    pub(crate) fn fill(&self, mem: &Mem, bytes: Range<usize>, pattern: &[u8], after: &WaitList) -> Result<Event> {
        let (size, pattern, offset, len) = (pattern.len(), pattern.as_ptr().cast(), bytes.start, bytes.len());
        // SAFETY: the handles are valid, and the driver copies the pattern during the call.
        after.enqueue(|count, after, event| unsafe {
            call!(clEnqueueFillBuffer(self.raw(), mem.raw(), pattern, size, offset, len, count, after, event))
        })
    }

    pub(crate) fn copy(&self, from: &Mem, bytes: Range<usize>, to: &Mem, at: usize, after: &WaitList) -> Result<Event> {
        let piece = |done: usize| {
            let (offset, at, len) = (bytes.start + done, at + done, MAX_COPY_BYTES.min(bytes.len() - done));
            // SAFETY: the handles are valid, and no host memory is involved.
            after.enqueue(|count, after, event| unsafe {
                call!(clEnqueueCopyBuffer(self.raw(), from.raw(), to.raw(), offset, at, len, count, after, event))
            })
        };
        let mut rest = (0..bytes.len()).step_by(MAX_COPY_BYTES).skip(1);
        // After a failure, nothing else would wait for the pieces that did get in.
        rest.try_fold(piece(0)?, |_, done| piece(done)).inspect_err(|_| self.finish())
    }

    /// # Safety
    ///
    /// With the arguments that are set, the kernel must stay within its buffers. `local` is as long as `global`.
    pub(crate) unsafe fn launch(
        &self,
        kernel: &mut Kernel,
        global: &[usize],
        local: &[usize],
        after: &WaitList,
    ) -> Result<Event> {
        let (rank, global, local) = (global.len() as u32, global.as_ptr(), local.as_ptr());
        // SAFETY: the handles are valid, both sizes have `rank` entries, and the caller vouches for the kernel.
        after.enqueue(|count, after, event| unsafe {
            call!(clEnqueueNDRangeKernel(self.raw(), kernel.raw(), rank, null(), global, local, count, after, event))
        })
    }

    /// # Safety
    ///
    /// As for [`Self::launch`].
    pub(crate) unsafe fn launch_without_event(
        &self,
        kernel: &mut Kernel,
        global: &[usize],
        local: &[usize],
    ) -> Result<()> {
        let (rank, global, local) = (global.len() as u32, global.as_ptr(), local.as_ptr());
        let (queue, kernel) = (self.raw(), kernel.raw());
        // SAFETY: the handles are valid, both sizes have `rank` entries, and the caller vouches for the kernel.
        unsafe { call!(clEnqueueNDRangeKernel(queue, kernel, rank, null(), global, local, 0, null(), null_mut())) }
    }

    /// An event that ends once all the commands so far have.
    pub(crate) fn marker(&self) -> Result<Event> {
        // SAFETY: the queue is valid.
        WaitList::default().enqueue(|count, after, event| unsafe {
            call!(clEnqueueMarkerWithWaitList(self.raw(), count, after, event))
        })
    }

    /// Maps the first `len` bytes for reading and writing.
    pub(crate) fn map(&self, mem: &Mem, len: usize) -> Result<NonNull<c_void>> {
        let flags = ffi::CL_MAP_READ | ffi::CL_MAP_WRITE;
        // SAFETY: the handles are valid, and the wait list is empty.
        unsafe {
            create!(clEnqueueMapBuffer(self.raw(), mem.raw(), ffi::CL_TRUE, flags, 0, len, 0, null(), null_mut()))
        }
    }

    /// # Safety
    ///
    /// `mapped` came from [`Self::map`] of `mem`, and is not used again.
    pub(crate) unsafe fn unmap(&self, mem: &Mem, mapped: NonNull<c_void>) -> Result<()> {
        // SAFETY: the caller vouches for the pointer.
        unsafe { call!(clEnqueueUnmapMemObject(self.raw(), mem.raw(), mapped.as_ptr(), 0, null(), null_mut())) }?;
        self.finish();
        Ok(())
    }
}

impl Event {
    /// Positive while the command is pending, zero once it is complete, and an error code if it failed.
    fn status(&self) -> Result<i32> {
        let (mut status, code) = (0i32, ffi::CL_EVENT_COMMAND_EXECUTION_STATUS);
        // SAFETY: the event is valid, and the status is a `cl_int`.
        unsafe { call!(clGetEventInfo(self.raw(), code, size_of::<i32>(), (&raw mut status).cast(), null_mut())) }?;
        Ok(status)
    }

    pub(crate) fn is_pending(&self) -> bool {
        self.status().is_ok_and(|status| status > 0)
    }

    /// When the command was queued, started and ended, in nanoseconds on the device's clock.
    pub(crate) fn times(&self) -> Result<[u64; 3]> {
        // SAFETY: the event is valid, and the driver writes no more than the size it is given.
        let time = |code| unsafe { query!(clGetEventProfilingInfo(self.raw(), code)) };
        Ok([
            time(ffi::CL_PROFILING_COMMAND_QUEUED)?,
            time(ffi::CL_PROFILING_COMMAND_START)?,
            time(ffi::CL_PROFILING_COMMAND_END)?,
        ])
    }
}
