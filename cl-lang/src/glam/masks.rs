//! The vectors of `bool` that comparisons give.

use super::lanes::prelude::*;
use crate::library::intrinsics as i;
use glam::{BVec2, BVec3, BVec3A, BVec4, BVec4A};

pub mod in_scope {
    pub use super::Mask as _;
    pub use super::{BVec2Methods as _, BVec3AMethods as _, BVec3Methods as _, BVec4AMethods as _, BVec4Methods as _};
}

#[library]
pub trait Mask: DeviceType {
    const NONE: Self;
    const LANES: usize;

    fn bitmask(self) -> u32;

    /// Bits beyond the last lane are dropped.
    fn with_bitmask(self, bits: u32) -> Self;

    fn any(self) -> bool {
        self.bitmask() != 0
    }

    fn all(self) -> bool {
        self.bitmask() == (1u32 << Self::LANES) - 1
    }

    fn test(self, index: usize) -> bool {
        assert!(index < Self::LANES, "index out of bounds");
        self.bitmask() >> index & 1 != 0
    }
}

macro_rules! logic {
    ($name:ident: $($twin:ident $method:ident $op:tt $assign:ident $assign_method:ident),*) => {$(
        #[library]
        impl twin::$twin for $name {
            fn $method(self, other: Self) -> Self { self.with_bitmask(self.bitmask() $op other.bitmask()) }
        }

        #[library]
        impl twin::$assign for $name {
            fn $assign_method(&mut self, other: Self) { *self = *self $op other; }
        }
    )*};
}

macro_rules! mask {
    ($name:ident $extension:ident { $($index:literal $field:ident),* }) => {
        #[library(extension = $extension)]
        impl $name {
            fn new($($field: bool),*) -> $name { $name::FALSE.with_bitmask(0 $(| ($field as u32) << $index)*) }
            fn splat(value: bool) -> $name { if value { $name::TRUE } else { $name::FALSE } }
        }

        #[library]
        impl twin::Not for $name {
            fn not(self) -> Self { self.with_bitmask(!self.bitmask()) }
        }

        #[library]
        impl twin::PartialEq for $name {
            fn eq(&self, other: &Self) -> bool { self.bitmask() == other.bitmask() }
        }

        logic!($name: BitAnd bitand & BitAndAssign bitand_assign, BitOr bitor | BitOrAssign bitor_assign);
        logic!($name: BitXor bitxor ^ BitXorAssign bitxor_assign);
    };
}

macro_rules! with_fields {
    ($($name:ident $extension:ident $lanes:literal { $($index:literal $field:ident),* })*) => {$(
        nominal!([] $name { $($field: bool),* });
        mask!($name $extension { $($index $field),* });

        // SAFETY: it is not plain, and decoding makes each field valid.
        unsafe impl DeviceType for $name {
            const PLAIN: bool = false;

            fn device_type() -> Type {
                record::<Self>(vec![$(Field { ty: bool::device_type(), offset: $index }),*])
            }

            fn encode(&self, ty: &Type, bytes: &mut [u8]) {
                $(encode_field(&self.$field, ty, 0, $index, bytes);)*
            }

            fn decode(ty: &Type, bytes: &[u8]) -> Self {
                Self::new($(decode_field(ty, 0, $index, bytes)),*)
            }
        }

        #[library]
        impl Mask for $name {
            const NONE: Self = Self::FALSE;
            const LANES: usize = $lanes;

            fn bitmask(self) -> u32 { 0 $(| (self.$field as u32) << $index)* }
            fn with_bitmask(self, bits: u32) -> Self { $name { $($field: bits >> $index & 1 != 0),* } }
        }
    )*};
}

with_fields! {
    BVec2 BVec2Methods 2 { 0 x, 1 y }
    BVec3 BVec3Methods 3 { 0 x, 1 y, 2 z }
    BVec4 BVec4Methods 4 { 0 x, 1 y, 2 z, 3 w }
}

/// The SIMD masks show no fields, so on the device they are one word of bits.
macro_rules! opaque {
    ($($name:ident $extension:ident $lanes:literal { $($index:literal $field:ident),* })*) => {$(
        nominal!([] $name { 0: u32 });
        mask!($name $extension { $($index $field),* });

        // SAFETY: it is not plain, and decoding maps every word to a valid value.
        unsafe impl DeviceType for $name {
            const PLAIN: bool = false;

            fn device_type() -> Type {
                record::<Self>(vec![Field { ty: u32::device_type(), offset: 0 }])
            }

            fn encode(&self, ty: &Type, bytes: &mut [u8]) {
                self.bitmask().encode(ty, bytes);
            }

            fn decode(ty: &Type, bytes: &[u8]) -> Self {
                Self::new($(u32::decode(ty, bytes) & (1 << $index) != 0),*)
            }
        }

        #[library]
        impl Mask for $name {
            const NONE: Self = Self::FALSE;
            const LANES: usize = $lanes;

            fn bitmask(self) -> u32 { *i::first_field(&self) }

            fn with_bitmask(mut self, bits: u32) -> Self {
                *i::first_field(&self) = bits & ((1u32 << $lanes) - 1);
                self
            }
        }
    )*};
}

opaque! {
    BVec3A BVec3AMethods 3 { 0 x, 1 y, 2 z }
    BVec4A BVec4AMethods 4 { 0 x, 1 y, 2 z, 3 w }
}
