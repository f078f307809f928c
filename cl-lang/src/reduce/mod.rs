//! Reduction parameters, which combine a value from every work-item into one.

mod atomic;
mod combine;
pub(crate) mod float_sum;
pub(crate) mod shares;
pub(crate) mod total;

pub use combine::{Combine, MaxWithIndex, MinWithIndex};

use crate::nominal::Nominal;
use crate::probe::constant_of;
use crate::{AtomicNumber, DeviceType};
use cl_codegen::definition::Parameter;
use cl_macros::device;
use std::marker::PhantomData;
use total::Total;

/// A kernel parameter that combines values from all the work-items.
///
/// | `Op` | Combines |
/// |---|---|
/// | [`Sum`], [`Product`], [`Min`], [`Max`] | The numbers that can be atomic, and arrays and `Vector`s element by element |
/// | [`Sum`] | Also `Complex` and `Dual` |
/// | [`MinWithIndex`], [`MaxWithIndex`] | Pairs of such a number and an index |
/// | Your own | Any `DeviceType` for which it implements [`Combine`] |
///
/// The launch passes `&mut` to a buffer of one element, whose value is combined too. For a single number, each group adds
/// its share with one atomic operation, so the last bits of a float can differ from run to run. Integers wrap.
///
/// The error of a float [`Sum`] does not grow with the number of values: for `f32` it is at worst about 1e-5 of the sum of
/// their magnitudes, also with `fast_math`. To that end, a launch of more than 256 groups runs a second, small kernel.
///
/// ```
/// use cl_runtime::prelude::*;
/// use cl_runtime::reduce::Max;
///
/// #[kernel]
/// fn largest<T: DeviceFloat>(it: Item, values: &[T], mut result: Reducer<T, Max>) {
///     result.combine(values[it.global_id(0)].abs());
/// }
///
/// let queue = Queue::new()?;
/// let (values, mut result) = (queue.buffer(&[1.0f32, -3.0, 2.0])?, queue.zeroed(1)?);
/// queue.parallel_for(3, largest(&values, &mut result))?;
/// assert_eq!(result.get(0)?, 3.0);
/// # Ok::<(), cl_runtime::Error>(())
/// ```
#[device(crate = crate)]
#[derive(Debug)]
pub struct Reducer<'a, T, Op> {
    total: &'a mut Total<T>,
    operation: PhantomData<Op>,
}

#[device(crate = crate)]
impl<T: DeviceType, Op: Combine<T>> Reducer<'_, T, Op> {
    /// Adds a value to the reduction.
    pub fn combine(&mut self, value: T) {
        self.total.combine::<Op>(value);
    }
}

#[doc(hidden)]
impl<'a, T: DeviceType, Op: Combine<T>> Reducer<'a, T, Op> {
    pub fn on_host(total: &'a mut Total<T>) -> Self {
        Self { total, operation: PhantomData }
    }

    pub fn total_on_host(&mut self) -> &mut &'a mut Total<T> {
        &mut self.total
    }

    pub fn parameter() -> Parameter {
        let (target, commit) = match Op::ATOMIC_COMMIT {
            Some(atomic) => atomic.target_and_commit(),
            None => shares::target_and_commit::<T, Op>(),
        };
        let identity = constant_of(Total::<T>::new::<Op>());
        Parameter::Reduction { adt: Self::ADT, target: Box::new(target), identity, commit }
    }
}

/// An operation for every number that can be atomic. Only this module implements it; [`Combine`] is open to all.
pub trait Operation: sealed::Operation {}

mod sealed {
    use super::{AtomicNumber, device};

    #[device(crate = crate)]
    pub trait Operation: 'static {
        #[doc(hidden)]
        const IS_SUM: bool;

        #[doc(hidden)]
        fn identity<T: AtomicNumber>() -> T;
        #[doc(hidden)]
        fn apply<T: AtomicNumber>(a: T, b: T) -> T;
    }
}

macro_rules! operations {
    ($(#[$doc:meta] $name:ident $method:ident $is_sum:literal $identity:expr;)*) => {$(
        #[$doc]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {}

        impl Operation for $name {}

        #[device(crate = crate)]
        impl sealed::Operation for $name {
            const IS_SUM: bool = $is_sum;

            fn identity<T: AtomicNumber>() -> T { $identity }
            fn apply<T: AtomicNumber>(a: T, b: T) -> T { a.$method(b) }
        }
    )*};
}

operations! {
    /// Adds the values.
    Sum atomic_sum true T::zero();
    /// Multiplies the values.
    Product atomic_product false T::one();
    /// Keeps the least value. NaN is passed over.
    Min atomic_lesser false T::ATOMIC_GREATEST;
    /// Keeps the greatest value. NaN is passed over.
    Max atomic_greater false T::ATOMIC_LEAST;
}
