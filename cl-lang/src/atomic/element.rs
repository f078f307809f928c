//! The elements of shared memory: a `DeviceType` or an atomic.

use super::{Atomic, AtomicNumber};
use crate::DeviceType;
use cl_codegen::{Adt, AdtKind, Field, Type, Variant};

/// What memory that work-items share can hold.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be stored on the device",
    note = "for a struct or enum of your own, add `#[derive(Clone, Copy, DeviceType)]`"
)]
pub trait Element: sealed::Element {
    /// A type with the same layout on the host.
    type Stored: DeviceType;

    /// The layout on the device.
    fn element_type() -> Type;
}

mod sealed {
    pub trait Element {}

    impl<T: crate::DeviceType> Element for T {}
    impl<T> Element for super::Atomic<T> {}
}

#[diagnostic::do_not_recommend]
impl<T: DeviceType> Element for T {
    type Stored = T;

    fn element_type() -> Type {
        T::device_type()
    }
}

impl<T: AtomicNumber> Element for Atomic<T> {
    type Stored = T;

    fn element_type() -> Type {
        const VARIANT: Variant = Variant { name: "Atomic", fields: &["bits"], discriminant: 0 };
        const ADT: &Adt = &Adt { name: "Atomic", kind: AdtKind::Atomic, variants: &[VARIANT] };
        Type::record(ADT, vec![Field { ty: T::AtomicWord::device_type(), offset: 0 }], size_of::<T>(), true)
    }
}
