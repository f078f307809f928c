//! How two values become one.

use super::{Operation, Sum, atomic};
use crate::{AtomicNumber, Complex, DeviceInt, Dual, Vector};
use cl_macros::device;
use std::array::from_fn;

/// An operation by which a [`Reducer`](super::Reducer) combines values of type `T`.
///
/// `combine` must be associative and commutative, since values meet in no particular order. Mark the impl `#[device]`.
///
/// ```
/// use cl_runtime::prelude::*;
/// use cl_runtime::reduce::Combine;
///
/// enum Union {}
///
/// #[device]
/// impl Combine<u8> for Union {
///     fn identity() -> u8 {
///         0
///     }
///
///     fn combine(a: u8, b: u8) -> u8 {
///         a | b
///     }
/// }
///
/// #[kernel]
/// fn gather_flags(it: Item, flags: &[u8], mut any: Reducer<u8, Union>) {
///     any.combine(flags[it.global_id(0)]);
/// }
///
/// let queue = Queue::new()?;
/// let (flags, mut any) = (queue.buffer(&[1, 8, 9])?, queue.filled(1, Union::identity())?);
/// queue.parallel_for(3, gather_flags(&flags, &mut any))?;
/// assert_eq!(any.get(0)?, 9);
/// # Ok::<(), cl_runtime::Error>(())
/// ```
#[device(crate = crate)]
#[diagnostic::on_unimplemented(
    message = "a `Reducer` cannot combine values of `{T}` by `{Self}`",
    note = "say how in a `#[device] impl Combine<{T}>` for an operation of your own"
)]
pub trait Combine<T>: 'static {
    /// Whether the total is kept by blocks, with their rounding errors.
    #[doc(hidden)]
    const IS_FLOAT_SUM: bool = false;

    /// Set if a group can put its share into the target with one atomic operation.
    #[doc(hidden)]
    const ATOMIC_COMMIT: Option<atomic::Commit<T>> = None;

    /// The value that changes no other when it is combined with it.
    fn identity() -> T;

    /// Makes one value of two.
    fn combine(a: T, b: T) -> T;

    /// What the sum of `total` and a smaller `addend` loses.
    #[doc(hidden)]
    fn rounding_error(_total: T, _addend: T) -> T {
        Self::identity()
    }
}

#[device(crate = crate)]
#[diagnostic::do_not_recommend]
impl<T: AtomicNumber, Op: Operation> Combine<T> for Op {
    const IS_FLOAT_SUM: bool = Op::IS_SUM && T::IS_FLOAT;
    const ATOMIC_COMMIT: Option<atomic::Commit<T>> = Some(atomic::Commit::by::<Op>());

    fn identity() -> T {
        <Op as super::sealed::Operation>::identity()
    }

    fn combine(a: T, b: T) -> T {
        Op::apply(a, b)
    }

    /// By algebra this is zero, and `fast_math` lets a driver conclude that. It does not see through the two choices
    /// below, which change no finite number. The second also keeps an infinite sum from becoming NaN.
    fn rounding_error(total: T, addend: T) -> T {
        let sum = total + addend;
        let capped = if sum < T::ATOMIC_GREATEST_FINITE { sum } else { T::ATOMIC_GREATEST_FINITE };
        let gained = capped - total;
        let is_finite = T::ATOMIC_LEAST < gained && gained < T::ATOMIC_GREATEST;
        if is_finite { addend - gained } else { T::zero() }
    }
}

/// Combines the parts of a value one by one. `$splat` makes a value of equal parts, and `$zip` one of `$f` of two values' parts.
macro_rules! part_by_part {
    ($([$($generics:tt)*] $op:ty, $whole:ty, |$part:ident| $splat:expr, |$a:ident, $b:ident, $f:ident| $zip:expr;)*) => {$(
        #[device(crate = crate)]
        #[diagnostic::do_not_recommend]
        impl<T: Copy, $($generics)*> Combine<$whole> for $op
        where
            $op: Combine<T>,
        {
            const IS_FLOAT_SUM: bool = <$op as Combine<T>>::IS_FLOAT_SUM;

            fn identity() -> $whole {
                let $part = <$op as Combine<T>>::identity();
                $splat
            }

            fn combine($a: $whole, $b: $whole) -> $whole {
                let $f = |x: T, y: T| <$op as Combine<T>>::combine(x, y);
                $zip
            }

            fn rounding_error($a: $whole, $b: $whole) -> $whole {
                let $f = |x: T, y: T| <$op as Combine<T>>::rounding_error(x, y);
                $zip
            }
        }
    )*};
}

part_by_part! {
    [Op: Operation, const N: usize] Op, [T; N], |part| [part; N], |a, b, f| from_fn(|at| f(a[at], b[at]));
    [Op: Operation, const N: usize] Op, Vector<T, N>, |part| Vector([part; N]), |a, b, f| {
        Vector(from_fn(|at| f(a.0[at], b.0[at])))
    };
    [] Sum, Complex<T>, |part| Complex::new(part, part), |a, b, f| Complex::new(f(a.re, b.re), f(a.im, b.im));
    [const N: usize] Sum, Dual<T, N>, |part| Dual { value: part, gradient: [part; N] }, |a, b, f| {
        Dual { value: f(a.value, b.value), gradient: from_fn(|at| f(a.gradient[at], b.gradient[at])) }
    };
}

macro_rules! with_index {
    ($($(#[$doc:meta])* $name:ident $beats:tt $worst:ident;)*) => {$(
        $(#[$doc])*
        ///
        /// Of equal values it keeps the least index, and NaN is passed over. Start the target as its
        /// [`identity`](Combine::identity), whose index is the greatest of its type.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {}

        #[device(crate = crate)]
        impl<T: AtomicNumber, I: AtomicNumber + DeviceInt> Combine<(T, I)> for $name {
            fn identity() -> (T, I) {
                (T::$worst, I::ATOMIC_GREATEST)
            }

            #[allow(clippy::eq_op)]
            fn combine(a: (T, I), b: (T, I)) -> (T, I) {
                let a_is_nan = a.0 != a.0;
                if a_is_nan || b.0 $beats a.0 || (b.0 == a.0 && b.1 < a.1) { b } else { a }
            }
        }
    )*};
}

with_index! {
    /// Keeps the pair `(value, index)` with the least value.
    MinWithIndex < ATOMIC_GREATEST;
    /// Keeps the pair `(value, index)` with the greatest value.
    MaxWithIndex > ATOMIC_LEAST;
}
