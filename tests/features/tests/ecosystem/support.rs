//! Runs a function on the device and on the host, for many cases.

use cl_runtime::prelude::*;
use std::fmt::Debug;

pub const CASES: usize = 400;

#[kernel]
pub fn apply<A: DeviceType, R: DeviceType>(it: Item, f: impl Fn(A) -> R, inputs: &[A], outputs: &mut [R]) {
    outputs[it.global_id(0)] = f(inputs[it.global_id(0)]);
}

/// Mostly ordinary numbers; in every fourth case, also those at which implementations part ways.
pub fn cases<A>(make: impl Fn(&mut dyn FnMut() -> f32) -> A) -> Vec<A> {
    let awkward = [0.0, -0.0, -0.0, 1.0, -0.5, 0.5, -0.25, 2.5, 1e20, f32::INFINITY, f32::NAN];
    let mut random = fastrand::Rng::with_seed(7);
    let mut number = |case: usize| match case.is_multiple_of(4) && random.u8(..4) > 0 {
        true => awkward[random.usize(..awkward.len())],
        false => 8.0 * random.f32() - 4.0,
    };
    (0..CASES).map(|case| make(&mut || number(case))).collect()
}

/// `Debug` tells zeros apart by their signs, and takes every NaN for the same.
#[track_caller]
pub fn same<A: Debug, R: Debug>(input: A, device: R, host: R) {
    assert_eq!(format!("{device:?}"), format!("{host:?}"), "for {input:?}");
}

macro_rules! test {
    ($name:ident, $make:expr, |$input:tt: $ty:ty| -> $result:ty $body:block) => {
        test!($name, $make, same, |$input: $ty| -> $result $body);
    };
    ($name:ident, $make:expr, $compare:ident, |$input:tt: $ty:ty| -> $result:ty $body:block) => {
        #[test]
        #[allow(clippy::op_ref, clippy::type_complexity)]
        fn $name() {
            #[device]
            fn function($input: $ty) -> $result $body

            let (queue, inputs) = (Queue::new().unwrap(), cases($make));
            let (buffer, mut outputs) = (queue.buffer(&inputs).unwrap(), queue.filled(CASES, function(inputs[0])).unwrap());
            queue.parallel_for(CASES, apply(closure!(|input: $ty| function(input)), &buffer, &mut outputs)).unwrap();
            for (input, output) in inputs.into_iter().zip(outputs.to_vec().unwrap()) {
                $compare(input, output, function(input));
            }
        }
    };
}
