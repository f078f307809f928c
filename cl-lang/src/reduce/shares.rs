//! How the groups of a launch combine values that cannot be atomic.
//!
//! A single group combines its share with the target. With more, the runtime passes a buffer in place of the target, where
//! each group leaves its share. It then launches a *collector*, which is a kernel with a reducer of the same kind and far
//! fewer items, and so on until one group is left.

use super::float_sum::{group_count, group_linear_id};
use super::{Combine, Reducer, Total};
use crate::library::intrinsics as i;
use crate::probe::{binary, ternary};
use crate::{DeviceType, Item, NdItem};
use cl_codegen::definition::{Callee, FloatMode, Inlining, KernelDef, Parameter};
use cl_macros::library;

/// The kernel that combines the shares, its first input, with its second. It runs over a row of any length.
pub fn share_collector<T: DeviceType, Op: Combine<T>, const CHECKS_OVERFLOW: bool>() -> KernelDef {
    let shares = Parameter::Slice { element: T::device_type(), writable: false };
    KernelDef {
        function: ternary(collect_shares::__device::<T, Op>),
        parameters: vec![Parameter::Item, shares, Reducer::<T, Op>::parameter()],
        overflow_checks: CHECKS_OVERFLOW,
        floats: FloatMode::Exact,
        inlining: Inlining::WhileSmall,
    }
}

#[library]
fn collect_shares<T: DeviceType, Op: Combine<T>>(it: Item, shares: &[T], mut target: Reducer<'_, T, Op>) {
    let mut index = it.global_id(0);
    while index < shares.len() {
        target.combine(*i::element(shares, index));
        index += it.global_size(0);
    }
}

pub(super) fn target_and_commit<T: DeviceType, Op: Combine<T>>() -> (Parameter, Callee) {
    (Parameter::Shares(T::device_type()), binary(leave_share::__device::<T, Op>))
}

/// `shares` has an element for each group. The index is not checked, so the runtime must count the same groups as the
/// kernel sees.
#[library]
fn leave_share<T: DeviceType, Op: Combine<T>>(shares: &mut [T], total: &Total<T>) {
    let it: NdItem = i::same(());
    let share = it.group_reduce(total.value::<Op>(), |a, b| Op::combine(a, b));
    if it.local_linear_id() == 0 {
        let place = i::element(shares, group_linear_id());
        *place = if group_count() == 1 { Op::combine(*place, share) } else { share };
    }
}
