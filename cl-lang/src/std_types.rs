//! The types of std and num-complex that device code can use.

use crate::nominal::{Nominal, nominal, record};
use crate::{DeviceType, Plain};
use cl_codegen::{Adt, Field, Scalar, Type, TypeKind};
use num_complex::Complex;
use std::cmp::Ordering;
use std::marker::PhantomData;
use std::mem::offset_of;
use std::num::FpCategory;
use std::ops::{Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};

nominal!([T] Option<T>: Enum, |this| this.is_some().into(), None = 0 {}, Some = 1 { 0: T });
nominal!([T, E] Result<T, E>: Enum, |this| this.is_err().into(), Ok = 0 { 0: T }, Err = 1 { 0: E });
nominal!([] Ordering: Enum, |this| (*this as i8 + 1) as usize, Less = -1 {}, Equal = 0 {}, Greater = 1 {});
nominal!([] FpCategory: Enum, |this| *this as usize, Nan = 0 {}, Infinite = 1 {}, Zero = 2 {}, Subnormal = 3 {}, Normal = 4 {});
nominal!([T] Complex<T> { re: T, im: T });
nominal!([T: ?Sized] PhantomData<T> {});
nominal!([T] Range<T> { start: T, end: T });
nominal!([T] RangeInclusive<T> { start: T, end: T, exhausted: bool });
nominal!([T] RangeFrom<T> { start: T });
nominal!([T] RangeTo<T> { end: T });
nominal!([T] RangeToInclusive<T> { end: T });
nominal!([] RangeFull {});

pub(crate) fn encode_field<T: DeviceType>(value: &T, ty: &Type, variant: usize, index: usize, bytes: &mut [u8]) {
    let field = &ty.fields(variant)[index];
    value.encode(&field.ty, &mut bytes[field.offset..]);
}

pub(crate) fn decode_field<T: DeviceType>(ty: &Type, variant: usize, index: usize, bytes: &[u8]) -> T {
    let field = &ty.fields(variant)[index];
    T::decode(&field.ty, &bytes[field.offset..])
}

// SAFETY: it is not plain, and decoding maps every word to a valid value.
unsafe impl DeviceType for char {
    const PLAIN: bool = false;

    fn device_type() -> Type {
        Type::scalar(Scalar::Char)
    }

    fn encode(&self, ty: &Type, bytes: &mut [u8]) {
        u32::from(*self).encode(ty, bytes);
    }

    fn decode(ty: &Type, bytes: &[u8]) -> Self {
        Self::from_u32(u32::decode(ty, bytes)).unwrap_or(Self::REPLACEMENT_CHARACTER)
    }
}

fn element_of(ty: &Type) -> &Type {
    if let TypeKind::Array(element, _) = ty.kind() { element } else { ty }
}

pub(crate) fn encode_elements<T: DeviceType>(values: &[T], ty: &Type, bytes: &mut [u8]) {
    let element = element_of(ty);
    values.iter().enumerate().for_each(|(at, value)| value.encode(element, &mut bytes[at * element.size()..]));
}

// SAFETY: an array is its elements back to back, on both sides.
unsafe impl<T: DeviceType, const N: usize> DeviceType for [T; N] {
    const PLAIN: bool = T::PLAIN;

    fn device_type() -> Type {
        Type::array(T::device_type(), N)
    }

    fn encode(&self, ty: &Type, bytes: &mut [u8]) {
        encode_elements(self, ty, bytes);
    }

    fn decode(ty: &Type, bytes: &[u8]) -> Self {
        let element = element_of(ty);
        std::array::from_fn(|at| T::decode(element, &bytes[at * element.size()..]))
    }
}

// SAFETY: as above.
unsafe impl<T: Plain, const N: usize> Plain for [T; N] {}

macro_rules! tuples {
    ($(($($index:tt $element:ident),*))*) => {$(
        // SAFETY: the offsets and the size are the host's own.
        #[allow(unused_variables, clippy::unused_unit)]
        unsafe impl<$($element: DeviceType),*> DeviceType for ($($element,)*) {
            const PLAIN: bool = true $(&& $element::PLAIN)*;

            fn device_type() -> Type {
                let fields = vec![$(Field { ty: $element::device_type(), offset: offset_of!(Self, $index) }),*];
                Type::record(Adt::TUPLE, fields, size_of::<Self>(), Self::PLAIN)
            }

            fn encode(&self, ty: &Type, bytes: &mut [u8]) {
                $(encode_field(&self.$index, ty, 0, $index, bytes);)*
            }

            fn decode(ty: &Type, bytes: &[u8]) -> Self {
                ($(decode_field::<$element>(ty, 0, $index, bytes),)*)
            }
        }

        // SAFETY: as above.
        unsafe impl<$($element: Plain),*> Plain for ($($element,)*) {}
    )*};
}

