//! Memory orderings. An ordered operation is a relaxed one between fences.

use crate::nominal::nominal;
use cl_macros::device;
use std::sync::atomic::Ordering::{self, AcqRel, Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::fence;

nominal!([] Ordering: Enum, |this| *this as usize, Relaxed = 0 {}, Release = 1 {}, Acquire = 2 {}, AcqRel = 3 {}, SeqCst = 4 {});

#[device(crate = crate)]
pub(super) fn ordered<T>(order: Ordering, relaxed: impl FnOnce() -> T) -> T {
    if matches!(order, Release | AcqRel | SeqCst) {
        fence(order);
    }
    let old = relaxed();
    if matches!(order, Acquire | AcqRel | SeqCst) {
        fence(order);
    }
    old
}

/// An ordering for a compare-exchange that is strong enough whether that succeeds or fails.
#[device(crate = crate)]
pub(super) fn joined(success: Ordering, failure: Ordering) -> Ordering {
    match (success, failure) {
        (_, Relaxed) => success,
        (SeqCst, _) | (_, SeqCst) => SeqCst,
        (Relaxed | Acquire, _) => Acquire,
        _ => AcqRel,
    }
}

#[device(crate = crate)]
#[track_caller]
pub(super) fn expect_fit_for_load(order: Ordering) {
    assert!(!matches!(order, Release), "there is no such thing as a release load");
    assert!(!matches!(order, AcqRel), "there is no such thing as an acquire-release load");
}

#[device(crate = crate)]
#[track_caller]
pub(super) fn expect_fit_for_failure(order: Ordering) {
    assert!(!matches!(order, Release), "there is no such thing as a release failure ordering");
    assert!(!matches!(order, AcqRel), "there is no such thing as an acquire-release failure ordering");
}
