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

    pub(crate) const fn bits(self) -> u32 {
        self.size() as u32 * 8
    }

    /// Whether it is `f32` or `f64`.
    pub const fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }

    /// Whether it is a signed integer.
    pub const fn is_signed(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }

    /// The unsigned integer of the same size.
    pub const fn unsigned(self) -> Self {
        match self.size() {
            1 => Self::U8,
            2 => Self::U16,
            4 => Self::U32,
            _ => Self::U64,
        }
    }

    /// The least value of an integer type.
    pub(crate) const fn min_value(self) -> i128 {
        if self.is_signed() { -(1 << (self.bits() - 1)) } else { 0 }
    }

    /// The greatest value of an integer type, or of `bool`.
    pub(crate) const fn max_value(self) -> i128 {
        match self {
            Self::Bool => 1,
            _ if self.is_signed() => (1 << (self.bits() - 1)) - 1,
            _ => (1 << self.bits()) - 1,
        }
    }

    pub(crate) const fn holds(self, value: i128) -> bool {
        self.min_value() <= value && value <= self.max_value()
    }

    pub(crate) const fn rust_name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::Char => "char",
            Self::I8 => "i8",
            Self::I16 => "i16",
            Self::I32 => "i32",
            Self::I64 => "i64",
            Self::U8 => "u8",
            Self::U16 => "u16",
            Self::U32 => "u32",
            Self::U64 => "u64",
            Self::F32 => "f32",
            Self::F64 => "f64",
        }
    }
}