/// Calls a macro with the fields of every tuple of up to twelve.
#[doc(hidden)]
#[macro_export]
macro_rules! for_tuples {
    ($implement:ident) => {
        $implement! {
            () (0 A) (0 A, 1 B) (0 A, 1 B, 2 C) (0 A, 1 B, 2 C, 3 D) (0 A, 1 B, 2 C, 3 D, 4 E)
            (0 A, 1 B, 2 C, 3 D, 4 E, 5 F) (0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G) (0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G, 7 H)
            (0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G, 7 H, 8 I) (0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G, 7 H, 8 I, 9 J)
            (0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G, 7 H, 8 I, 9 J, 10 K)
            (0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G, 7 H, 8 I, 9 J, 10 K, 11 L)
        }
    };
}

for_tuples!(tuples);

// SAFETY: the offsets and the size are the host's own.
unsafe impl<T: DeviceType> DeviceType for Complex<T> {
    const PLAIN: bool = T::PLAIN;

    fn device_type() -> Type {
        let field = |offset| Field { ty: T::device_type(), offset };
        record::<Self>(vec![field(offset_of!(Self, re)), field(offset_of!(Self, im))])
    }

    fn encode(&self, ty: &Type, bytes: &mut [u8]) {
        encode_field(&self.re, ty, 0, 0, bytes);
        encode_field(&self.im, ty, 0, 1, bytes);
    }

    fn decode(ty: &Type, bytes: &[u8]) -> Self {
        Self::new(decode_field(ty, 0, 0, bytes), decode_field(ty, 0, 1, bytes))
    }
}

// SAFETY: as above.
unsafe impl<T: Plain> Plain for Complex<T> {}

// SAFETY: it has no bytes.
unsafe impl<T: Send + Sync + 'static> DeviceType for PhantomData<T> {
    const PLAIN: bool = true;

    fn device_type() -> Type {
        record::<Self>(Vec::new())
    }

    fn encode(&self, _: &Type, _: &mut [u8]) {}

    fn decode(_: &Type, _: &[u8]) -> Self {
        Self
    }
}

// SAFETY: as above.
unsafe impl<T: Send + Sync + 'static> Plain for PhantomData<T> {}

// SAFETY: it is not plain, and decoding maps every tag to a variant.
unsafe impl<T: DeviceType> DeviceType for Option<T> {
    const PLAIN: bool = false;

    fn device_type() -> Type {
        Type::enumeration(Self::ADT, vec![vec![], vec![T::device_type()]])
    }

    fn encode(&self, ty: &Type, bytes: &mut [u8]) {
        ty.write_tag(self.variant(), bytes);
        self.iter().for_each(|value| encode_field(value, ty, 1, 0, bytes));
    }

    fn decode(ty: &Type, bytes: &[u8]) -> Self {
        (ty.read_tag(bytes) == 1).then(|| decode_field(ty, 1, 0, bytes))
    }
}

// SAFETY: as for `Option`.
unsafe impl<T: DeviceType, E: DeviceType> DeviceType for Result<T, E> {
    const PLAIN: bool = false;

    fn device_type() -> Type {
        Type::enumeration(Self::ADT, vec![vec![T::device_type()], vec![E::device_type()]])
    }

    fn encode(&self, ty: &Type, bytes: &mut [u8]) {
        ty.write_tag(self.variant(), bytes);
        match self {
            Ok(value) => encode_field(value, ty, 0, 0, bytes),
            Err(error) => encode_field(error, ty, 1, 0, bytes),
        }
    }

    fn decode(ty: &Type, bytes: &[u8]) -> Self {
        if ty.read_tag(bytes) == 0 { Ok(decode_field(ty, 0, 0, bytes)) } else { Err(decode_field(ty, 1, 0, bytes)) }
    }
}

// SAFETY: as for `Option`.
unsafe impl DeviceType for Ordering {
    const PLAIN: bool = false;

    fn device_type() -> Type {
        Type::enumeration(Self::ADT, vec![Vec::new(); 3])
    }

    fn encode(&self, ty: &Type, bytes: &mut [u8]) {
        ty.write_tag(self.variant(), bytes);
    }

    fn decode(ty: &Type, bytes: &[u8]) -> Self {
        ty.read_tag(bytes).cmp(&1)
    }
}

// SAFETY: as for `Option`.
unsafe impl DeviceType for FpCategory {
    const PLAIN: bool = false;

    fn device_type() -> Type {
        Type::enumeration(Self::ADT, vec![Vec::new(); 5])
    }

    fn encode(&self, ty: &Type, bytes: &mut [u8]) {
        ty.write_tag(self.variant(), bytes);
    }

    fn decode(ty: &Type, bytes: &[u8]) -> Self {
        [Self::Nan, Self::Infinite, Self::Zero, Self::Subnormal, Self::Normal][ty.read_tag(bytes)]
    }
}
