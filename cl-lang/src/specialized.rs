//! Arguments that are compiled into the program.

use crate::DeviceType;
use crate::nominal::{nominal, record};
use crate::std_types::{decode_field, encode_field};
use cl_codegen::{Field, Type};

/// A by-value argument whose value becomes a constant of the program, so that loops over it unroll and branches on it
/// go. Take it as `Specialized(radius): Specialized<usize>`.
///
/// Each new value builds a program. After 512 of them, further values share one that reads the argument as any other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Specialized<T>(pub T);

nominal!([T] Specialized<T>: Specialized, |_| 0, Specialized = 0 { 0: T });

// SAFETY: it is transparent.
unsafe impl<T: DeviceType> DeviceType for Specialized<T> {
    const PLAIN: bool = T::PLAIN;

    fn device_type() -> Type {
        record::<Self>(vec![Field { ty: T::device_type(), offset: 0 }])
    }

    fn encode(&self, ty: &Type, bytes: &mut [u8]) {
        encode_field(&self.0, ty, 0, 0, bytes);
    }

    fn decode(ty: &Type, bytes: &[u8]) -> Self {
        Self(decode_field(ty, 0, 0, bytes))
    }
}
