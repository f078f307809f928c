//! Whether this machine has an OpenCL device, and CLBlast.
//!
//! This asks the system's loader directly, so that xtask builds in seconds and while the workspace is broken.

use crate::install::Software;
use libloading::Library;
use std::ffi::c_void;
use std::ptr::null_mut;

/// The environment variable that chooses the runtime's device.
pub const DEVICE_VARIABLE: &str = "CL_RUNTIME_DEVICE";
/// The one that gives a device the tuning of another.
pub const TUNING_VARIABLE: &str = "CL_RUNTIME_OPTIMISE";

const LOADER: &str = if cfg!(windows) {
    "OpenCL.dll"
} else if cfg!(target_os = "macos") {
    "/System/Library/Frameworks/OpenCL.framework/OpenCL"
} else {
    "libOpenCL.so.1"
};

const CL_SUCCESS: i32 = 0;
const CL_DEVICE_TYPE_CPU: u64 = 1 << 1;
const CL_DEVICE_TYPE_ALL: u64 = 0xFFFF_FFFF;

type Handle = *mut c_void;
type GetPlatformIds = unsafe extern "system" fn(u32, *mut Handle, *mut u32) -> i32;
type GetDeviceIds = unsafe extern "system" fn(Handle, u64, u32, *mut Handle, *mut u32) -> i32;

/// The user's choice of device, if there is one.
pub fn chosen_device() -> Option<String> {
    std::env::var(DEVICE_VARIABLE).ok().filter(|choice| !choice.is_empty())
}

/// The driver to install so that the runtime finds a device for `choice`.
pub fn missing(choice: Option<&str>) -> Option<Software> {
    let device_type = match choice.map(str::to_lowercase).as_deref() {
        // A CPU driver helps neither, and the runtime says so itself when there is no GPU.
        Some("host" | "gpu") => return None,
        Some("cpu") => CL_DEVICE_TYPE_CPU,
        _ => CL_DEVICE_TYPE_ALL,
    };
    (!has_device(device_type).unwrap_or(false)).then_some(Software::CpuDriver)
}

/// CLBlast, unless the benchmark program will find it.
pub fn missing_clblast() -> Option<Software> {
    let names = [libloading::library_filename("clblast"), "libclblast.so.1".into()];
    // SAFETY: the library is made to be loaded, and nothing in it is called.
    let is_found = names.iter().any(|name| unsafe { Library::new(name) }.is_ok());
    (!is_found).then_some(Software::ClBlast)
}

fn has_device(device_type: u64) -> Result<bool, libloading::Error> {
    // SAFETY: the loader is made to be opened at run time. It is leaked because drivers leave threads running.
    let loader: &Library = Box::leak(Box::new(unsafe { Library::new(LOADER) }?));
    // SAFETY: these are the signatures that the OpenCL specification gives.
    let (get_platforms, get_devices) =
        unsafe { (loader.get::<GetPlatformIds>(b"clGetPlatformIDs")?, loader.get::<GetDeviceIds>(b"clGetDeviceIDs")?) };

    let mut platforms = [null_mut(); 64];
    let mut count = 0;
    // SAFETY: `platforms` has room for the number of entries passed.
    if unsafe { get_platforms(platforms.len() as u32, platforms.as_mut_ptr(), &mut count) } != CL_SUCCESS {
        return Ok(false);
    }
    Ok(platforms.into_iter().take(count as usize).any(|platform| {
        let mut devices = 0;
        // SAFETY: the platform came from this loader, and a null list asks for the count alone.
        unsafe { get_devices(platform, device_type, 0, null_mut(), &mut devices) == CL_SUCCESS && devices > 0 }
    }))
}
