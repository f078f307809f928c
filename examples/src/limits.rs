//! Errors for a device that is too small for an app, whose user cannot change the sizes in its kernels.

use cl_runtime::{Error, Resource};

/// Says what the device lacks, in place of the runtime's advice to a kernel's author.
pub fn name_what_is_missing(error: Error) -> anyhow::Error {
    match error {
        Error::TooLarge {
            resource: resource @ (Resource::GroupSize | Resource::LocalMemory),
            needed,
            limit,
            device,
            ..
        } => {
            anyhow::anyhow!(
                "this program needs {needed} {resource}, and {device} allows {limit}; \
                 choose another device with CL_RUNTIME_DEVICE"
            )
        }
        other => other.into(),
    }
}
