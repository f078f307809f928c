//! Building and launching kernels.

use super::Queue;
use crate::{Event, Kernel, Launch, NdRange, RawArguments, Result, RunsOver};

impl Queue {
    /// Runs a kernel once for each point of a range, and returns without waiting for it.
    ///
    /// A kernel that takes `Item` runs over `n`, `[width, height]` or `[width, height, depth]`, of any size. One that
    /// takes `NdItem` runs over an [`NdRange`]. The launch comes after every earlier use of the buffers that it borrows
    /// with `&mut`, and after every earlier write of those that it borrows with `&`, on any queue.
    ///
    /// An `Err` means that nothing was launched. A panic in the kernel comes later: from the event, from
    /// [`finish`](Self::finish), and from reading a buffer that the kernel could write.
    pub fn parallel_for<I: RunsOver<R>, R>(&self, range: R, launch: Launch<'_, I>) -> Result<Event> {
        launch.run(&self.home, range, &|rewrite| self.driver_handles(rewrite))
    }

    /// Builds the kernel of a launch without running it. It is an `Err` on the host executor.
    pub fn build<I>(&self, launch: &Launch<'_, I>) -> Result<Kernel> {
        Kernel::of_launch(self.executor().opencl_site()?, launch)
    }

    /// Builds the kernel `name` of some OpenCL C, with the compiler's `options`. It is an `Err` on the host executor.
    ///
    /// The language is OpenCL C 1.2 unless the options have a `-cl-std`. The kernels of one source share one build.
    pub fn build_raw(&self, source: &str, name: &str, options: &str) -> Result<Kernel> {
        Kernel::from_source(self.executor().opencl_site()?, source, name, options)
    }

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
        // SAFETY: the caller keeps the same contract.
        unsafe { kernel.run(self.executor(), range, arguments) }
    }
}
