//! Types that can cross between host and device.

use cl_codegen::{Scalar, Type};

/// A type that can live in a buffer or be passed to a kernel by value.
///
/// It holds for numbers, `bool`, `char`, arrays, tuples, `Option`, `Result` and `Complex`. Derive it for your own
/// structs and enums; any `repr` will do.
///
/// # Safety
///
/// Only the derive may implement this trait. Its hidden items must describe the type's true layout.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be stored on the device",
    label = "not a `DeviceType`",
    note = "for a struct or enum of your own, add `#[derive(Clone, Copy, DeviceType)]`"
)]
pub unsafe trait DeviceType: Copy + Send + Sync + 'static {
    /// Whether the device's bytes are the host's, and all of them valid.
    #[doc(hidden)]
    const PLAIN: bool;

    /// The bytes that a value takes in a buffer or in local memory. For a [`Plain`] type that is its `size_of`.
    fn size_on_device() -> usize {
        if Self::PLAIN { size_of::<Self>() } else { Self::device_type().size() }
    }

    /// The layout on the device.
    #[doc(hidden)]
    fn device_type() -> Type;

    /// Writes the value at the start of `bytes`. `ty` is `Self::device_type()`.
    #[doc(hidden)]
    fn encode(&self, ty: &Type, bytes: &mut [u8]);

    /// Reads a value from the start of `bytes`. Any bytes give a valid value.
    #[doc(hidden)]
    fn decode(ty: &Type, bytes: &[u8]) -> Self;
}

/// A [`DeviceType`] that is laid out on the device as on the host, and for which any bit pattern is valid.
///
/// Deriving `DeviceType` implements it for every struct whose fields are `Plain`, unless the struct is packed.
///
/// # Safety
///
/// Only the derive may implement this trait.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not `Plain`",
    note = "only numbers, and arrays, tuples and structs of them, have the same bytes on host and device"
)]
pub unsafe trait Plain: DeviceType {}

macro_rules! numbers {
    ($($number:ty: $scalar:ident),*) => {$(
        // SAFETY: a number has the size of its `Scalar`, and no invalid bit pattern.
        unsafe impl DeviceType for $number {
            const PLAIN: bool = true;

            fn device_type() -> Type {
                Type::scalar(Scalar::$scalar)
            }

            fn encode(&self, _: &Type, bytes: &mut [u8]) {
                bytes[..size_of::<Self>()].copy_from_slice(&self.to_ne_bytes());
            }

            fn decode(_: &Type, bytes: &[u8]) -> Self {
                Self::from_ne_bytes(std::array::from_fn(|i| bytes[i]))
            }
        }

        // SAFETY: as above.
        unsafe impl Plain for $number {}
    )*};
}

numbers!(i8: I8, i16: I16, i32: I32, i64: I64, isize: ISIZE, f32: F32, f64: F64);
numbers!(u8: U8, u16: U16, u32: U32, u64: U64, usize: USIZE);

// SAFETY: it is not plain, and decoding maps every byte to a valid value.
unsafe impl DeviceType for bool {
    const PLAIN: bool = false;

    fn device_type() -> Type {
        Type::scalar(Scalar::Bool)
    }

    fn encode(&self, _: &Type, bytes: &mut [u8]) {
        bytes[0] = u8::from(*self);
    }

    fn decode(_: &Type, bytes: &[u8]) -> Self {
        bytes[0] != 0
    }
}
