//! Equality and order.

use super::intrinsics::{self, intrinsic};
use super::twin;
use crate::probe::{Shared, Sig, Thunk};
use cl_codegen::definition::Intrinsic;
use cl_codegen::syntax::BinaryOp;
use cl_macros::library;
use std::cmp::{self, Ordering};
use std::num::FpCategory;
use std::ops::{Range, RangeFrom, RangeTo, RangeToInclusive};

#[library]
#[diagnostic::on_unimplemented(
    message = "`{Self} == {R}` is not available in device code",
    note = "put `#[device]` above the type's derives, or on its `PartialEq` impl"
)]
pub trait PartialEq<R: ?Sized = Self>: self::std_traits::PartialEq<R> {
    fn eq(&self, other: &R) -> bool;

    fn ne(&self, other: &R) -> bool {
        !self.eq(other)
    }
}

#[library]
#[diagnostic::on_unimplemented(
    message = "`{Self} < {R}` is not available in device code",
    note = "put `#[device]` above the type's derives, or on its `PartialOrd` impl"
)]
pub trait PartialOrd<R: ?Sized = Self>: self::std_traits::PartialOrd<R> + twin::PartialEq<R> {
    fn partial_cmp(&self, other: &R) -> Option<Ordering>;

    fn lt(&self, other: &R) -> bool {
        matches!(self.partial_cmp(other), Some(Ordering::Less))
    }

    fn le(&self, other: &R) -> bool {
        matches!(self.partial_cmp(other), Some(Ordering::Less | Ordering::Equal))
    }

    fn gt(&self, other: &R) -> bool {
        matches!(self.partial_cmp(other), Some(Ordering::Greater))
    }

    fn ge(&self, other: &R) -> bool {
        matches!(self.partial_cmp(other), Some(Ordering::Greater | Ordering::Equal))
    }
}

#[library]
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not `Ord` in device code",
    note = "put `#[device]` above the type's derives, or on its `Ord` impl"
)]
pub trait Ord: self::std_traits::Ord + twin::PartialOrd {
    fn cmp(&self, other: &Self) -> Ordering;

    fn max(self, other: Self) -> Self
    where
        Self: Sized,
    {
        if other < self { self } else { other }
    }

    fn min(self, other: Self) -> Self
    where
        Self: Sized,
    {
        if other < self { other } else { self }
    }

    fn clamp(self, min: Self, max: Self) -> Self
    where
        Self: Sized,
    {
        assert!(min <= max, "assertion failed: min <= max");
        self.max(min).min(max)
    }
}

/// Under this path the macro adds no twin, which a twin's own supertrait must not have.
mod std_traits {
    pub use std::cmp::{Ord, PartialEq, PartialOrd};
}

macro_rules! operators {
    ($($shadow:ident $op:ident),*) => {$(
        fn $shadow(&self, _: &Self) -> Sig<bool, impl Thunk, Shared> {
            intrinsic!(Intrinsic::BinaryOperator(BinaryOp::$op))
        }
    )*};
}

macro_rules! primitives {
    ($($ty:ty),*) => {$(
        impl PartialEq for $ty {
            operators!(eq_on_the_device Eq, ne_on_the_device Ne);
        }

        impl PartialOrd for $ty {
            operators!(lt_on_the_device Lt, le_on_the_device Le, gt_on_the_device Gt, ge_on_the_device Ge);

            fn partial_cmp_on_the_device(&self, other: &Self) -> Sig<Option<Ordering>, impl Thunk, Shared> {
                partial_order::__device(self, other)
            }
        }
    )*};
}

#[library]
impl Ord for bool {
    fn cmp(&self, other: &Self) -> Ordering {
        total_order(self, other)
    }
}

#[library]
impl Ord for char {
    fn cmp(&self, other: &Self) -> Ordering {
        total_order(self, other)
    }

    fn clamp(self, min: Self, max: Self) -> Self {
        clamp_primitive(self, min, max)
    }
}

