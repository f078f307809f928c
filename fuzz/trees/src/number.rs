//! The primitive types of generated kernels.

use cl_codegen::Scalar;
use std::fmt;

/// Unlike a [`Scalar`], it tells `usize` from `u64`, as Rust does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    Bool,
    U8,
    I8,
    U16,
    I16,
    U32,
    I32,
    U64,
    I64,
    Usize,
    F32,
    F64,
}

/// Evaluates an expression with `$T` as the Rust type of a [`Number`], which must be of the kind named first.
macro_rules! with_type {
    (any $($rest:tt)*) => {
        $crate::number::with_type!([Bool bool, F32 f32, F64 f64, U8 u8, I8 i8, U16 u16, I16 i16, U32 u32, I32 i32,
            U64 u64, I64 i64, Usize usize] $($rest)*)
    };
    (integer $($rest:tt)*) => {
        $crate::number::with_type!([U8 u8, I8 i8, U16 u16, I16 i16, U32 u32, I32 i32, U64 u64, I64 i64, Usize usize]
            $($rest)*)
    };
    (float $($rest:tt)*) => { $crate::number::with_type!([F32 f32, F64 f64] $($rest)*) };
    (word $($rest:tt)*) => { $crate::number::with_type!([U32 u32, I32 i32, U64 u64, F32 f32] $($rest)*) };
    (integer_word $($rest:tt)*) => { $crate::number::with_type!([U32 u32, I32 i32, U64 u64] $($rest)*) };
    ([$($variant:ident $ty:ty),*] $T:ident = $number:expr => $body:expr) => {
        match $number {
            $($crate::number::Number::$variant => {
                type $T = $ty;
                $body
            })*
            #[allow(unreachable_patterns)]
            other => unreachable!("the library has no such item for `{other}`"),
        }
    };
}

pub(crate) use with_type;

impl Number {
    pub const INTEGERS: [Self; 9] =
        [Self::U8, Self::I8, Self::U16, Self::I16, Self::U32, Self::I32, Self::U64, Self::I64, Self::Usize];

    /// The types that views, atomics, reducers, local memory and group operations come in. Each costs build time.
    pub const WORDS: [Self; 4] = [Self::U32, Self::I32, Self::U64, Self::F32];
    pub const INTEGER_WORDS: [Self; 3] = [Self::U32, Self::I32, Self::U64];

    pub fn scalar(self) -> Scalar {
        with_type!(any T = self => <T as cl_runtime::__private::Primitive>::SCALAR)
    }

    pub fn size(self) -> usize {
        self.scalar().size()
    }

    pub fn bits(self) -> i128 {
        8 * self.size() as i128
    }

    pub fn is_float(self) -> bool {
        self.scalar().is_float()
    }

    pub fn is_signed(self) -> bool {
        self.scalar().is_signed()
    }

    /// For a float, the negative of [`greatest`](Self::greatest).
    pub fn least(self) -> i128 {
        match self {
            _ if self.is_float() => -self.greatest(),
            _ if self.is_signed() => -self.greatest() - 1,
            _ => 0,
        }
    }

    /// For a float, a whole number that is beyond every integer type.
    pub fn greatest(self) -> i128 {
        match self {
            Self::Bool => 1,
            _ if self.is_float() => 1 << 70,
            _ if self.is_signed() => (1 << (self.bits() - 1)) - 1,
            _ => (1 << self.bits()) - 1,
        }
    }

    /// The nearest value that the type holds.
    pub fn clamp(self, value: i128) -> i128 {
        value.clamp(self.least(), self.greatest())
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(with_type!(any T = *self => std::any::type_name::<T>()))
    }
}
