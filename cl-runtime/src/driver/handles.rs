//! Owners of OpenCL objects.

use ocl::ffi;
use std::ffi::c_void;
use std::ptr::NonNull;

macro_rules! handles {
    ($($name:ident $(: $release:ident)?),* $(,)?) => {$(
        #[derive(Debug, PartialEq, Eq)]
        pub(crate) struct $name(pub(super) NonNull<c_void>);

        // SAFETY: every OpenCL call is thread-safe but for setting a kernel's arguments, which takes `&mut`.
        unsafe impl Send for $name {}
        // SAFETY: as above.
        unsafe impl Sync for $name {}

        impl $name {
            pub(crate) fn raw(&self) -> *mut c_void {
                self.0.as_ptr()
            }
        }

        $(impl Drop for $name {
            fn drop(&mut self) {
                if super::fork::is_child() {
                    return;
                }
                let _one_at_a_time = crate::quirks::serialise();
                // SAFETY: this handle owns one reference. The driver keeps the object while commands use it.
                unsafe { ffi::$release(self.raw()) };
            }
        })?
    )*};
}

handles! {
    PlatformId,
    DeviceId,
    Context: clReleaseContext,
    CommandQueue: clReleaseCommandQueue,
    Mem: clReleaseMemObject,
    Program: clReleaseProgram,
    Kernel: clReleaseKernel,
    Event: clReleaseEvent,
}
