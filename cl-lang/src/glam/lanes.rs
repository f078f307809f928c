//! What all of glam's number types share: their layout, equality, and ways to visit their lanes.

use crate::DeviceType;
use cl_macros::library;

/// Some lanes of type `T`. The closures get the index of each lane, as a constant.
#[library]
pub trait Lanes<T>: DeviceType {
    /// Any value, whose lanes are then replaced.
    const BLANK: Self;

    fn zip_lanes<F: FnMut(u32, T, T) -> T>(self, other: Self, f: F) -> Self;

    /// Combines the lanes from left to right.
    fn reduce_lanes<F: Fn(T, T) -> T>(self, f: F) -> T;

    /// The lanes that pass a test, as bits.
    fn test_lanes<F: Fn(T, T) -> bool>(self, other: Self, test: F) -> u32 {
        let mut bits = 0;
        self.zip_lanes(other, |index, a, b| {
            bits |= (test(a, b) as u32) << index;
            a
        });
        bits
    }
}

/// A `T`, or a reference to one.
#[library]
pub trait Operand<T>: Sized {
    fn into_operand(self) -> T;
}

#[library]
impl<T: DeviceType> Operand<T> for T {
    fn into_operand(self) -> T {
        self
    }
}

#[library]
impl<T: DeviceType> Operand<T> for &T {
    fn into_operand(self) -> T {
        *self
    }
}

/// Where glam keeps lanes in a SIMD register, it lends them as fields through `Deref`. Here they are plain fields.
macro_rules! lanes {
    ($name:ident of $lane:ident { $first:ident $(, $index:literal $field:ident)* }) => {
        nominal!([] $name { $first: $lane $(, $field: $lane)* });

        // SAFETY: with every back end, glam keeps the lanes in order and back to back. Only padding may follow.
        unsafe impl DeviceType for $name {
            const PLAIN: bool = true;

            fn device_type() -> Type {
                let field = |index: usize| Field { ty: $lane::device_type(), offset: index * size_of::<$lane>() };
                record::<Self>(vec![field(0), $(field($index)),*])
            }

            fn encode(&self, ty: &Type, bytes: &mut [u8]) {
                encode_field(&self.$first, ty, 0, 0, bytes);
                $(encode_field(&self.$field, ty, 0, $index, bytes);)*
            }

            fn decode(ty: &Type, bytes: &[u8]) -> Self {
                let mut value = Self::BLANK;
                value.$first = decode_field(ty, 0, 0, bytes);
                $(value.$field = decode_field(ty, 0, $index, bytes);)*
                value
            }
        }

        // SAFETY: as above.
        unsafe impl Plain for $name {}

        #[library]
        impl Lanes<$lane> for $name {
            // SAFETY: any bytes are a value.
            const BLANK: Self = unsafe { std::mem::zeroed() };

            fn zip_lanes<F: FnMut(u32, $lane, $lane) -> $lane>(mut self, other: Self, mut f: F) -> Self {
                self.$first = f(0, self.$first, other.$first);
                $(self.$field = f($index, self.$field, other.$field);)*
                self
            }

            fn reduce_lanes<F: Fn($lane, $lane) -> $lane>(self, f: F) -> $lane {
                let mut total = self.$first;
                $(total = f(total, self.$field);)*
                total
            }
        }

        #[library]
        impl twin::PartialEq for $name {
            fn eq(&self, other: &Self) -> bool {
                self.$first == other.$first $(&& self.$field == other.$field)*
            }
        }
    };
}

/// What `lanes!` and the operators' macros refer to.
pub(super) mod prelude {
    pub(in crate::glam) use super::super::operators::{self as ops, binary, unary};
    pub(in crate::glam) use super::{Lanes, lanes};
    pub(in crate::glam) use crate::library::twin;
    pub(in crate::glam) use crate::nominal::{nominal, record};
    pub(in crate::glam) use crate::probe::{Mutable, Shared, Sig, Thunk};
    pub(in crate::glam) use crate::std_types::{decode_field, encode_field};
    pub(in crate::glam) use crate::{DeviceType, Plain};
    pub(in crate::glam) use cl_codegen::{Field, Type};
    pub(in crate::glam) use cl_macros::library;
}

pub(super) use lanes;
