//! The primitive types.

/// A primitive type. `usize` and `isize` are the integers of the host's pointer width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Scalar {
    Bool,
    Char,
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
    F32,
    F64,
}

impl Scalar {
    /// The host's `usize`.
    pub const USIZE: Self = if usize::BITS == 64 { Self::U64 } else { Self::U32 };
    /// The host's `isize`.
    pub const ISIZE: Self = if usize::BITS == 64 { Self::I64 } else { Self::I32 };

    /// The size in bytes, which is also the alignment.
    pub const fn size(self) -> usize {
        match self {
            Self::Bool | Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::Char | Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }
}
