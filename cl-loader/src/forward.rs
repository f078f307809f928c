//! Looking up a function, and forwarding to it.

use libloading::Library;
use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicPtr, Ordering};

/// Any pointer, handle or callback.
pub type Ptr = *mut c_void;

/// `CL_PLATFORM_NOT_FOUND_KHR`.
pub const NO_PLATFORM: i32 = -1001;

/// It is never closed.
pub static LIBRARY: LazyLock<Option<Library>> = LazyLock::new(|| {
    // SAFETY: the library is the one that the program would otherwise be linked to.
    crate::LIBRARY_NAMES.iter().find_map(|name| unsafe { Library::new(name) }.ok())
});

/// The address of the real function, kept in `slot` once it is found. `name` ends with a NUL.
#[inline]
pub fn resolve(slot: &AtomicPtr<c_void>, name: &str) -> Option<NonNull<c_void>> {
    NonNull::new(slot.load(Ordering::Acquire))
        .or_else(|| look_up(name).inspect(|found| slot.store(found.as_ptr(), Ordering::Release)))
}

#[cold]
fn look_up(name: &str) -> Option<NonNull<c_void>> {
    // SAFETY: the symbol is only read as an address.
    let find = |library: &Library| NonNull::new(*unsafe { library.get::<Ptr>(name.as_bytes()) }.ok()?);
    // What is already loaded comes first, because Oclgrind and tracers work by being preloaded.
    #[cfg(unix)]
    if let Some(found) = find(&libloading::os::unix::Library::this().into()) {
        return Some(found);
    }
    find(LIBRARY.as_ref()?)
}

/// Defines one forwarder. `$missing` is its result when there is nothing to forward to.
macro_rules! forwarder {
    ($name:ident($($parameter:ident: $ty:ty),*) $(-> $result:ty, $missing:expr)?) => {
        // Hidden, so that neither the lookup nor a driver can find the forwarder in place of the real function.
        #[cfg(unix)]
        std::arch::global_asm!(concat!(".hidden ", stringify!($name)));

        // On Windows, a call of an imported function goes through a pointer of this name.
        #[cfg(windows)]
        const _: () = {
            #[unsafe(export_name = concat!("__imp_", stringify!($name)))]
            static IMPORT: unsafe extern "C" fn($($ty),*) $(-> $result)? = $name;
        };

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
