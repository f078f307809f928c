use cl_runtime::Error;
use cl_runtime::prelude::*;
use std::fmt::Debug;

/// The chosen device, and the host executor.
pub fn queues() -> [Queue; 2] {
    [Queue::new().unwrap(), Queue::host()]
}

/// Asserts that `result` is an error whose text has all of `parts`.
#[track_caller]
pub fn refused<T: Debug>(result: Result<T, Error>, parts: &[&str]) {
    let error = result.unwrap_err().to_string();
    assert!(parts.iter().all(|part| error.contains(part)), "one of {parts:?} is missing from: {error}");
}

/// Lengths around the edges of runs and tiles, primes, and one whose tiles' totals fill several tiles of a wide type.
pub fn lengths() -> impl Iterator<Item = usize> {
    [0, 1, 2, 31, 257, 1792, 3839, 3840, 3841, 8192, 16384, 16385, 100_003].into_iter()
}

pub fn random<T>(len: usize, make: impl FnMut() -> T) -> Vec<T> {
    std::iter::repeat_with(make).take(len).collect()
}
