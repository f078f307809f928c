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
