//! Typed queries: the query fixes the type of its answer, so a mismatch cannot compile.
//!
//! The device queries are in this module, and the others in [`platform`] and [`kernel`]. Each can be found in the
//! documentation under its OpenCL name too. A query that the driver is too old for is an `Err`.
//!
//! ```
//! use cl_runtime::{Device, info};
//!
//! let units: u32 = Device::best()?.info::<info::MaxComputeUnits>()?;
//! let with_images = Device::all().filter(|d| d.info::<info::ImageSupport>().unwrap_or(false)).count();
//! # Ok::<(), cl_runtime::Error>(())
//! ```

/// Declares queries about `$subject`, each with its answer and its OpenCL name and code.
macro_rules! queries {
    ($subject:ty; $($(#[$doc:meta])* $name:ident: $output:ty = $opencl:literal $code:literal;)*) => {$(
        $(#[$doc])*
        #[doc = concat!("\n\n`", $opencl, "`, as `", stringify!($output), "`.")]
        #[doc(alias = $opencl)]
        #[derive(Clone, Copy, Debug)]
        pub struct $name;

        impl $crate::info::sealed::Code for $name {
            const CODE: u32 = $code;
        }

        impl $crate::info::Query<$subject> for $name {
            type Output = $output;
        }
    )*};
}

mod device;
pub mod kernel;
pub mod platform;
mod values;

pub use device::*;
pub use values::*;

/// A question that can be put to a `Subject`: a device, a platform or a kernel.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a query about a `{Subject}`",
    note = "device queries are in `info`, and the others in `info::platform` and `info::kernel`"
)]
pub trait Query<Subject>: sealed::Code {
    /// The type of the answer.
    type Output: crate::driver::Answer;
}

pub(crate) mod sealed {
    pub trait Code {
        #[doc(hidden)]
        const CODE: u32;
    }
}
