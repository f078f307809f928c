//! Arithmetic and comparisons.

#![allow(clippy::suspicious_arithmetic_impl, reason = "the derivative of a product is a sum")]

use super::Dual;
use crate::library::twin;
use cl_macros::device;
use num_traits::{Float, Num, One, Zero};
use std::array::from_fn;
use std::cmp::Ordering;
use std::iter::{Product, Sum};
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Rem, RemAssign, Sub, SubAssign};

macro_rules! operator {
    ($name:ident $method:ident [$($generics:tt)*] |$a:ident: $left:ty, $b:ident: $right:ty| -> $output:ty $body:block) => {
        #[device(crate = crate)]
        impl<$($generics)* const N: usize> $name<$right> for $left {
            type Output = $output;

            fn $method(self, $b: $right) -> $output {
                let $a = self;
                $body
            }
        }
    };
}

/// Each operator has a rule for two `Dual`s, and a cheaper one for a plain number on the right.
macro_rules! arithmetic {
    ($($name:ident $method:ident $op:tt $assign:ident $assign_method:ident |$a:ident, $b:ident| $dual:block $plain:block)*) => {$(
        operator!($name $method [T: Float,] |$a: Dual<T, N>, $b: Dual<T, N>| -> Dual<T, N> $dual);
        operator!($name $method [T: Float,] |$a: Dual<T, N>, $b: T| -> Dual<T, N> $plain);
        operator!($name $method [T: Float,] |a: &Dual<T, N>, b: Dual<T, N>| -> Dual<T, N> { *a $op b });
        operator!($name $method [T: Float,] |a: Dual<T, N>, b: &Dual<T, N>| -> Dual<T, N> { a $op *b });
        operator!($name $method [T: Float,] |a: &Dual<T, N>, b: &Dual<T, N>| -> Dual<T, N> { *a $op *b });
        operator!($name $method [] |a: f32, b: Dual<f32, N>| -> Dual<f32, N> { Dual::<f32, N>::constant(a) $op b });
        operator!($name $method [] |a: f64, b: Dual<f64, N>| -> Dual<f64, N> { Dual::<f64, N>::constant(a) $op b });

        #[device(crate = crate)]
        impl<T, R, const N: usize> $assign<R> for Dual<T, N>
        where
            Self: Copy + $name<R, Output = Self>,
        {
            fn $assign_method(&mut self, other: R) {
                *self = *self $op other;
            }
        }
    )*};
}

arithmetic! {
    Add add + AddAssign add_assign |a, b|
        { Dual { value: a.value + b.value, gradient: from_fn(|at| a.gradient[at] + b.gradient[at]) } }
        { Dual { value: a.value + b, gradient: a.gradient } }
    Sub sub - SubAssign sub_assign |a, b|
        { Dual { value: a.value - b.value, gradient: from_fn(|at| a.gradient[at] - b.gradient[at]) } }
        { Dual { value: a.value - b, gradient: a.gradient } }
    Mul mul * MulAssign mul_assign |a, b|
        {
            let gradient = from_fn(|at| a.gradient[at] * b.value + a.value * b.gradient[at]);
            Dual { value: a.value * b.value, gradient }
        }
        { Dual { value: a.value * b, gradient: from_fn(|at| a.gradient[at] * b) } }
    Div div / DivAssign div_assign |a, b|
        {
            let (value, reciprocal) = (a.value / b.value, b.value.recip());
            Dual { value, gradient: from_fn(|at| (a.gradient[at] - value * b.gradient[at]) * reciprocal) }
        }
        { a.chain(a.value / b, b.recip()) }
    Rem rem % RemAssign rem_assign |a, b|
        {
            let value = a.value % b.value;
            let whole_times = ((a.value - value) / b.value).round();
            a.chain_with(b, value, [T::one(), -whole_times])
        }
        { Dual { value: a.value % b, gradient: a.gradient } }
}

#[device(crate = crate)]
impl<T: Float, const N: usize> Neg for Dual<T, N> {
    type Output = Self;

    fn neg(self) -> Self {
        Self { value: -self.value, gradient: from_fn(|at| -self.gradient[at]) }
    }
}

#[device(crate = crate)]
impl<T: Float, const N: usize> PartialEq for Dual<T, N> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

#[device(crate = crate)]
impl<T: Float, const N: usize> PartialOrd for Dual<T, N> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.value.partial_cmp(&other.value)
    }

    fn lt(&self, other: &Self) -> bool {
        self.value < other.value
    }

    fn le(&self, other: &Self) -> bool {
        self.value <= other.value
    }

    fn gt(&self, other: &Self) -> bool {
        self.value > other.value
    }

    fn ge(&self, other: &Self) -> bool {
        self.value >= other.value
    }
}

#[device(crate = crate)]
impl<T: Float, const N: usize> Zero for Dual<T, N> {
    fn zero() -> Self {
        Self::constant(T::zero())
    }

    fn is_zero(&self) -> bool {
        self.gradient.iter().fold(self.value.is_zero(), |so_far, derivative| so_far & derivative.is_zero())
    }
}

#[device(crate = crate)]
impl<T: Float, const N: usize> One for Dual<T, N> {
    fn one() -> Self {
        Self::constant(T::one())
    }
}

impl<T: Float, const N: usize> Num for Dual<T, N> {
    type FromStrRadixErr = T::FromStrRadixErr;

    fn from_str_radix(text: &str, radix: u32) -> Result<Self, T::FromStrRadixErr> {
        T::from_str_radix(text, radix).map(Self::constant)
    }
}

impl<T: twin::Float, const N: usize> twin::Num for Dual<T, N> {}

macro_rules! folds {
    ($([$($lifetime:lifetime)?] $item:ty;)*) => {$(
        #[device(crate = crate)]
        impl<$($lifetime,)? T: Float, const N: usize> Sum<$item> for Dual<T, N> {
            fn sum<I: Iterator<Item = $item>>(items: I) -> Self {
                // As for plain floats, since only -0.0 leaves every addend as it is.
                items.fold(Self::constant(T::neg_zero()), |sum, item| sum + item)
            }
        }

        #[device(crate = crate)]
        impl<$($lifetime,)? T: Float, const N: usize> Product<$item> for Dual<T, N> {
            fn product<I: Iterator<Item = $item>>(items: I) -> Self {
                items.fold(Self::constant(T::one()), |product, item| product * item)
            }
        }
    )*};
}

folds!([] Dual<T, N>; ['a] &'a Dual<T, N>;);
