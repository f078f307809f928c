//! Kernels that have been built for a device.

use super::{Compiled, Launch};
use crate::Result;
use crate::info::Query;
use crate::site::{Built, Site};
use crate::sync::lock;
use std::fmt;
use std::sync::Arc;

/// A kernel that has been built for one OpenCL device in one context.
///
/// [`Queue::build`](crate::Queue::build) makes one from Rust, for its [`info`](Self::info).
/// [`build_raw`](crate::Queue::build_raw) makes one from OpenCL C, for [`launch_raw`](crate::Queue::launch_raw).
#[derive(Clone)]
pub struct Kernel {
    pub(super) name: Arc<str>,
    pub(super) built: Arc<Built>,
    pub(super) site: Arc<Site>,
}

impl Kernel {
    pub(crate) fn of_launch<I>(site: &Arc<Site>, launch: &Launch<'_, I>) -> Result<Self> {
        let variant = Compiled::of(launch.define)?.general_variant(site)?;
        Ok(Self { name: variant.name.into(), built: Arc::clone(&variant.built), site: Arc::clone(site) })
    }

    pub(crate) fn from_source(site: &Arc<Site>, source: &str, name: &str, options: &str) -> Result<Self> {
        // Drivers differ in their default.
        let standard = if options.contains("-cl-std") { "" } else { "-cl-std=CL1.2 " };
        let built = site.build(source, &format!("{standard}{options}"), name)?;
        Ok(Self { name: name.into(), built: Arc::new(built), site: Arc::clone(site) })
    }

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
