//! Finds libOpenCL at run time, so that a program builds and starts on a machine that lacks it.
//!
//! On Linux, `use cl_loader as _;` defines every function that `cl-sys` declares. Each forwards to the real one, which
//! it looks up on first use. Without the library it fails with `CL_PLATFORM_NOT_FOUND_KHR`, as if no driver were
//! installed.
//!
//! The `link-opencl` feature turns all of this off, and so does any other operating system. Use it if other code in
//! the program links to OpenCL functions that `cl-sys` lacks.

#[cfg(forwarders)]
#[macro_use]
mod forward;
#[cfg(forwarders)]
mod functions;