macro_rules! integers {
    ($($ty:ty),*) => {$(
        primitives!($ty);

        #[library]
        impl Ord for $ty {
            fn cmp(&self, other: &Self) -> Ordering {
                total_order(self, other)
            }

            fn max(self, other: Self) -> Self {
                intrinsics::greatest(self, other)
            }

            fn min(self, other: Self) -> Self {
                intrinsics::least(self, other)
            }

            fn clamp(self, min: Self, max: Self) -> Self {
                clamp_primitive(self, min, max)
            }
        }
    )*};
}

primitives!(f32, f64, bool, char);
integers!(i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);

#[library]
fn clamp_primitive<T: cmp::Ord>(value: T, min: T, max: T) -> T {
    assert!(min <= max, "min > max. min = {min:?}, max = {max:?}");
    value.max(min).min(max)
}

#[library]
fn partial_order<T: cmp::PartialOrd>(a: &T, b: &T) -> Option<Ordering> {
    match (*a <= *b, *a >= *b) {
        (true, true) => Some(Ordering::Equal),
        (true, false) => Some(Ordering::Less),
        (false, true) => Some(Ordering::Greater),
        (false, false) => None,
    }
}

#[library]
fn total_order<T: cmp::PartialOrd>(a: &T, b: &T) -> Ordering {
    if *a < *b {
        Ordering::Less
    } else if *a == *b {
        Ordering::Equal
    } else {
        Ordering::Greater
    }
}

/// Orders two values of an enum by their discriminants.
#[library]
pub fn compare_variants<T>(a: &T, b: &T) -> Ordering {
    intrinsics::discriminant(a).cmp(&intrinsics::discriminant(b))
}

macro_rules! references {
    ($(($($left:tt)*) ($($right:tt)*))*) => {$(
        #[library]
        impl<A: cmp::PartialEq<B> + ?Sized, B: ?Sized> PartialEq<$($right)* B> for $($left)* A {
            fn eq(&self, other: &$($right)* B) -> bool { **self == **other }
            fn ne(&self, other: &$($right)* B) -> bool { **self != **other }
        }
    )*};
}

references!((&)(&)(&)(&mut)(&mut)(&)(&mut)(&mut));

macro_rules! ordered_references {
    ($(($($reference:tt)*))*) => {$(
        #[library]
        impl<A: cmp::PartialOrd<B> + ?Sized, B: ?Sized> PartialOrd<$($reference)* B> for $($reference)* A {
            fn partial_cmp(&self, other: &$($reference)* B) -> Option<Ordering> { (**self).partial_cmp(&**other) }
            fn lt(&self, other: &$($reference)* B) -> bool { **self < **other }
            fn le(&self, other: &$($reference)* B) -> bool { **self <= **other }
            fn gt(&self, other: &$($reference)* B) -> bool { **self > **other }
            fn ge(&self, other: &$($reference)* B) -> bool { **self >= **other }
        }

        #[library]
        impl<A: cmp::Ord + ?Sized> Ord for $($reference)* A {
            fn cmp(&self, other: &Self) -> Ordering { (**self).cmp(&**other) }
        }
    )*};
}

ordered_references!((&)(&mut));

macro_rules! tuples {
    ($(($($index:tt $element:ident),*))*) => {$(
        #[library]
        impl<$($element: cmp::PartialEq),*> PartialEq for ($($element,)*) {
            fn eq(&self, other: &Self) -> bool {
                true $(&& self.$index == other.$index)*
            }
        }

        #[library]
        impl<$($element: cmp::PartialOrd),*> PartialOrd for ($($element,)*) {
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                $(match self.$index.partial_cmp(&other.$index) {
                    Some(Ordering::Equal) => {}
                    order => return order,
                })*
                Some(Ordering::Equal)
            }
        }

        #[library]
        impl<$($element: cmp::Ord),*> Ord for ($($element,)*) {
            fn cmp(&self, other: &Self) -> Ordering {
                $(match self.$index.cmp(&other.$index) {
                    Ordering::Equal => {}
                    order => return order,
                })*
                Ordering::Equal
            }
        }
    )*};
}

