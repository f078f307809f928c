//! Operators. glam has thousands of impls, so each of ours only names one of these generic functions.

use super::lanes::{Lanes, Operand};
use super::vector_methods::FloatVector;
use cl_macros::library;
use std::ops::{Neg, Not};

macro_rules! forms {
    ($($module:ident $name:ident $op:tt,)*) => {$(
        pub mod $module {
            use super::*;
            use std::ops::$name;

            #[library]
            pub fn each<V: Lanes<T>, T: $name<Output = T>>(left: V, right: V) -> V {
                left.zip_lanes(right, |_, a, b| a $op b)
            }

            #[library]
            pub fn by_number<V: Lanes<T>, T: $name<S, Output = T>, S: Copy>(left: V, right: S) -> V {
                left.zip_lanes(left, |_, a, _| a $op right)
            }

            #[library]
            pub fn of_number<V: Lanes<T>, T, S: Copy + $name<T, Output = T>>(left: S, right: V) -> V {
                right.zip_lanes(right, |_, b, _| left $op b)
            }

            #[library]
            pub fn borrowed<L: $name<R>, R, A: Operand<L>, B: Operand<R>>(left: A, right: B) -> L::Output {
                left.into_operand() $op right.into_operand()
            }

            #[library]
            pub fn assign<L: Copy + $name<R, Output = L>, R, B: Operand<R>>(left: &mut L, right: B) {
                *left = *left $op right.into_operand();
            }
        }
    )*};
}

forms!(add Add +, sub Sub -, mul Mul *, div Div /, rem Rem %,);
forms!(and BitAnd &, or BitOr |, xor BitXor ^, shl Shl <<, shr Shr >>,);

/// `%` where glam has SIMD instructions, which round the quotient down and not towards zero.
pub mod floored {
    use super::*;

    #[library]
    pub fn each<V: FloatVector<f32>>(left: V, right: V) -> V {
        if V::FLOORS_QUOTIENTS { left - (left / right).floor() * right } else { left.zip_lanes(right, |_, a, b| a % b) }
    }

    #[library]
    pub fn by_number<V: FloatVector<f32>>(left: V, right: f32) -> V {
        each(left, left.map(|_| right))
    }

    #[library]
    pub fn of_number<V: FloatVector<f32>>(left: f32, right: V) -> V {
        each(right.map(|_| left), right)
    }
}

#[library]
pub fn neg<V: Lanes<T>, T: Neg<Output = T>, A: Operand<V>>(value: A) -> V {
    let value = value.into_operand();
    value.zip_lanes(value, |_, a, _| -a)
}

#[library]
pub fn not<V: Lanes<T>, T: Not<Output = T>, A: Operand<V>>(value: A) -> V {
    let value = value.into_operand();
    value.zip_lanes(value, |_, a, _| !a)
}

macro_rules! unary {
    (-$name:ident) => { unary!(Neg neg_on_the_device neg $name: $name, &$name); };
    (!$name:ident) => { unary!(Not not_on_the_device not $name: $name, &$name); };
    ($twin:ident $method:ident $function:ident $name:ident: $($operand:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl twin::$twin for $operand {
            fn $method(self) -> Sig<$name, impl Thunk, Shared> {
                ops::$function::__device::<$name, _, Self>(self)
            }
        }
    )*};
}

/// Implements an operator, on values and on references.
///
/// - `binary!(* [Left, Right] -> Output = function)` does so for two types.
/// - `binary!(* [Left, Right] = function)` gives a `Left`, and implements `*=` too.
/// - `binary!(* Vector, number = module)` does so for all three pairs of those types.
macro_rules! binary {
    (@values $twin:ident $method:ident $left:ty, $right:ty, $output:ty = $function:expr) => {
        #[diagnostic::do_not_recommend]
        impl twin::$twin<$right> for $left {
            fn $method(self, right: $right) -> Sig<$output, impl Thunk, Shared> {
                $function(self, right)
            }
        }
    };
    (@assign $module:ident $twin:ident $method:ident $left:ident $right:ident: $($operand:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl twin::$twin<$operand> for $left {
            fn $method(&mut self, right: $operand) -> Sig<(), impl Thunk, Mutable> {
                ops::$module::assign::__device::<$left, $right, _>(self, right).in_mode()
            }
        }
    )*};
    (@ $module:ident $twin:ident $method:ident $assign:ident $assign_method:ident
        [$left:ident, $right:ident] -> $output:ident = $($function:ident)::+) => {
        binary!(@values $twin $method $left, $right, $output = $($function)::+::__device);
        binary!(@values $twin $method &$left, $right, $output = ops::$module::borrowed::__device::<$left, $right, _, _>);
        binary!(@values $twin $method $left, &$right, $output = ops::$module::borrowed::__device::<$left, $right, _, _>);
        binary!(@values $twin $method &$left, &$right, $output = ops::$module::borrowed::__device::<$left, $right, _, _>);
    };
    (@ $module:ident $twin:ident $method:ident $assign:ident $assign_method:ident
        [$left:ident, $right:ident] = $($function:ident)::+) => {
        binary!(@ $module $twin $method $assign $assign_method [$left, $right] -> $left = $($function)::+);
        binary!(@assign $module $assign $assign_method $left $right: $right, &$right);
    };
    ($op:tt $name:ident, $number:ident = $module:ident) => {
        binary!($op [$name, $name] = ops::$module::each);
        binary!($op [$name, $number] = ops::$module::by_number);
        binary!($op [$number, $name] -> $name = ops::$module::of_number);
    };
    (+ $($rest:tt)*) => { binary!(@ add Add add_on_the_device AddAssign add_assign_on_the_device $($rest)*); };
    (- $($rest:tt)*) => { binary!(@ sub Sub sub_on_the_device SubAssign sub_assign_on_the_device $($rest)*); };
    (* $($rest:tt)*) => { binary!(@ mul Mul mul_on_the_device MulAssign mul_assign_on_the_device $($rest)*); };
    (/ $($rest:tt)*) => { binary!(@ div Div div_on_the_device DivAssign div_assign_on_the_device $($rest)*); };
    (% $($rest:tt)*) => { binary!(@ rem Rem rem_on_the_device RemAssign rem_assign_on_the_device $($rest)*); };
    (& $($rest:tt)*) => { binary!(@ and BitAnd bitand_on_the_device BitAndAssign bitand_assign_on_the_device $($rest)*); };
    (| $($rest:tt)*) => { binary!(@ or BitOr bitor_on_the_device BitOrAssign bitor_assign_on_the_device $($rest)*); };
    (^ $($rest:tt)*) => { binary!(@ xor BitXor bitxor_on_the_device BitXorAssign bitxor_assign_on_the_device $($rest)*); };
    (<< $($rest:tt)*) => { binary!(@ shl Shl shl_on_the_device ShlAssign shl_assign_on_the_device $($rest)*); };
    (>> $($rest:tt)*) => { binary!(@ shr Shr shr_on_the_device ShrAssign shr_assign_on_the_device $($rest)*); };
}

pub(super) use {binary, unary};
