//! `half::f16`, for storage. Kernels convert it to `f32` to compute, and so need no extension.

use crate::library::{intrinsics as i, twin};
use crate::nominal::{nominal, record};
use crate::{DeviceType, Plain};
use cl_codegen::{Field, Type};
use cl_macros::library;
use half::{f16, f16 as Half};

nominal!([] f16 { 0: u16 });

// SAFETY: it is a transparent `u16`.
unsafe impl DeviceType for f16 {
    const PLAIN: bool = true;

    fn device_type() -> Type {
        record::<Self>(vec![Field { ty: u16::device_type(), offset: 0 }])
    }

    fn encode(&self, ty: &Type, bytes: &mut [u8]) {
        self.to_bits().encode(ty, bytes);
    }

    fn decode(ty: &Type, bytes: &[u8]) -> Self {
        Self::from_bits(u16::decode(ty, bytes))
    }
}

// SAFETY: as above.
unsafe impl Plain for f16 {}

#[library(extension = HalfMethods)]
impl f16 {
    fn to_bits(self) -> u16 {
        *i::first_field(&self)
    }

    fn from_bits(bits: u16) -> f16 {
        let mut value = const { f16::ZERO };
        *i::first_field(&value) = bits;
        value
    }

    fn to_f32(self) -> f32 {
        i::from_half(self.to_bits())
    }

    fn from_f32(value: f32) -> f16 {
        Half::from_bits(i::to_half(value))
    }
}

#[library]
impl twin::From<f16> for f32 {
    fn from(value: f16) -> f32 {
        value.to_f32()
    }
}
