//! Element types with the type erased, so that the runtime is compiled once and not for each of them.

use crate::DeviceType;
use cl_codegen::Type;
use std::alloc::Layout;

/// A [`DeviceType`]. Host memory holds it in Rust's layout, and device memory in that of its [`Type`].
pub(crate) struct Element {
    pub(crate) layout: Layout,
    /// Whether the two layouts are one, so that a transfer is a copy.
    pub(crate) plain: bool,
    pub(crate) device_type: fn() -> Type,
    /// Writes the device bytes of the value at a pointer, which need not be aligned.
    pub(crate) encode: unsafe fn(*const u8, &Type, &mut [u8]),
    /// Stores the value that some device bytes stand for at an aligned pointer.
    pub(crate) decode: unsafe fn(&[u8], &Type, *mut u8),
}

impl Element {
    pub(crate) fn of<T: DeviceType>() -> &'static Self {
        &const {
            Self {
                layout: Layout::new::<T>(),
                plain: T::PLAIN,
                device_type: T::device_type,
                // SAFETY: the caller passes a pointer to a `T`.
                encode: |from, ty, to| unsafe { from.cast::<T>().read_unaligned() }.encode(ty, to),
                // SAFETY: the caller passes aligned room for a `T`.
                decode: |from, ty, to| unsafe { to.cast::<T>().write(T::decode(ty, from)) },
            }
        }
    }

    pub(crate) fn size(&self) -> usize {
        self.layout.size()
    }
}
