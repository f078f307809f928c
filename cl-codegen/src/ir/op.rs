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
    /// Whether some work-item has recorded a fault. It ignores its operand, the result of an atomic load, which keeps it
    /// inside the loop that waits for that word.
    LaunchHasFaulted,
}

impl Unary {
    pub(crate) fn result(self, operand: Scalar) -> Scalar {
        match self {
            Self::Neg | Self::Not => operand,
            Self::Cast(to) | Self::Reinterpret(to) => to,
            Self::FromHalf => Scalar::F32,
            Self::ToHalf => Scalar::U16,
            Self::CountOnes | Self::LeadingZeros => Scalar::U32,
            Self::LaunchHasFaulted => Scalar::Bool,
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
    /// An integer division must neither be by zero nor overflow.
    Div,
    Rem,
    And,
    Or,
    Xor,
    /// The count is a `u32`. From the width on, the result is unspecified.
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

/// The wrapping form, the exact form and the overflow test of each operation that can overflow.
const OVERFLOWING: [[Binary; 3]; 3] = [
    [Binary::Add, Binary::AddExact, Binary::AddOverflows],
    [Binary::Sub, Binary::SubExact, Binary::SubOverflows],
    [Binary::Mul, Binary::MulExact, Binary::MulOverflows],
];

impl Binary {
    pub(crate) fn result(self, operand: Scalar) -> Scalar {
        let is_test = matches!(self, Self::Eq | Self::Lt | Self::Le) || self.is_overflow_test();
        if is_test { Scalar::Bool } else { operand }
    }

    fn forms(self) -> Option<[Self; 3]> {
        OVERFLOWING.into_iter().find(|forms| forms.contains(&self))
    }

    /// For an exact operation or an overflow test, the operation that wraps. Any other stays as it is.
    pub(crate) fn wrapping(self) -> Self {
        self.forms().map_or(self, |[wrapping, _, _]| wrapping)
    }

    /// For an operation that wraps, the exact one. Any other stays as it is.
    pub(crate) fn exact(self) -> Self {
        self.forms().filter(|_| self.wraps()).map_or(self, |[_, exact, _]| exact)
    }

    /// For an operation that wraps, the test for whether it does.
    pub(crate) fn overflow_test(self) -> Option<Self> {
        self.forms().filter(|_| self.wraps()).map(|[_, _, test]| test)
    }

    pub(crate) fn wraps(self) -> bool {
        matches!(self, Self::Add | Self::Sub | Self::Mul)
    }

    pub(crate) fn is_exact(self) -> bool {
        matches!(self, Self::AddExact | Self::SubExact | Self::MulExact)
    }

    pub(crate) fn is_overflow_test(self) -> bool {
        matches!(self, Self::AddOverflows | Self::SubOverflows | Self::MulOverflows)
    }
}

macro_rules! math {
    ($($variant:ident $name:literal),* $(,)?) => {
        /// A floating-point function with Rust's meaning. OpenCL C has each but `Minimum` and `Maximum`, which keep a NaN
        /// and put −0 below +0. Only the pass `float_bounds` makes those. The exponent of `Ldexp` is a small whole
        /// number in a float, and the `Native` functions take only `f32`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Math { $($variant),* }

        impl Math {
            #[cfg(test)]
            pub(crate) const ALL: &[Self] = &[$(Self::$variant),*];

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
    Minimum "minimum", Maximum "maximum",
    Erf "erf", Erfc "erfc", Gamma "tgamma", LnGamma "lgamma", Rsqrt "rsqrt", Exp10 "exp10", SinPi "sinpi", CosPi "cospi",
    Logb "logb", Ldexp "ldexp", NextAfter "nextafter", Remainder "remainder",
    NativeSin "native_sin", NativeCos "native_cos", NativeExp "native_exp", NativeExp2 "native_exp2",
    NativeLn "native_log", NativeLog2 "native_log2", NativeSqrt "native_sqrt", NativeRsqrt "native_rsqrt",
    NativeRecip "native_recip",
}

impl Math {
    /// Whether devices have an instruction for it. The others are calls of long routines.
    pub(crate) fn is_instruction(self) -> bool {
        matches!(self, Self::Abs | Self::Sqrt | Self::MulAdd | Self::Minimum | Self::Maximum)
    }

    /// Whether a CPU computes a vector of it in a few instructions.
    pub(crate) fn is_vector_instruction(self) -> bool {
        use Math::*;
        self.is_instruction() || matches!(self, Floor | Ceil | RoundTiesEven | Trunc | Min | Max | Copysign)
    }

    pub(crate) fn arity(self) -> usize {
        use Math::*;
        let binary = [Atan2, Pow, Hypot, Min, Max, Minimum, Maximum, Copysign, Ldexp, NextAfter, Remainder];
        if self == MulAdd { 3 } else { 1 + usize::from(binary.contains(&self)) }
    }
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
            Self::GlobalSize | Self::LocalSize | Self::GroupCount => None,
        }
    }
}

/// An ordering of one item's accesses to memory, as the whole device sees them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fence {
    AcqRel,
    SeqCst,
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

impl AtomicOp {
    /// Whether it needs `cl_khr_int64_extended_atomics` on 64 bits, and not only the base extension.
    pub fn is_extended(self) -> bool {
        matches!(self, Self::And | Self::Or | Self::Xor | Self::Min | Self::Max)
    }

    /// The operation that combines the old value with the operand, if there is one.
    pub(crate) fn binary(self) -> Option<Binary> {
        match self {
            Self::Load | Self::Swap | Self::CompareExchange | Self::AddFloat => None,
            Self::Add => Some(Binary::Add),
            Self::Sub => Some(Binary::Sub),
            Self::And => Some(Binary::And),
            Self::Or => Some(Binary::Or),
            Self::Xor => Some(Binary::Xor),
            Self::Min => Some(Binary::Min),
            Self::Max => Some(Binary::Max),
        }
    }

    pub(crate) fn arity(self) -> usize {
        usize::from(self != Self::Load) + usize::from(self == Self::CompareExchange)
    }
}
