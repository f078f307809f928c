//! Structs and enums, by name.

#![allow(missing_docs)]

use crate::DeviceType;
use cl_codegen::definition::RustType;
use cl_codegen::{Adt, Field, Type};

/// A struct or enum that device code can build. Its generics need no bounds, since values carry their own shapes.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not available in device code",
    label = "not a device type",
    note = "add `#[derive(Clone, Copy, DeviceType)]` to it, or `#[device]` if it never leaves a kernel"
)]
pub trait Nominal {
    const ADT: &'static Adt;

    fn variant(&self) -> usize;

    fn field_types(variant: usize) -> Vec<RustType>;
}

/// It is not generic, so that users' builds need not compile it.
#[inline(never)]
pub(crate) fn of_variant(types: &[&[RustType]], variant: usize) -> Vec<RustType> {
    types.get(variant).map_or(Vec::new(), |fields| fields.to_vec())
}

/// `#[device]` implements this for a generic type, so that an impl of `Drop` is a conflict that names it.
pub trait DeviceTypesCannotImplementDrop {}

#[allow(drop_bounds)]
impl<T: Drop> DeviceTypesCannotImplementDrop for T {}

/// The layout of a struct, from its fields at their host offsets.
pub fn record<T: Nominal + DeviceType>(fields: Vec<Field>) -> Type {
    Type::record(T::ADT, fields, size_of::<T>(), T::PLAIN)
}

/// Implements [`Nominal`] for a type whose declaration we cannot mark.
macro_rules! nominal {
    ([$($generics:tt)*] $name:ident $(<$($argument:ty),*>)?: $kind:ident, |$this:pat_param| $index:expr,
        $($variant:ident = $discriminant:literal { $($field:tt: $ty:ty),* }),*) => {
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> $crate::nominal::Nominal for $name $(<$($argument),*>)? {
            const ADT: &'static cl_codegen::Adt = &cl_codegen::Adt {
                name: stringify!($name),
                kind: cl_codegen::AdtKind::$kind,
                variants: &[$(cl_codegen::Variant {
                    name: stringify!($variant),
                    fields: &[$(stringify!($field)),*],
                    discriminant: $discriminant,
                }),*],
            };

            fn variant(&self) -> usize {
                let $this = self;
                $index
            }

            fn field_types(variant: usize) -> Vec<cl_codegen::definition::RustType> {
                let types: &[&[_]] = &[$(&[$(cl_codegen::definition::RustType::of::<$ty>()),*]),*];
                $crate::nominal::of_variant(types, variant)
            }
        }
    };
    ([$($generics:tt)*] $name:ident $(<$($argument:ty),*>)? { $($field:tt: $ty:ty),* }) => {
        nominal!([$($generics)*] $name $(<$($argument),*>)?: Struct, |_| 0, $name = 0 { $($field: $ty),* });
    };
}

pub(crate) use nominal;
