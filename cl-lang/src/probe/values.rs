//! Probes for types and constants.

use super::{Slot, Table, conjure};
use crate::DeviceType;
use crate::nominal::Nominal;
use crate::std_types::encode_elements;
use cl_codegen::definition::{Constant, Probe, RustType};
use cl_codegen::{Scalar, Type};

/// A number, `bool` or `char`.
#[diagnostic::on_unimplemented(
    message = "device code has no `{Self}` values",
    label = "not a device number",
    note = "its numbers are the integers of up to 64 bits, `f32` and `f64`"
)]
pub trait Primitive: DeviceType {
    #[doc(hidden)]
    const SCALAR: Scalar;
}

macro_rules! primitives {
    ($($ty:ty: $scalar:ident),*) => {$(
        #[diagnostic::do_not_recommend]
        impl Primitive for $ty {
            const SCALAR: Scalar = Scalar::$scalar;
        }
    )*};
}

primitives!(i8: I8, i16: I16, i32: I32, i64: I64, isize: ISIZE, f32: F32, f64: F64);
primitives!(u8: U8, u16: U16, u32: U32, u64: U64, usize: USIZE, bool: Bool, char: Char);

fn evaluate<T: DeviceType, C: Copy + Fn() -> T>() -> Constant {
    constant_of(conjure::<C>()())
}

#[inline(never)]
pub(crate) fn constant_of<T: DeviceType>(value: T) -> Constant {
    let ty = T::device_type();
    let mut bytes = vec![0; ty.size()];
    value.encode(&ty, &mut bytes);
    Constant { ty, bytes, borrowed: false }
}

/// The type of a constant. `Form` only keeps the impls apart.
#[diagnostic::on_unimplemented(
    message = "a constant of type `{Self}` is not available in device code",
    label = "not a `DeviceType`",
    note = "a constant must be a `DeviceType`, or a reference to one or to a slice of them"
)]
pub trait ConstantType<Form>: Sized {
    fn put<C: Copy + Fn() -> Self>(table: &mut Table, id: u32);
}

#[diagnostic::do_not_recommend]
impl<T: DeviceType> ConstantType<()> for T {
    #[inline]
    fn put<C: Copy + Fn() -> Self>(table: &mut Table, id: u32) {
        table.put_constant(id, evaluate::<T, C>);
    }
}

#[diagnostic::do_not_recommend]
impl<T: DeviceType> ConstantType<[(); 1]> for &T {
    #[inline]
    fn put<C: Copy + Fn() -> Self>(table: &mut Table, id: u32) {
        table.put_constant(id, || Constant { borrowed: true, ..constant_of(*conjure::<C>()()) });
    }
}

#[diagnostic::do_not_recommend]
impl<T: DeviceType> ConstantType<[(); 2]> for &[T] {
    #[inline]
    fn put<C: Copy + Fn() -> Self>(table: &mut Table, id: u32) {
        table.put_constant(id, || {
            let values = conjure::<C>()();
            let ty = Type::array(T::device_type(), values.len());
            let mut bytes = vec![0; ty.size()];
            encode_elements(values, &ty, &mut bytes);
            Constant { ty, bytes, borrowed: true }
        });
    }
}

#[diagnostic::do_not_recommend]
impl ConstantType<[(); 3]> for &'static str {
    #[inline]
    fn put<C: Copy + Fn() -> Self>(table: &mut Table, id: u32) {
        table.put(id, Probe::Text(conjure::<C>()()));
    }
}

/// The type of a path in camel case: a unit variant, or a function that builds a tuple variant.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not available in device code",
    label = "not a device type",
    note = "add `#[derive(Clone, Copy, DeviceType)]` to the type; a constant needs an upper-case name"
)]
pub trait Constructor<Form> {
    fn probe(self) -> Probe;
}

#[diagnostic::do_not_recommend]
impl<T: Nominal> Constructor<()> for T {
    fn probe(self) -> Probe {
        Probe::Unit(T::ADT, self.variant())
    }
}

macro_rules! constructors {
    ($(($($field:ident),*))*) => {$(
        #[diagnostic::do_not_recommend]
        impl<F: Fn($($field),*) -> T, T: Nominal, $($field),*> Constructor<(T, $($field),*)> for F {
            fn probe(self) -> Probe {
                Probe::Adt(T::ADT, T::field_types)
            }
        }
    )*};
}

constructors!((A)(A, B)(A, B, C));

pub trait Tuple {
    fn types() -> Vec<RustType>;
}

macro_rules! tuples {
    ($(($($index:tt $element:ident),*))*) => {$(
        impl<$($element),*> Tuple for ($($element,)*) {
            fn types() -> Vec<RustType> {
                vec![$(RustType::of::<$element>()),*]
            }
        }
    )*};
}

crate::for_tuples!(tuples);

pub mod read {
    use super::*;

    #[inline]
    pub fn number<T: Primitive>(table: &mut Table, id: u32, _: Slot<T>) {
        table.put_scalar(id, T::SCALAR);
    }

    #[inline]
    pub fn type_of<T: ?Sized>(table: &mut Table, id: u32, _: Slot<T>) {
        table.put_type(id, RustType::of::<T>());
    }

    #[inline]
    pub fn tuple<T: Tuple>(table: &mut Table, id: u32, _: Slot<T>) {
        table.put(id, Probe::Types(T::types()));
    }

    #[inline]
    pub fn array<T, const N: usize>(table: &mut Table, id: u32, _: Slot<[T; N]>) {
        table.put_array(id, RustType::of::<T>(), N);
    }

    #[inline]
    pub fn adt<T: Nominal>(table: &mut Table, id: u32, _: Slot<T>) {
        table.put_adt(id, T::ADT, T::field_types);
    }

    #[inline]
    pub fn constant<T: ConstantType<Form>, Form, C: Copy + Fn() -> T>(table: &mut Table, id: u32, _: Slot<(T, C)>) {
        T::put::<C>(table, id);
    }

    #[inline]
    pub fn constructor<T: Constructor<Form>, Form, C: Copy + Fn() -> T>(table: &mut Table, id: u32, _: Slot<(T, C)>) {
        table.put(id, conjure::<C>()().probe());
    }
}
