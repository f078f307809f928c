//! The running totals of reducers. All the work-items of a launch share one, which goes to the target at the end.

use crate::DeviceType;
use crate::reduce::Combine;
use cl_lang::__private::Total;
use std::cell::UnsafeCell;
use std::marker::PhantomData;

/// Makes the total for one reducer of a launch.
pub(crate) type NewTotal = fn() -> Box<dyn AnyTotal>;

/// A [`Total`] with its type and operation erased.
pub(crate) trait AnyTotal {
    /// What the kernel gets in place of the target.
    fn pointer(&self) -> *mut u8;

    /// # Safety
    ///
    /// `target` must be the reducer's, and nothing else may be using it or the total.
    unsafe fn commit(&self, target: *mut u8);
}

struct TypedTotal<T, Op>(UnsafeCell<Total<T>>, PhantomData<Op>);

pub(crate) fn new_total<T: DeviceType, Op: Combine<T>>() -> Box<dyn AnyTotal> {
    Box::new(TypedTotal::<T, Op>(UnsafeCell::new(Total::new::<Op>()), PhantomData))
}

impl<T: DeviceType, Op: Combine<T>> AnyTotal for TypedTotal<T, Op> {
    fn pointer(&self) -> *mut u8 {
        self.0.get().cast()
    }

    unsafe fn commit(&self, target: *mut u8) {
        // SAFETY: the caller vouches for both.
        unsafe { (*self.0.get()).commit_on_host::<Op>(&mut *target.cast()) }
    }
}
