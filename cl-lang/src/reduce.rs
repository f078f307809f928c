//! Reduction parameters, which combine a value from every work-item into one number.

use crate::atomic::{Element, apply};
use crate::library::intrinsics as i;
use crate::nominal::Nominal;
use crate::probe::{binary, constant_of};
use crate::{Atomic, AtomicNumber, NdItem};
use cl_codegen::definition::Parameter;
use cl_macros::{device, library};
use std::marker::PhantomData;
use std::sync::atomic::Ordering::Relaxed;

/// A kernel parameter that combines values by [`Sum`], [`Product`], [`Min`] or [`Max`].
///
/// The launch passes `&mut` to a buffer of one element, whose value is combined too. Each group adds its share with one
/// atomic operation, so the last bits of a float can differ from run to run. Integers wrap.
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
    total: &'a mut T,
    operation: PhantomData<Op>,
}

#[device(crate = crate)]
impl<T: AtomicNumber, Op: Operation> Reducer<'_, T, Op> {
    /// Adds a value to the reduction.
    pub fn combine(&mut self, value: T) {
        *self.total = Op::apply(*self.total, value);
    }
}

#[doc(hidden)]
impl<'a, T: AtomicNumber, Op: Operation> Reducer<'a, T, Op> {
    pub fn on_host(total: &'a mut T) -> Self {
        Self { total, operation: PhantomData }
    }

    pub fn total_on_host(&mut self) -> &mut &'a mut T {
        &mut self.total
    }

    pub fn parameter() -> Parameter {
        Parameter::Reduction {
            adt: Self::ADT,
            target: Box::new(Parameter::Single { ty: Atomic::<T>::element_type(), writable: true }),
            identity: constant_of(Op::identity::<T>()),
            commit: binary(commit::__device::<T, Op>),
        }
    }
}

#[library]
fn commit<T: AtomicNumber, Op: Operation>(target: &Atomic<T>, total: &T) {
    let it: NdItem = i::same(());
    let share = it.group_reduce(*total, |a, b| Op::apply(a, b));
    if it.local_linear_id() == 0 {
        if Op::IS_SUM {
            target.fetch_add(share, Relaxed)
        } else {
            apply(target, |old| Op::apply(old, share))
        };
    }
}

/// How a [`Reducer`] combines values. Only this module implements it.
pub trait Operation: sealed::Operation {}

mod sealed {
    use super::{AtomicNumber, device};

    #[device(crate = crate)]
    pub trait Operation {
        const IS_SUM: bool;

        fn identity<T: AtomicNumber>() -> T;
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
