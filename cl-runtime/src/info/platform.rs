//! Queries for [`Platform::info`](crate::Platform::info).

use super::{NamedVersion, VersionNumber};

queries! {
    crate::Platform;

    /// The platform's name.
    Name: String = "CL_PLATFORM_NAME" 0x0902;
    /// The vendor's name.
    Vendor: String = "CL_PLATFORM_VENDOR" 0x0903;
    /// `FULL_PROFILE` or `EMBEDDED_PROFILE`.
    Profile: String = "CL_PLATFORM_PROFILE" 0x0900;
    /// The OpenCL version, followed by the vendor's own text.
    Version: String = "CL_PLATFORM_VERSION" 0x0901;
    /// The OpenCL version.
    NumericVersion: VersionNumber = "CL_PLATFORM_NUMERIC_VERSION" 0x0906;
    /// The extensions that all its devices have.
    Extensions: Vec<String> = "CL_PLATFORM_EXTENSIONS" 0x0904;
    /// Those extensions, with their versions.
    ExtensionsWithVersion: Vec<NamedVersion> = "CL_PLATFORM_EXTENSIONS_WITH_VERSION" 0x0907;
    /// The tick of the host's clock, in nanoseconds.
    HostTimerResolution: u64 = "CL_PLATFORM_HOST_TIMER_RESOLUTION" 0x0905;
}
