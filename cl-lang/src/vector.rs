//! Short vectors.

use crate::DeviceNum;
use cl_macros::device;
use std::array::from_fn;
use std::ops::{Add, AddAssign, Div, DivAssign, Index, IndexMut, Mul, MulAssign, Neg, Sub, SubAssign};

/// `N` numbers whose operators work on each element, or on each with one number.
///
/// In a buffer, a vector whose size is a multiple of 8 or 16 bytes is known to be that well aligned, which lets the
/// device load and store it in one instruction. The same holds for any array or struct.
#[device(crate = crate)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, cl_macros::DeviceType)]
#[device_type(crate = crate)]
#[repr(transparent)]
pub struct Vector<T, const N: usize>(pub [T; N]);

#[device(crate = crate)]
impl<T: DeviceNum, const N: usize> Vector<T, N> {
    /// The vector with `value` in every element.
    pub fn splat(value: T) -> Self {
        Self([value; N])
    }

    /// The sum of the products of the elements.
    #[track_caller]
    pub fn dot(self, other: Self) -> T {
        (self * other).0.into_iter().sum()
    }
}

impl<T: DeviceNum, const N: usize> Default for Vector<T, N> {
    fn default() -> Self {
        Self::splat(T::zero())
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $op:tt $assign:ident $assign_method:ident),*) => {$(
        #[device(crate = crate)]
        impl<T: DeviceNum, const N: usize> $name for Vector<T, N> {
            type Output = Self;

            #[track_caller]
            fn $method(self, other: Self) -> Self {
                Self(from_fn(|at| self.0[at] $op other.0[at]))
            }
        }

        #[device(crate = crate)]
        impl<T: DeviceNum, const N: usize> $name<T> for Vector<T, N> {
            type Output = Self;

            #[track_caller]
            fn $method(self, other: T) -> Self {
                self $op Self::splat(other)
            }
        }

        #[device(crate = crate)]
        impl<T, R, const N: usize> $assign<R> for Vector<T, N>
        where
            Self: Copy + $name<R, Output = Self>,
        {
            #[track_caller]
            fn $assign_method(&mut self, other: R) {
                *self = *self $op other;
            }
        }
    )*};
}

operators!(Add add + AddAssign add_assign, Sub sub - SubAssign sub_assign);
operators!(Mul mul * MulAssign mul_assign, Div div / DivAssign div_assign);

#[device(crate = crate)]
impl<T: Neg<Output = T>, const N: usize> Neg for Vector<T, N> {
    type Output = Self;

    #[track_caller]
    fn neg(self) -> Self {
        Self(self.0.map(|element| -element))
    }
}

#[device(crate = crate)]
impl<T, const N: usize> Index<usize> for Vector<T, N> {
    type Output = T;

    #[track_caller]
    fn index(&self, index: usize) -> &T {
        &self.0[index]
    }
}

#[device(crate = crate)]
impl<T, const N: usize> IndexMut<usize> for Vector<T, N> {
    #[track_caller]
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.0[index]
    }
}