tuples!(() (0 A) (0 A, 1 B) (0 A, 1 B, 2 C) (0 A, 1 B, 2 C, 3 D) (0 A, 1 B, 2 C, 3 D, 4 E));

#[library]
impl<A: cmp::PartialEq<B>, B> PartialEq<[B]> for [A] {
    fn eq(&self, other: &[B]) -> bool {
        self.len() == other.len()
            && (0..self.len()).all(|i| *intrinsics::element(self, i) == *intrinsics::element(other, i))
    }
}

macro_rules! like_slices {
    ($([$($generics:tt)*] $left:ty, $right:ty;)*) => {$(
        #[library]
        impl<A: cmp::PartialEq<B>, B, $($generics)*> PartialEq<$right> for $left {
            fn eq(&self, other: &$right) -> bool {
                self[..] == other[..]
            }
        }
    )*};
}

like_slices! {
    [const N: usize] [A; N], [B; N];
    [const N: usize] [A; N], [B];
    [const N: usize] [A], [B; N];
    [const N: usize] &[A], [B; N];
    [const N: usize] [A; N], &[B];
}

#[library]
impl<T: cmp::PartialOrd, const N: usize> PartialOrd for [T; N] {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        (0..N)
            .map(|i| self[i].partial_cmp(&other[i]))
            .find(|order| *order != Some(Ordering::Equal))
            .unwrap_or(Some(Ordering::Equal))
    }
}

#[library]
impl<T: cmp::Ord, const N: usize> Ord for [T; N] {
    fn cmp(&self, other: &Self) -> Ordering {
        (0..N).map(|i| self[i].cmp(&other[i])).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }
}

#[library]
impl<T: ?Sized> PartialEq for std::marker::PhantomData<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[library]
impl PartialEq for Ordering {
    fn eq(&self, other: &Self) -> bool {
        *self as i8 == *other as i8
    }
}

#[library]
impl PartialEq for FpCategory {
    fn eq(&self, other: &Self) -> bool {
        *self as u8 == *other as u8
    }
}

#[library(extension = OrderingMethods)]
impl Ordering {
    fn is_eq(self) -> bool {
        matches!(self, Ordering::Equal)
    }

    fn is_ne(self) -> bool {
        !self.is_eq()
    }

    fn is_lt(self) -> bool {
        matches!(self, Ordering::Less)
    }

    fn is_le(self) -> bool {
        !self.is_gt()
    }

    fn is_gt(self) -> bool {
        matches!(self, Ordering::Greater)
    }

    fn is_ge(self) -> bool {
        !self.is_lt()
    }

    fn reverse(self) -> Ordering {
        match self {
            Ordering::Less => Ordering::Greater,
            Ordering::Equal => Ordering::Equal,
            Ordering::Greater => Ordering::Less,
        }
    }

    fn then(self, other: Ordering) -> Ordering {
        if self.is_eq() { other } else { self }
    }

    fn then_with<F: FnOnce() -> Ordering>(self, other: F) -> Ordering {
        if self.is_eq() { other() } else { self }
    }
}

#[library(extension = RangeMethods)]
impl<T: cmp::PartialOrd> Range<T> {
    fn contains(&self, item: &T) -> bool {
        self.start <= *item && *item < self.end
    }

    fn is_empty(&self) -> bool {
        !(self.start < self.end)
    }
}

#[library(extension = RangeFromMethods)]
impl<T: cmp::PartialOrd> RangeFrom<T> {
    fn contains(&self, item: &T) -> bool {
        self.start <= *item
    }
}

#[library(extension = RangeToMethods)]
impl<T: cmp::PartialOrd> RangeTo<T> {
    fn contains(&self, item: &T) -> bool {
        *item < self.end
    }
}

#[library(extension = RangeToInclusiveMethods)]
impl<T: cmp::PartialOrd> RangeToInclusive<T> {
    fn contains(&self, item: &T) -> bool {
        *item <= self.end
    }
}
