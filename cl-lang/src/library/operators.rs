//! The twins of `std::ops`. On primitives each is an intrinsic, which is what the traits' own bodies say.

use super::intrinsics::intrinsic;
use crate::probe::{Mutable, Shared, Sig, Thunk};
use cl_codegen::definition::Intrinsic;
use cl_codegen::syntax::{BinaryOp, UnaryOp};
use std::ops;

/// A primitive, or a reference to one.
pub trait Operand {}

macro_rules! operands {
    ($($ty:ty),*) => {$(
        impl Operand for $ty {}
        impl Operand for &$ty {}
    )*};
}

operands!(i8, i16, i32, i64, isize, u8, u16, u32, u64, usize, f32, f64, bool);

macro_rules! twins {
    (
        $(unary $unary:ident $unary_shadow:ident $unary_message:literal;)*
        $(binary $name:ident $shadow:ident $message:literal, $assign:ident $assign_shadow:ident $assign_message:literal;)*
    ) => {
        pub mod traits {
            use super::*;

            $(
                #[diagnostic::on_unimplemented(message = $unary_message, note = "if the impl is yours, mark it `#[device]`; the types of half, glam and nalgebra each need a feature of `cl-runtime`")]
                pub trait $unary: ops::$unary + Sized {
                    #[doc(hidden)]
                    fn $unary_shadow(self) -> Sig<Self::Output, impl Thunk, Shared> {
                        intrinsic!(Intrinsic::UnaryOperator(UnaryOp::$unary))
                    }
                }

                #[diagnostic::do_not_recommend]
                impl<T: Operand + ops::$unary> $unary for T {}
            )*

            $(
                #[diagnostic::on_unimplemented(message = $message, note = "if the impl is yours, mark it `#[device]`; the types of half, glam and nalgebra each need a feature of `cl-runtime`")]
                pub trait $name<R = Self>: ops::$name<R> + Sized {
                    #[doc(hidden)]
                    fn $shadow(self, _: R) -> Sig<Self::Output, impl Thunk, Shared> {
                        intrinsic!(Intrinsic::BinaryOperator(BinaryOp::$name))
                    }
                }

                #[diagnostic::do_not_recommend]
                impl<L: Operand + ops::$name<R>, R: Operand> $name<R> for L {}

                #[diagnostic::on_unimplemented(message = $assign_message, note = "if the impl is yours, mark it `#[device]`; the types of half, glam and nalgebra each need a feature of `cl-runtime`")]
                pub trait $assign<R = Self>: ops::$assign<R> {
                    #[doc(hidden)]
                    fn $assign_shadow(&mut self, _: R) -> Sig<(), impl Thunk, Mutable> {
                        intrinsic!(Intrinsic::AssignOperator(BinaryOp::$name))
                    }
                }

                #[diagnostic::do_not_recommend]
                impl<L: Operand + ops::$assign<R>, R: Operand> $assign<R> for L {}
            )*

            pub trait Index<I>: ops::Index<I> {
                #[doc(hidden)]
                fn index_on_the_device(&self, _: I) -> Sig<&Self::Output, impl Thunk, Shared> {
                    intrinsic!(Intrinsic::Index)
                }
            }

            pub trait IndexMut<I>: ops::IndexMut<I> + Index<I> {
                #[doc(hidden)]
                fn index_mut_on_the_device(&mut self, _: I) -> Sig<&mut Self::Output, impl Thunk, Mutable> {
                    intrinsic!(Intrinsic::Index)
                }
            }
        }

        pub mod in_scope {
            pub use super::traits::{$($unary as _,)* $($name as _, $assign as _,)*};
        }
    };
}

twins! {
    unary Neg neg_on_the_device "`-{Self}` is not available in device code";
    unary Not not_on_the_device "`!{Self}` is not available in device code";
    binary Add add_on_the_device "`{Self} + {R}` is not available in device code",
        AddAssign add_assign_on_the_device "`{Self} += {R}` is not available in device code";
    binary Sub sub_on_the_device "`{Self} - {R}` is not available in device code",
        SubAssign sub_assign_on_the_device "`{Self} -= {R}` is not available in device code";
    binary Mul mul_on_the_device "`{Self} * {R}` is not available in device code",
        MulAssign mul_assign_on_the_device "`{Self} *= {R}` is not available in device code";
    binary Div div_on_the_device "`{Self} / {R}` is not available in device code",
        DivAssign div_assign_on_the_device "`{Self} /= {R}` is not available in device code";
    binary Rem rem_on_the_device "`{Self} % {R}` is not available in device code",
        RemAssign rem_assign_on_the_device "`{Self} %= {R}` is not available in device code";
    binary BitAnd bitand_on_the_device "`{Self} & {R}` is not available in device code",
        BitAndAssign bitand_assign_on_the_device "`{Self} &= {R}` is not available in device code";
    binary BitOr bitor_on_the_device "`{Self} | {R}` is not available in device code",
        BitOrAssign bitor_assign_on_the_device "`{Self} |= {R}` is not available in device code";
    binary BitXor bitxor_on_the_device "`{Self} ^ {R}` is not available in device code",
        BitXorAssign bitxor_assign_on_the_device "`{Self} ^= {R}` is not available in device code";
    binary Shl shl_on_the_device "`{Self} << {R}` is not available in device code",
        ShlAssign shl_assign_on_the_device "`{Self} <<= {R}` is not available in device code";
    binary Shr shr_on_the_device "`{Self} >> {R}` is not available in device code",
        ShrAssign shr_assign_on_the_device "`{Self} >>= {R}` is not available in device code";
}
