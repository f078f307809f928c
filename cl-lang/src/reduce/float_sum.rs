//! How the groups of a launch add up floats.
//!
//! Each addition to a float may lose half of its last bit, and equal addends lose it in the same direction. So only a
//! few groups add their shares straight to the target. With more, the runtime passes zeroed *partial sums* in place of
//! the target, each for a run of groups, and then launches a *collector*, which adds those to the target.

use super::{Reducer, Sum, Total};
use crate::group::SUB_GROUP;
use crate::library::intrinsics as i;
use crate::probe::{binary, ternary};
use crate::{Atomic, AtomicNumber, NdItem};
use cl_codegen::definition::{Callee, FloatMode, Inlining, KernelDef, Parameter};
use cl_macros::library;
use std::sync::atomic::Ordering::Relaxed;

/// Up to this many groups add straight to the target. More would let equal shares drift by 1e-5 of an `f32`.
const MAX_DIRECT_GROUPS: usize = 256;
const GROUPS_PER_PARTIAL_SUM: usize = 64;

/// The work-items that add up a group's values side by side.
const COLUMNS: usize = 32;

/// The number of partial sums that a launch of so many groups adds to, unless it adds to the target.
pub fn partial_sums_for(groups: usize) -> Option<usize> {
    (groups > MAX_DIRECT_GROUPS).then(|| groups.div_ceil(GROUPS_PER_PARTIAL_SUM))
}

/// The kernel that adds the partial sums, its first input, to its second, and zeroes them. It runs as one group.
pub fn collector<T: AtomicNumber>() -> KernelDef {
    let partial_sums = Parameter::Slice { element: T::device_type(), writable: true };
    KernelDef {
        function: ternary(collect_partial_sums::__device::<T>),
        parameters: vec![Parameter::GroupItem, partial_sums, Reducer::<T, Sum>::parameter()],
        overflow_checks: false,
        floats: FloatMode::Exact,
        inlining: Inlining::WhileSmall,
    }
}

#[library]
fn collect_partial_sums<T: AtomicNumber>(it: NdItem, partial_sums: &mut [T], mut target: Reducer<'_, T, Sum>) {
    let mut index = it.local_id(0);
    while index < partial_sums.len() {
        let partial_sum = i::element(partial_sums, index);
        target.combine(*partial_sum);
        *partial_sum = T::zero();
        index += it.local_size(0);
    }
}

pub(super) fn commit<T: AtomicNumber>() -> Callee {
    binary(add_share::__device::<T>)
}

/// `sums` is the target alone, or as many partial sums as [`partial_sums_for`] asks. The index is not checked, so the
/// runtime must count the same groups as the kernel sees.
///
/// This is cheaper than `group_reduce`, which keeps the values in order and tells every work-item the result.
#[library]
fn add_share<T: AtomicNumber>(sums: &[Atomic<T>], total: &Total<T>) {
    let it: NdItem = i::same(());
    let value = total.value::<Sum>();
    let subtotals = if i::has_ptx() { add_by_sub_groups(it, value) } else { add_by_columns(it, value) };
    if it.local_linear_id() == 0 {
        let share = sum_of_scratch(0, subtotals, 1);
        let index = if group_count() > MAX_DIRECT_GROUPS { group_linear_id() / GROUPS_PER_PARTIAL_SUM } else { 0 };
        i::element(sums, index).fetch_add(share, Relaxed);
    }
    // The next reducer uses the same scratch memory.
    i::barrier();
}

/// Leaves subtotals of the group's values at the start of scratch memory, and returns their number.
#[library]
fn add_by_sub_groups<T: AtomicNumber>(it: NdItem, value: T) -> usize {
    let subtotal = it.sub_group_reduce(value, |a, b| a + b);
    if it.lane() == 0 {
        *i::scratch(it.local_linear_id() / SUB_GROUP) = subtotal;
    }
    i::collective();
    it.local_linear_size().div_ceil(SUB_GROUP)
}

/// Does the same without shuffles.
#[library]
fn add_by_columns<T: AtomicNumber>(it: NdItem, value: T) -> usize {
    let item = it.local_linear_id();
    let items = it.local_linear_size();
    *i::scratch(item) = value;
    i::collective();
    if item < COLUMNS {
        *i::scratch(item) = sum_of_scratch::<T>(item, items, COLUMNS);
    }
    i::barrier();
    items.min(COLUMNS)
}

#[library]
pub(super) fn group_count() -> usize {
    let plane = i::group_count_along::<0>().wrapping_mul(i::group_count_along::<1>());
    plane.wrapping_mul(i::group_count_along::<2>())
}

#[library]
pub(super) fn group_linear_id() -> usize {
    let row = i::group_id_along::<2>().wrapping_mul(i::group_count_along::<1>()).wrapping_add(i::group_id_along::<1>());
    row.wrapping_mul(i::group_count_along::<0>()).wrapping_add(i::group_id_along::<0>())
}

#[library]
fn sum_of_scratch<T: AtomicNumber>(first: usize, end: usize, step: usize) -> T {
    let mut sum: T = *i::scratch(first);
    let mut index = first.wrapping_add(step);
    while index < end {
        sum = sum + *i::scratch::<T>(index);
        index = index.wrapping_add(step);
    }
    sum
}
