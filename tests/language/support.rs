//! Compares a device function with itself on the host.

use cl_runtime::prelude::*;
use cl_runtime::{Device, Error, Launch};
use std::cell::Cell;
use std::fmt::Debug;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{LazyLock, Once};

/// A queue on an OpenCL device, since the host executor would only be compared with itself.
///
/// With `TEST_WITHOUT_REWRITES` set, the device is treated as after a failed self-check, so even PoCL gets barriers.
/// With `TEST_WITH_VECTORS` set, PoCL gets vector code for every launch that can have it.
pub fn queue() -> Queue {
    static DEVICE: LazyLock<Device> = LazyLock::new(|| {
        let device = Queue::new().unwrap().device().clone();
        assert_ne!(device.kind(), DeviceKind::Host, "these tests need an OpenCL device");
        if std::env::var_os("TEST_WITHOUT_REWRITES").is_some() {
            device.with_profile(|profile| *profile = profile.clone().without_rewrites())
        } else if std::env::var_os("TEST_WITH_VECTORS").is_some() {
            device.with_profile(|profile| profile.tuning = profile.tuning.clone().forcing_vectors(8))
        } else {
            device
        }
    });
    Queue::builder().device(&DEVICE).build().unwrap()
}

pub fn fault_of(error: Error) -> cl_runtime::Fault {
    match error {
        Error::Fault(fault) => fault,
        other => panic!("expected a fault, got: {other}"),
    }
}

thread_local! {
    static PANIC_IS_EXPECTED: Cell<bool> = const { Cell::new(false) };
}

/// The value, or the message of the panic.
pub fn on_host<R>(run: impl FnOnce() -> R) -> Result<R, String> {
    // Thousands of these panics would take long to print, and would bury a real failure.
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !PANIC_IS_EXPECTED.get() {
                previous(info);
            }
        }));
    });
    PANIC_IS_EXPECTED.set(true);
    let ended = panic::catch_unwind(AssertUnwindSafe(run));
    PANIC_IS_EXPECTED.set(false);
    ended.map_err(|panic| {
        let literal = panic.downcast_ref::<&str>().map(|text| text.to_string());
        literal.or_else(|| panic.downcast_ref::<String>().cloned()).unwrap()
    })
}

/// `Debug` text tells 0.0 from -0.0, and lets NaN equal NaN.
pub fn identical<T: Debug>(a: &T, b: &T) -> bool {
    format!("{a:?}") == format!("{b:?}")
}

/// Checks that the kernel gives what `host` gives for each input, or faults with the message that `host` panics with.
#[track_caller]
pub fn compare<A: DeviceType + Debug, R: DeviceType + Debug>(
    inputs: &[A],
    host: impl Fn(A) -> R,
    kernel: impl for<'k> Fn(&'k Slice<A>, &'k mut Slice<Option<R>>) -> Launch<'k, Item>,
) {
    let queue = queue();
    let on_device = |inputs: &[A]| {
        let (given, mut results) = (queue.buffer(inputs)?, queue.filled(inputs.len(), None)?);
        queue.parallel_for(inputs.len(), kernel(&given, &mut results))?;
        results.to_vec()
    };
    let (mut fine, mut expected) = (Vec::new(), Vec::new());
    for &input in inputs {
        match on_host(|| host(input)) {
            Ok(value) => (fine.push(input), expected.push(format!("{value:?}"))).0,
            Err(message) => match on_device(&[input]) {
                Ok(value) => panic!("{input:?} gave {value:?}, but the host panics with: {message}"),
                Err(error) => assert_eq!(fault_of(error).message(), message, "for {input:?}"),
            },
        }
    }
    let results = on_device(&fine).unwrap_or_else(|error| panic!("{error}"));
    for ((input, result), expected) in fine.iter().zip(results).zip(expected) {
        assert_eq!(format!("{:?}", result.unwrap()), expected, "for {input:?}");
    }
}

/// `agree!(|a: A, b: B| -> R { .. }, inputs)` runs the body on both sides, for each tuple of arguments.
macro_rules! agree {
    (|$($name:tt: $ty:ty),*| -> $result:ty $body:block, $inputs:expr $(,)?) => {{
        #[device]
        fn function($($name: $ty),*) -> $result $body

        #[kernel]
        fn apply(it: Item, inputs: &[($($ty,)*)], results: &mut [Option<$result>]) {
            let ($($name,)*) = inputs[it.global_id(0)];
            results[it.global_id(0)] = Some(function($($name),*));
        }

        let inputs: Vec<($($ty,)*)> = IntoIterator::into_iter($inputs).collect();
        $crate::support::compare(&inputs, |($($name,)*)| function($($name),*), |inputs, results| apply(inputs, results));
    }};
}

/// Every pair of an `a` and a `b`.
pub fn pairs<A: Copy, B: Copy>(a: &[A], b: &[B]) -> Vec<(A, B)> {
    a.iter().flat_map(|a| b.iter().map(|b| (*a, *b))).collect()
}

/// Each value as a list of one argument.
pub fn each<A>(values: impl IntoIterator<Item = A>) -> Vec<(A,)> {
    values.into_iter().map(|value| (value,)).collect()
}
