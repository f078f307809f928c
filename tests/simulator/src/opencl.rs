//! The part of OpenCL's interface that the simulator needs.

use std::ffi::c_void;
use std::ptr::null_mut;

/// Any pointer or handle.
pub type Ptr = *mut c_void;

pub const SUCCESS: i32 = 0;
pub const OUT_OF_RESOURCES: i32 = -5;
pub const BUILD_PROGRAM_FAILURE: i32 = -11;
pub const INVALID_VALUE: i32 = -30;
pub const INVALID_WORK_GROUP_SIZE: i32 = -54;

pub const DEVICE_TYPE: u32 = 0x1000;
pub const DEVICE_TYPE_GPU: u64 = 1 << 2;
pub const DEVICE_MAX_WORK_GROUP_SIZE: u32 = 0x1004;
pub const DEVICE_MAX_CONSTANT_BUFFER_SIZE: u32 = 0x1020;
pub const DEVICE_LOCAL_MEM_SIZE: u32 = 0x1023;
pub const DEVICE_NAME: u32 = 0x102B;
pub const DEVICE_VERSION: u32 = 0x102F;
pub const DEVICE_EXTENSIONS: u32 = 0x1030;
pub const DEVICE_OPENCL_C_VERSION: u32 = 0x103D;
pub const DEVICE_MAX_WORK_GROUP_SIZE_AMD: u32 = 0x4031;
pub const QUEUE_CONTEXT: u32 = 0x1090;
pub const PROGRAM_SOURCE: u32 = 0x1164;
pub const KERNEL_NAME: u32 = 0x1190;
pub const KERNEL_WORK_GROUP_SIZE: u32 = 0x11B0;
pub const KERNEL_COMPILE_WORK_GROUP_SIZE: u32 = 0x11B1;
pub const KERNEL_LOCAL_MEM_SIZE: u32 = 0x11B2;

/// The functions of the system's own library.
#[allow(non_snake_case, clippy::too_many_arguments)]
pub mod real {
    use super::Ptr;

    /// `name` ends with a NUL.
    fn address(name: &str) -> Ptr {
        // SAFETY: both names are terminated, and the library is the one that the program would use without us.
        let found =
            unsafe { libc::dlsym(libc::dlopen(c"libOpenCL.so.1".as_ptr(), libc::RTLD_LAZY), name.as_ptr().cast()) };
        assert!(!found.is_null(), "the system's OpenCL library lacks {name}");
        found
    }

    macro_rules! functions {
        ($($name:ident($($parameter:ident: $ty:ty),*);)*) => {$(
            pub unsafe fn $name($($parameter: $ty),*) -> i32 {
                type Function = unsafe extern "C" fn($($ty),*) -> i32;
                let function = address(concat!(stringify!($name), "\0"));
                // SAFETY: the function has this signature, and the caller keeps its contract.
                unsafe { std::mem::transmute::<Ptr, Function>(function)($($parameter),*) }
            }
        )*};
    }

    functions! {
        clBuildProgram(a: Ptr, b: u32, c: Ptr, d: Ptr, e: Ptr, f: Ptr);
        clEnqueueNDRangeKernel(a: Ptr, b: Ptr, c: u32, d: Ptr, e: Ptr, f: Ptr, g: u32, h: Ptr, i: Ptr);
        clEnqueueReadBuffer(a: Ptr, b: Ptr, c: u32, d: usize, e: usize, f: Ptr, g: u32, h: Ptr, i: Ptr);
        clGetCommandQueueInfo(a: Ptr, b: u32, c: usize, d: Ptr, e: *mut usize);
        clGetDeviceInfo(a: Ptr, b: u32, c: usize, d: Ptr, e: *mut usize);
        clGetKernelInfo(a: Ptr, b: u32, c: usize, d: Ptr, e: *mut usize);
        clGetKernelWorkGroupInfo(a: Ptr, b: Ptr, c: u32, d: usize, e: Ptr, f: *mut usize);
        clGetProgramInfo(a: Ptr, b: u32, c: usize, d: Ptr, e: *mut usize);
    }
}

/// Answers a query as a driver does. The pointers must be null or valid.
pub unsafe fn reply(answer: &[u8], room: usize, value: Ptr, written: *mut usize) -> i32 {
    if !value.is_null() && room < answer.len() {
        return INVALID_VALUE;
    }
    // SAFETY: the caller vouches for the pointers, and `value` has room.
    unsafe {
        if !value.is_null() {
            value.cast::<u8>().copy_from_nonoverlapping(answer.as_ptr(), answer.len());
        }
        if let Some(written) = written.as_mut() {
            *written = answer.len();
        }
    }
    SUCCESS
}

/// The answer to a query for text, given the query's last three arguments.
pub fn text(query: impl Fn(usize, Ptr, *mut usize) -> i32) -> String {
    let mut len = 0;
    query(0, null_mut(), &mut len);
    let mut bytes = vec![0u8; len];
    query(len, bytes.as_mut_ptr().cast(), null_mut());
    String::from_utf8_lossy(&bytes).into_owned()
}
