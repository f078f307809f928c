//! OpenCL's error codes.

use std::fmt;

/// An error code from an OpenCL driver. It prints with its name where the specification gives one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Status(pub(crate) i32);

/// The codes from -1 down.
#[rustfmt::skip]
const FAILURES: [&str; 19] = [
    "DEVICE_NOT_FOUND", "DEVICE_NOT_AVAILABLE", "COMPILER_NOT_AVAILABLE", "MEM_OBJECT_ALLOCATION_FAILURE",
    "OUT_OF_RESOURCES", "OUT_OF_HOST_MEMORY", "PROFILING_INFO_NOT_AVAILABLE", "MEM_COPY_OVERLAP",
    "IMAGE_FORMAT_MISMATCH", "IMAGE_FORMAT_NOT_SUPPORTED", "BUILD_PROGRAM_FAILURE", "MAP_FAILURE",
    "MISALIGNED_SUB_BUFFER_OFFSET", "EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST", "COMPILE_PROGRAM_FAILURE",
    "LINKER_NOT_AVAILABLE", "LINK_PROGRAM_FAILURE", "DEVICE_PARTITION_FAILED", "KERNEL_ARG_INFO_NOT_AVAILABLE",
];

/// The `CL_INVALID_*` codes, from -30 down.
#[rustfmt::skip]
const INVALID: [&str; 42] = [
    "VALUE", "DEVICE_TYPE", "PLATFORM", "DEVICE", "CONTEXT", "QUEUE_PROPERTIES", "COMMAND_QUEUE", "HOST_PTR",
    "MEM_OBJECT", "IMAGE_FORMAT_DESCRIPTOR", "IMAGE_SIZE", "SAMPLER", "BINARY", "BUILD_OPTIONS", "PROGRAM",
    "PROGRAM_EXECUTABLE", "KERNEL_NAME", "KERNEL_DEFINITION", "KERNEL", "ARG_INDEX", "ARG_VALUE", "ARG_SIZE",
    "KERNEL_ARGS", "WORK_DIMENSION", "WORK_GROUP_SIZE", "WORK_ITEM_SIZE", "GLOBAL_OFFSET", "EVENT_WAIT_LIST", "EVENT",
    "OPERATION", "GL_OBJECT", "BUFFER_SIZE", "MIP_LEVEL", "GLOBAL_WORK_SIZE", "PROPERTY", "IMAGE_DESCRIPTOR",
    "COMPILER_OPTIONS", "LINKER_OPTIONS", "DEVICE_PARTITION_COUNT", "PIPE_SIZE", "DEVICE_QUEUE", "SPEC_ID",
];

impl Status {
    pub(crate) const INVALID_VALUE: Self = Self(ocl::ffi::CL_INVALID_VALUE);

    /// The number that the driver returned.
    pub fn code(self) -> i32 {
        self.0
    }

    /// Whether it is how drivers refuse a kernel that needs too many registers or too much memory.
    pub(crate) fn means_too_heavy(self) -> bool {
        matches!(self.0, ocl::ffi::CL_OUT_OF_RESOURCES | ocl::ffi::CL_INVALID_WORK_GROUP_SIZE)
    }

    pub(crate) fn advice(self) -> &'static str {
        use ocl::ffi::*;
        match self.0 {
            CL_MEM_OBJECT_ALLOCATION_FAILURE => "drop some buffers or work in smaller pieces",
            // NVIDIA sets aside private memory for as many work-items as the whole card can hold.
            CL_OUT_OF_HOST_MEMORY => "drop some buffers or work in smaller pieces; or, in a kernel, use smaller arrays",
            CL_INVALID_WORK_GROUP_SIZE => "try smaller groups, arrays or buffers",
            CL_OUT_OF_RESOURCES => {
                "try smaller groups, arrays or buffers; or, if a launch took seconds and the system has reset the \
                 device, make a new queue and cut the work into shorter launches"
            }
            CL_DEVICE_NOT_AVAILABLE => "another process may hold the device; CL_RUNTIME_DEVICE chooses another",
            CL_INVALID_KERNEL_NAME => "check that the source defines a kernel of that name",
            CL_INVALID_ARG_SIZE | CL_INVALID_ARG_VALUE | CL_INVALID_MEM_OBJECT => {
                "check the arguments against the kernel's parameters"
            }
            CL_INVALID_VALUE => "the driver may be too old for this call or query",
            _ => "check the driver's installation, or choose another device with CL_RUNTIME_DEVICE",
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let code = self.0;
        match code {
            -19..=-1 => write!(f, "CL_{} ({code})", FAILURES[(-1 - code) as usize]),
            -71..=-30 => write!(f, "CL_INVALID_{} ({code})", INVALID[(-30 - code) as usize]),
            -72 => write!(f, "CL_MAX_SIZE_RESTRICTION_EXCEEDED ({code})"),
            _ => write!(f, "status {code}"),
        }
    }
}
