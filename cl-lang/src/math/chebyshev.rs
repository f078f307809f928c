//! Sums of Chebyshev series, in which the [tables](super::tables) give smooth functions.

use crate::DeviceFloat;
use cl_macros::device;

/// A function on -1..=1. Each type has as many terms as it can tell apart.
pub(super) trait Series {
    const SINGLE: &'static [f32];
    const DOUBLE: &'static [f64];
}

#[device(crate = crate)]
pub(super) fn sum<S: Series, T: DeviceFloat>(t: T) -> T {
    if const { size_of::<T>() == size_of::<f32>() } { clenshaw(S::SINGLE, t) } else { clenshaw(S::DOUBLE, t) }
}

/// `C` is the same type as `T`, which rustc cannot know.
#[device(crate = crate)]
fn clenshaw<C: DeviceFloat, T: DeviceFloat>(coefficients: &[C], t: T) -> T {
    let coefficient = |at: usize| T::from(coefficients[at]).unwrap();
    let (mut next, mut after_next) = (T::zero(), T::zero());
    #[unroll]
    for from_end in 1..coefficients.len() {
        (next, after_next) = ((t + t) * next + (coefficient(coefficients.len() - from_end) - after_next), next);
    }
    t * next + (coefficient(0) - after_next)
}
