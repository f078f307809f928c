//! Real functions in small kernels, which only `CL_RUNTIME_INLINE=0` gives.

use crate::support::*;
use cl_runtime::prelude::*;

const ODD_ONE_OUT: usize = 9;

/// It could panic, so its callers may return early. The launch's plan then removes the check.
#[device]
fn require_below(i: usize, limit: usize) {
    assert!(i < limit);
}

#[device]
fn require_at_most(i: usize, limit: usize) {
    assert!(i <= limit);
}

#[device]
fn mark_all_but_one(i: usize, limit: usize, out: &mut [u32]) {
    if i != ODD_ONE_OUT {
        require_below(i, limit);
        out[i] = 8;
    } else {
        require_at_most(i, limit);
    }
}

#[device]
fn mark_if(is_wanted: bool, i: usize, limit: usize, out: &mut [u32]) {
    if is_wanted {
        mark_all_but_one(i, limit, out);
    }
}

#[kernel]
fn mark(it: Item, is_wanted: bool, limit: usize, out: &mut [u32]) {
    mark_if(is_wanted, it.global_id(0), limit, out);
}

/// NVIDIA, `optimise_calls_less`. The upper half of `i` is zero in every item, so the driver shares it between them.
#[test]
fn an_argument_survives_a_call_on_the_other_side_of_a_branch() {
    Scenario::new(|| {
        const ITEMS: usize = 1 << 16;
        let queue = opencl_queue();
        let mut out = queue.zeroed(ITEMS + 1).unwrap();
        queue.parallel_for(ITEMS, mark(true, ITEMS, &mut out.slice_mut(1..).unwrap())).unwrap();
        let marks = out.to_vec().unwrap();
        assert!((0..ITEMS).all(|i| marks[i + 1] == if i == ODD_ONE_OUT { 0 } else { 8 }));
    })
    .run(|command| on_a_real_driver(command).env("CL_RUNTIME_INLINE", "0"));
}
