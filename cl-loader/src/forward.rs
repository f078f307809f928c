//! Looking up a function, and forwarding to it.

use std::ffi::{CStr, c_void};
use std::ptr::{NonNull, null_mut};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicPtr, Ordering};

/// Any pointer, handle or callback.
pub type Ptr = *mut c_void;

/// `CL_PLATFORM_NOT_FOUND_KHR`.
pub const NO_PLATFORM: i32 = -1001;

/// Null if there is no library. It is never closed.
static LIBRARY: LazyLock<AtomicPtr<c_void>> = LazyLock::new(|| {
    // SAFETY: the name is terminated, and the library is the one that the program would otherwise be linked to.
    let open = |name: &CStr| NonNull::new(unsafe { libc::dlopen(name.as_ptr(), libc::RTLD_LAZY | libc::RTLD_LOCAL) });
    AtomicPtr::new([c"libOpenCL.so.1", c"libOpenCL.so"].into_iter().find_map(open).map_or(null_mut(), NonNull::as_ptr))
});

/// The address of the real function, kept in `slot` once it is found. `name` ends with a NUL.
#[inline]
pub fn resolve(slot: &AtomicPtr<c_void>, name: &str) -> Option<NonNull<c_void>> {
    NonNull::new(slot.load(Ordering::Acquire))
        .or_else(|| look_up(name).inspect(|found| slot.store(found.as_ptr(), Ordering::Release)))
}

#[cold]
fn look_up(name: &str) -> Option<NonNull<c_void>> {
    let name = CStr::from_bytes_with_nul(name.as_bytes()).ok()?;
    // SAFETY: the name is terminated, and the handle is `RTLD_DEFAULT` or an open library.
    let find = |handle| NonNull::new(unsafe { libc::dlsym(handle, name.as_ptr()) });
    // What is already loaded comes first, because Oclgrind and tracers work by being preloaded.
    find(libc::RTLD_DEFAULT).or_else(|| find(NonNull::new(LIBRARY.load(Ordering::Relaxed))?.as_ptr()))
}

/// Defines one forwarder. `$missing` is its result when there is nothing to forward to.
macro_rules! forwarder {
    ($name:ident($($parameter:ident: $ty:ty),*) $(-> $result:ty, $missing:expr)?) => {
        // Hidden, so that neither the lookup nor a driver can find the forwarder in place of the real function.
        std::arch::global_asm!(concat!(".hidden ", stringify!($name)));

        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($parameter: $ty),*) $(-> $result)? {
            static REAL: std::sync::atomic::AtomicPtr<std::ffi::c_void> =
                std::sync::atomic::AtomicPtr::new(std::ptr::null_mut());
            let Some(real) = resolve(&REAL, concat!(stringify!($name), "\0")) else { return $($missing)? };
            type Function = unsafe extern "C" fn($($ty),*) $(-> $result)?;
            // SAFETY: the real function has this signature, and the caller keeps its contract.
            unsafe { std::mem::transmute::<Ptr, Function>(real.as_ptr())($($parameter),*) }
        }
    };
}

/// Functions that return a status.
macro_rules! with_status {
    ($($name:ident($($parameter:ident: $ty:ty),*);)*) => {$(
        forwarder!($name($($parameter: $ty),*) -> i32, NO_PLATFORM);
    )*};
}

/// Functions that return a pointer, and a status through one more parameter than is listed.
macro_rules! with_object {
    ($($name:ident($($parameter:ident: $ty:ty),*);)*) => {$(
        forwarder!($name($($parameter: $ty,)* status: *mut i32) -> Ptr, {
            // SAFETY: the caller passes null or room for a status.
            if let Some(status) = unsafe { status.as_mut() } {
                *status = NO_PLATFORM;
            }
            std::ptr::null_mut()
        });
    )*};
}
