//! How the groups of a launch combine their shares of a number that can be atomic.

use super::{Operation, Total, float_sum};
use crate::atomic::{Element, apply};
use crate::library::intrinsics as i;
use crate::probe::binary;
use crate::{Atomic, AtomicNumber, NdItem};
use cl_codegen::definition::{Callee, Parameter};
use cl_macros::library;
use std::marker::PhantomData;
use std::sync::atomic::Ordering::Relaxed;

/// Gives the kernel's input for a target of type `T`, and the function that ends the reduction.
#[derive(Debug)]
pub struct Commit<T>(fn() -> (Parameter, Callee), PhantomData<T>);

impl<T> Commit<T> {
    pub(super) fn target_and_commit(self) -> (Parameter, Callee) {
        self.0()
    }
}

impl<T: AtomicNumber> Commit<T> {
    pub(super) const fn by<Op: Operation>() -> Self {
        Self(target_and_commit::<T, Op>, PhantomData)
    }
}

fn target_and_commit<T: AtomicNumber, Op: Operation>() -> (Parameter, Callee) {
    let ty = Atomic::<T>::element_type();
    if Op::IS_SUM && T::IS_FLOAT {
        (Parameter::FloatSum(ty), float_sum::commit::<T>())
    } else {
        (Parameter::Single { ty, writable: true }, binary(commit::__device::<T, Op>))
    }
}

#[library]
fn commit<T: AtomicNumber, Op: Operation>(target: &Atomic<T>, total: &Total<T>) {
    let it: NdItem = i::same(());
    let share = it.group_reduce(total.value::<Op>(), |a, b| Op::apply(a, b));
    if it.local_linear_id() == 0 {
        if Op::IS_SUM {
            target.fetch_add(share, Relaxed)
        } else {
            apply(target, |old| Op::apply(old, share))
        };
    }
}
