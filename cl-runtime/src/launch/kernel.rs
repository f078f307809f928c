//! Kernels that have been built for a device.

use super::{Compiled, Launch, variants};
use crate::info::Query;
use crate::site::{Built, Site};
use crate::sync::lock;
use crate::{Error, Queue, Result};
use std::fmt;
use std::sync::Arc;

/// A kernel that has been built for one OpenCL device in one context.
///
/// [`Queue::build`] makes one from Rust, for its [`info`](Self::info). [`Queue::build_raw`] makes one from OpenCL C,
/// for [`Queue::launch_raw`].
#[derive(Clone)]
pub struct Kernel {
    pub(super) name: Arc<str>,
    pub(super) built: Arc<Built>,
    pub(super) site: Arc<Site>,
}

impl Kernel {
    /// Answers one of the queries in [`info::kernel`](crate::info::kernel).
    pub fn info<Q: Query<Self>>(&self) -> Result<Q::Output> {
        let kernel = lock(&self.built.kernel);
        // OpenCL numbers the queries whose answer depends on the device from this one on.
        if Q::CODE >= ocl::ffi::CL_KERNEL_WORK_GROUP_SIZE {
            kernel.group_info(self.site.id, Q::CODE)
        } else {
            kernel.info(Q::CODE)
        }
    }
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Kernel").field("name", &self.name).field("device", &self.site.device).finish()
    }
}

impl Queue {
    /// Builds the kernel of a launch without running it. It is an `Err` on the host executor.
    pub fn build<I>(&self, launch: &Launch<'_, I>) -> Result<Kernel> {
        let site = self.opencl_site()?;
        let variant = variants::choose(site, &*Compiled::of(launch.define)?, None)?;
        Ok(Kernel { name: variant.name.into(), built: Arc::clone(&variant.built), site: Arc::clone(site) })
    }

    /// Builds the kernel `name` of some OpenCL C, with the compiler's `options`. It is an `Err` on the host executor.
    ///
    /// The language is OpenCL C 1.2 unless the options have a `-cl-std`. The kernels of one source share one build.
    pub fn build_raw(&self, source: &str, name: &str, options: &str) -> Result<Kernel> {
        let site = self.opencl_site()?;
        // Drivers differ in their default.
        let standard = if options.contains("-cl-std") { "" } else { "-cl-std=CL1.2 " };
        let built = site.build(source, &format!("{standard}{options}"), name)?;
        Ok(Kernel { name: name.into(), built: Arc::new(built), site: Arc::clone(site) })
    }

    pub(crate) fn opencl_site(&self) -> Result<&Arc<Site>> {
        self.place().ok_or(Error::unsupported("this needs an OpenCL device, and not the host executor"))
    }
}
