//! What a slice or a by-value argument holds: a number, or one of a few structs.

use crate::number::Number;
use cl_codegen::Type;
use cl_runtime::DeviceType;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    Number(Number),
    Pair,
    Particle,
    Settings,
    Sample,
    /// The shape of a view of two dimensions.
    Plane,
    /// That of three.
    Volume,
}

/// Evaluates an expression with `$T` as the Rust type of an [`Element`].
macro_rules! with_element {
    ($T:ident = $element:expr => $body:expr) => {
        $crate::element::with_element!([Pair $crate::element::Pair, Particle $crate::element::Particle,
            Settings $crate::element::Settings, Sample $crate::element::Sample,
            Plane [usize; 2], Volume [usize; 3]] $T = $element => $body)
    };
    ([$($variant:ident $ty:ty),*] $T:ident = $element:expr => $body:expr) => {
        match $element {
            $crate::element::Element::Number(number) => $crate::number::with_type!(any $T = number => $body),
            $($crate::element::Element::$variant => {
                type $T = $ty;
                $body
            })*
        }
    };
}

pub(crate) use with_element;

/// Declares the structs, with a list of the fields of each and its text for reports.
macro_rules! records {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $ty:ident = $number:ident),* })*) => {
        $(
            $(#[$doc])*
            #[derive(Clone, Copy, DeviceType)]
            pub struct $name { $($field: $ty),* }
        )*

        impl Element {
            /// Empty unless it is a struct.
            pub fn fields(self) -> &'static [(&'static str, Number)] {
                match self {
                    $(Self::$name => &[$((stringify!($field), Number::$number)),*],)*
                    Self::Number(_) | Self::Plane | Self::Volume => &[],
                }
            }
        }
    };
}

records! {
    /// Two fill a wide access.
    Pair { key: u32 = U32, rank: u32 = U32 }
    /// It is as large as a wide access.
    Particle { cell: u32 = U32, charge: i32 = I32, position: f32 = F32, speed: f32 = F32 }
    /// Its `bool` gives it another layout on the device than on the host. It has no padding there.
    Settings { count: u32 = U32, scale: f32 = F32, reach: u16 = U16, shift: i8 = I8, is_on: bool = Bool }
    /// It is larger than a wide access, and takes three of half that size.
    Sample { time: f32 = F32, low: f32 = F32, high: f32 = F32, mean: f32 = F32, source: u32 = U32, step: i32 = I32 }
}

impl Element {
    pub const RECORDS: [Self; 4] = [Self::Pair, Self::Particle, Self::Settings, Self::Sample];

    pub fn device_type(self) -> Type {
        with_element!(T = self => T::device_type())
    }

    /// Each number in it, with its offset on the device.
    pub fn numbers(self) -> Vec<(usize, Number)> {
        let axes = |rank: usize| (0..rank).map(|axis| (axis * size_of::<usize>(), Number::Usize)).collect();
        match self {
            Self::Number(number) => vec![(0, number)],
            Self::Plane => axes(2),
            Self::Volume => axes(3),
            Self::Pair | Self::Particle | Self::Settings | Self::Sample => {
                let ty = self.device_type();
                ty.fields(0).iter().zip(self.fields()).map(|(field, (_, number))| (field.offset, *number)).collect()
            }
        }
    }

    /// The declaration of a struct.
    pub fn declaration(self) -> String {
        let fields: Vec<_> = self.fields().iter().map(|(name, ty)| format!("{name}: {ty}")).collect();
        format!("#[derive(Clone, Copy, DeviceType)]\nstruct {self} {{ {} }}\n", fields.join(", "))
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Plane => f.write_str("[usize; 2]"),
            Self::Volume => f.write_str("[usize; 3]"),
            Self::Pair | Self::Particle | Self::Settings | Self::Sample => write!(f, "{self:?}"),
        }
    }
}
