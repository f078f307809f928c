//! Finds the OpenCL library at run time, so that a program builds and starts on a machine that lacks it.
//!
//! On Linux, Android and 64-bit Windows, `use cl_loader as _;` defines every function that `cl-sys` declares. Each
//! forwards to the real one, which it looks up on first use. Without the library it fails with
//! `CL_PLATFORM_NOT_FOUND_KHR`, as if no driver were installed.
//!
//! The `link-opencl` feature turns all of this off, and so does any other system; macOS always has OpenCL. Use the
//! feature if other code in the program links to OpenCL functions that `cl-sys` lacks.

#[cfg(forwarders)]
#[macro_use]
mod forward;
#[cfg(forwarders)]
mod functions;

/// The files that the library may be in, in the order in which they are tried.
#[cfg(forwarders)]
const LIBRARY_NAMES: &[&str] = if cfg!(windows) { &["OpenCL.dll"] } else { &["libOpenCL.so.1", "libOpenCL.so"] };

/// Whether the library was looked for at run time, and is not there.
pub fn is_library_missing() -> bool {
    #[cfg(forwarders)]
    return forward::LIBRARY.is_none();
    #[cfg(not(forwarders))]
    return false;
}
