//! Rust's operators on arrays and expressions. They take any elements that have the operator in device code.

use crate::array::{ArrayBase, ArrayView};
use crate::expression::{Expr, Operand};
use crate::node::{Function, Node, Scalar, Zip};
use crate::storage::Storage;
use cl_runtime::KernelClosure;
use cl_runtime::prelude::*;
use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Rem, Shl, Shr, Sub};

/// Only device code can ask that an operator is there for devices.
#[device]
#[diagnostic::on_unimplemented(
    message = "this operator does not take elements of `{A}` and `{B}`",
    note = "convert one side with `cast`, or combine the two with `zip`"
)]
pub trait Operation<A, B>: Copy {
    type Output: DeviceType;

    fn apply(a: A, b: B) -> Self::Output;
}

#[derive(Clone, Copy)]
pub struct Operator<O>(O);

impl<A: DeviceType, B: DeviceType, O: Operation<A, B>> Function<A, B> for Operator<O> {
    type Output = O::Output;

    fn closure(self) -> impl KernelClosure<Native: Fn(A, B) -> O::Output> {
        closure!(|a: A, b: B| O::apply(a, b))
    }
}

type Applied<O, A, B> = Expr<Zip<A, B, Operator<O>>>;

/// `<T as Awaited<N>>::Then` is `N`, once rustc knows `T`. A mistake leaves the type of an operator's elements unknown,
/// and so that of its node, of which rustc then makes no further complaints.
pub trait Awaited<N> {
    type Then;
}

impl<T, N> Awaited<N> for T {
    type Then = N;
}

/// Passes each kind of expression, with its generics and its elements, to another macro.
macro_rules! for_expressions {
    ($then:ident!($($arguments:tt)*)) => {
        $then!($($arguments)* ['a, S: Storage] &'a ArrayBase<S>, S::Elem);
        $then!($($arguments)* ['a, T: DeviceType] ArrayView<'a, T>, T);
        $then!($($arguments)* [N: Node] Expr<N>, N::Elem);
        $then!($($arguments)* ['a, N: Node] &'a Expr<N>, N::Elem);
    };
}

macro_rules! on_the_left {
    ($name:ident $method:ident $operation:ident [$($generics:tt)*] $expression:ty, $element:ty) => {
        impl<$($generics)*, R: Operand> $name<R> for $expression
        where
            $operation: Operation<$element, R::Elem>,
        {
            type Output = Expr<
                <<$operation as Operation<$element, R::Elem>>::Output as Awaited<
                    Zip<<Self as Operand>::Node, R::Node, Operator<$operation>>,
                >>::Then,
            >;

            fn $method(self, other: R) -> Self::Output {
                Expr(Zip(self.into_node(), other.into_node(), Operator($operation)))
            }
        }
    };
}

/// Elements that a scalar on their left goes with. To ask for the operator itself would send rustc in circles on every
/// `1 + x` of a user's.
#[diagnostic::on_unimplemented(message = "a scalar of `{S}` does not go with elements of `{Self}`")]
pub trait ElementsBeside<S> {}

impl<T> ElementsBeside<T> for T {}
impl<T> ElementsBeside<T> for Complex<T> {}
impl<T> ElementsBeside<Complex<T>> for T {}

macro_rules! on_the_right {
    ($name:ident $method:ident $operation:ident $scalar:ty, [$($generics:tt)*] $expression:ty, $element:ty) => {
        #[doc(hidden)]
        impl<$($generics)*> $name<$expression> for $scalar
        where
            $element: ElementsBeside<$scalar>,
        {
            type Output = Applied<$operation, Scalar<$scalar>, <$expression as Operand>::Node>;

            fn $method(self, other: $expression) -> Self::Output {
                Expr(Zip(Scalar(self), other.into_node(), Operator($operation)))
            }
        }
    };
}

macro_rules! binary {
    ($scalars:tt $($name:ident $method:ident $operation:ident $op:tt),*) => {$(
        #[derive(Clone, Copy)]
        pub struct $operation;

        #[device]
        #[diagnostic::do_not_recommend]
        impl<A: $name<B, Output: DeviceType>, B> Operation<A, B> for $operation {
            type Output = A::Output;

            fn apply(a: A, b: B) -> A::Output {
                a $op b
            }
        }

        for_expressions!(on_the_left!($name $method $operation));
        binary!(@scalars $name $method $operation $scalars);
    )*};
    (@scalars $name:ident $method:ident $operation:ident [$($scalar:ty),*]) => {$(
        for_expressions!(on_the_right!($name $method $operation $scalar,));
    )*};
}

binary! {
    [i8, i16, i32, i64, isize, u8, u16, u32, u64, usize, f32, f64, Complex<f32>, Complex<f64>]
    Add add Plus +, Sub sub Minus -, Mul mul Times *, Div div Over /, Rem rem Modulo %
}
binary! {
    [i8, i16, i32, i64, isize, u8, u16, u32, u64, usize, bool]
    BitAnd bitand And &, BitOr bitor Or |, BitXor bitxor Xor ^
}
binary! {
    [i8, i16, i32, i64, isize, u8, u16, u32, u64, usize]
    Shl shl ShiftLeft <<, Shr shr ShiftRight >>
}

macro_rules! in_front {
    ($name:ident $method:ident $operation:ident [$($generics:tt)*] $expression:ty, $element:ty) => {
        impl<$($generics)*> $name for $expression
        where
            $operation: Operation<$element, ()>,
        {
            type Output = Applied<$operation, <Self as Operand>::Node, Scalar<()>>;

            fn $method(self) -> Self::Output {
                Expr(Zip(self.into_node(), Scalar(()), Operator($operation)))
            }
        }
    };
}

/// These have `()` for their second operand.
macro_rules! unary {
    ($($name:ident $method:ident $operation:ident $op:tt),*) => {$(
        #[derive(Clone, Copy)]
        pub struct $operation;

        #[device]
        #[diagnostic::do_not_recommend]
        impl<A: $name<Output = C>, C: DeviceType> Operation<A, ()> for $operation {
            type Output = C;

            fn apply(a: A, _nothing: ()) -> C {
                $op a
            }
        }

        for_expressions!(in_front!($name $method $operation));
    )*};
}

unary!(Neg neg Negative -, Not not Opposite !);
