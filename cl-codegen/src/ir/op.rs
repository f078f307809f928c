//! The operations of the IR. Each means what Rust's operation of that name means.

#![allow(missing_docs)]

use crate::Scalar;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    /// Wraps on integers.
    Neg,
    Not,
    /// Rust's `as`.
    Cast(Scalar),
    /// Keeps the bits; the sizes are equal.
    Reinterpret(Scalar),
    /// From the bits of an `f16` to an `f32`.
    FromHalf,
    ToHalf,
    CountOnes,
    LeadingZeros,
}

impl Unary {
    pub(crate) fn result(self, operand: Scalar) -> Scalar {
        match self {
            Self::Neg | Self::Not => operand,
            Self::Cast(to) | Self::Reinterpret(to) => to,
            Self::FromHalf => Scalar::F32,
            Self::ToHalf => Scalar::U16,
            Self::CountOnes | Self::LeadingZeros => Scalar::U32,
        }
    }
}

/// Both operands have one type, except in shifts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    /// `Add`, `Sub` and `Mul` wrap on integers.
    Add,
    Sub,
    Mul,
    /// The `Exact` forms are known not to overflow.
    AddExact,
    SubExact,
    MulExact,
    AddOverflows,
    SubOverflows,
    MulOverflows,
    /// The upper half of the full product.
    MulHigh,
    /// An integer division must be valid.
    Div,
    Rem,
    And,
    Or,
    Xor,
    /// The count is a `u32` below the width.
    Shl,
    Shr,
    /// Of integers.
    Min,
    Max,
    Eq,
    Lt,
    /// Of floats; integers use `!(b < a)`.
    Le,
}

impl Binary {
    pub(crate) fn result(self, operand: Scalar) -> Scalar {
        match self {
            Self::Eq | Self::Lt | Self::Le | Self::AddOverflows | Self::SubOverflows | Self::MulOverflows => {
                Scalar::Bool
            }
            _ => operand,
        }
    }

    pub(crate) fn wrapping(self) -> Self {
        match self {
            Self::AddExact | Self::AddOverflows => Self::Add,
            Self::SubExact | Self::SubOverflows => Self::Sub,
            Self::MulExact | Self::MulOverflows => Self::Mul,
            other => other,
        }
    }

    pub(crate) fn exact(self) -> Self {
        match self {
            Self::Add => Self::AddExact,
            Self::Sub => Self::SubExact,
            Self::Mul => Self::MulExact,
            other => other,
        }
    }

    pub(crate) fn overflow_test(self) -> Option<Self> {
        match self {
            Self::Add => Some(Self::AddOverflows),
            Self::Sub => Some(Self::SubOverflows),
            Self::Mul => Some(Self::MulOverflows),
            _ => None,
        }
    }

    pub(crate) fn is_overflow_test(self) -> bool {
        matches!(self, Self::AddOverflows | Self::SubOverflows | Self::MulOverflows)
    }

    pub(crate) fn is_exact(self) -> bool {
        matches!(self, Self::AddExact | Self::SubExact | Self::MulExact)
    }
}

macro_rules! math {
    ($($variant:ident $name:literal),* $(,)?) => {
        /// A floating-point function that OpenCL C has, with Rust's meaning.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Math { $($variant),* }

        impl Math {
            pub(crate) fn c_name(self) -> &'static str {
                match self { $(Self::$variant => $name),* }
            }
        }
    };
}

math! {
    Abs "fabs", Floor "floor", Ceil "ceil", Round "round", RoundTiesEven "rint", Trunc "trunc",
    Sqrt "sqrt", Cbrt "cbrt", Exp "exp", Exp2 "exp2", ExpM1 "expm1", Ln "log", Ln1p "log1p", Log2 "log2", Log10 "log10",
    Sin "sin", Cos "cos", Tan "tan", Asin "asin", Acos "acos", Atan "atan",
    Sinh "sinh", Cosh "cosh", Tanh "tanh", Asinh "asinh", Acosh "acosh", Atanh "atanh",
    Atan2 "atan2", Pow "pow", Hypot "hypot", Min "fmin", Max "fmax", Copysign "copysign", MulAdd "fma",
}

/// A position or size of the launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    GlobalId,
    GlobalSize,
    LocalId,
    LocalSize,
    GroupId,
    GroupCount,
}

impl Axis {
    /// The size that an id stays below.
    pub(crate) fn bound(self) -> Option<Self> {
        match self {
            Self::GlobalId => Some(Self::GlobalSize),
            Self::LocalId => Some(Self::LocalSize),
            Self::GroupId => Some(Self::GroupCount),
            _ => None,
        }
    }
}

/// A relaxed atomic operation on a 32- or 64-bit integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AtomicOp {
    Load,
    Swap,
    /// The operands are the expected value and the new one.
    CompareExchange,
    Add,
    /// Adds the bits as floats. Only for NVIDIA, which flushes a subnormal `f32` to zero.
    AddFloat,
    Sub,
    And,
    Or,
    Xor,
    Min,
    Max,
}
