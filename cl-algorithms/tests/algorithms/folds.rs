//! Reductions and scans.

use crate::support::{lengths, queues, random, refused};
use cl_algorithms::{dot, exclusive_scan, inclusive_scan, reduce, sum, transform_reduce, zip_reduce};
use cl_runtime::prelude::*;
use std::fmt::Debug;

/// `x -> scale * x + shift`. Composing them is exact, and shows any operand that is missing, repeated or out of order.
#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
struct Affine {
    scale: u32,
    shift: u32,
}

#[device]
impl Affine {
    fn new(scale: u32, shift: u32) -> Self {
        Self { scale: scale | 1, shift }
    }

    fn then(self, next: Self) -> Self {
        Self::new(self.scale.wrapping_mul(next.scale), self.shift.wrapping_mul(next.scale).wrapping_add(next.shift))
    }
}

fn any_affine() -> Affine {
    Affine::new(fastrand::u32(..), fastrand::u32(..))
}

/// Checks `reduce` and both scans, on a slice that does not start where its buffer does.
fn check_in_order<T: DeviceType + PartialEq + Debug>(
    queue: &Queue,
    values: &[T],
    op: impl DeviceClosure<Host: Fn(T, T) -> T>,
) {
    let (buffer, first, values, on_host) = (queue.buffer(values).unwrap(), values[0], &values[1..], op.to_host());
    let (input, mut output) = (buffer.slice(1..).unwrap(), queue.filled(values.len(), first).unwrap());
    let prefixes = |values: &[T]| {
        let mut prefixes = values.to_vec();
        (1..values.len()).for_each(|at| prefixes[at] = on_host(prefixes[at - 1], values[at]));
        prefixes
    };
    let (with_first, context) = (prefixes(&[&[first], values].concat()), format!("{} on {queue:?}", values.len()));

    assert_eq!(reduce(queue, &input, first, op).unwrap().to_vec().unwrap(), with_first[values.len()..], "{context}");
    inclusive_scan(queue, &input, &mut output, op).unwrap();
    assert!(output.to_vec().unwrap() == prefixes(values), "inclusive scan of {context}");
    exclusive_scan(queue, &input, &mut output, first, op).unwrap();
    assert!(output.to_vec().unwrap() == with_first[..values.len()], "exclusive scan of {context}");
}

#[test]
fn an_operator_need_not_commute() {
    for (queue, len) in queues().iter().flat_map(|queue| lengths().map(move |len| (queue, len))) {
        check_in_order(queue, &random(len + 1, any_affine), closure!(|a: Affine, b: Affine| a.then(b)));
    }
}

/// Their tiles are short, so these also go through three levels.
#[test]
fn elements_may_be_wide_and_need_not_be_plain() {
    type Wide = (Option<u8>, [Affine; 40]);
    let op = closure!(|a: Wide, b: Wide| -> Wide { (b.0.or(a.0), std::array::from_fn(|at| a.1[at].then(b.1[at]))) });
    for (queue, len) in queues().iter().flat_map(|queue| [0, 1, 33, 42_013].map(|len| (queue, len))) {
        let any = || (fastrand::bool().then(|| fastrand::u8(..)), std::array::from_fn(|_| any_affine()));
        check_in_order::<Wide>(queue, &random(len + 1, any), op);
    }
}

#[test]
fn transforms_are_applied_in_order() {
    let (first, then) = (any_affine(), closure!(|a: Affine, b: Affine| a.then(b)));
    for (queue, len) in queues().iter().flat_map(|queue| lengths().map(move |len| (queue, len))) {
        let (a, b) = (random(len, || fastrand::u32(..)), random(len, || fastrand::u16(..)));
        let (device_a, device_b) = (queue.buffer(&a).unwrap(), queue.buffer(&b).unwrap());
        let found = transform_reduce(queue, &device_a, closure!(|x: u32| Affine::new(x, 7)), first, then);
        assert_eq!(found.unwrap().get(0).unwrap(), a.iter().map(|x| Affine::new(*x, 7)).fold(first, Affine::then));

        let pair = closure!(|x: u32, y: u16| Affine::new(x, u32::from(y)));
        let expected = a.iter().zip(&b).map(|(x, y)| pair.to_host()(*x, *y)).fold(first, Affine::then);
        assert_eq!(zip_reduce(queue, &device_a, &device_b, pair, first, then).unwrap().get(0).unwrap(), expected);
    }
}

#[test]
fn sums_and_dots_of_small_integers_are_exact() {
    let any = || Complex::new(f64::from(fastrand::i8(..)), f64::from(fastrand::i8(..)));
    for (queue, len) in queues().iter().flat_map(|queue| lengths().map(move |len| (queue, len))) {
        let (a, b) = (random(len, any), random(len, any));
        let (device_a, device_b) = (queue.buffer(&a).unwrap(), queue.buffer(&b).unwrap());
        assert_eq!(sum(queue, &device_a).unwrap().get(0).unwrap(), a.iter().sum());
        let expected: Complex<f64> = a.iter().zip(&b).map(|(a, b)| a * b).sum();
        assert_eq!(dot(queue, &device_a, &device_b).unwrap().get(0).unwrap(), expected);
    }
}

#[test]
fn a_float_sum_is_accurate_and_repeats_its_bits() {
    let values = random(1_000_003, fastrand::f32);
    let exact: f64 = values.iter().copied().map(f64::from).sum();
    for queue in queues() {
        let buffer = queue.buffer(&values).unwrap();
        let sums = random(4, || sum(&queue, &buffer).unwrap().get(0).unwrap());
        assert!((f64::from(sums[0]) / exact - 1.0).abs() < 5e-7, "{} is not {exact}", sums[0]);
        assert_eq!(sums, [sums[0]; 4]);
    }
}

/// Equal values are the worst case, since their roundings do not cancel.
#[test]
fn sums_and_dots_of_equal_floats_do_not_drift() {
    for (queue, len) in queues().iter().flat_map(|queue| [16_383, 16_384, 300_007].map(|len| (queue, len))) {
        let ones = queue.filled(len, 1.0f32).unwrap();
        for value in [0.1f32, 0.7, 1.0 / 3.0] {
            let values = queue.filled(len, value).unwrap();
            for found in [sum(queue, &values), dot(queue, &values, &ones)] {
                let error = f64::from(found.unwrap().get(0).unwrap()) / (f64::from(value) * len as f64) - 1.0;
                assert!(error.abs() < 1e-6, "{len} times {value} is off by {error:e} on {queue:?}");
            }
        }
    }
}

#[test]
fn an_operator_sees_only_real_operands_and_its_panic_is_a_fault() {
    let add = closure!(|a: u32, b: u32| a.checked_add(b).expect("too much"));
    for queue in queues() {
        let mut values = vec![1; 20_000];
        values[19_999] = u32::MAX - 19_999;
        let (input, mut output) = (queue.buffer(&values).unwrap(), queue.scratch(20_000).unwrap());
        assert_eq!(reduce(&queue, &input, 0, add).unwrap().get(0).unwrap(), u32::MAX);
        exclusive_scan(&queue, &input, &mut output, 5, add).unwrap();
        assert_eq!(output.get(19_999).unwrap(), 20_004);

        refused(reduce(&queue, &input, 1, add).unwrap().get(0), &["too much", "folds.rs"]);
        // The scratch memory of that call is used again, without its fault.
        assert_eq!(reduce(&queue, &input, 0, add).unwrap().get(0).unwrap(), u32::MAX);
    }
}

#[test]
#[ignore = "needs 9 GiB, and buffers of over 4 GiB"]
fn huge_folds() {
    let (queue, len) = (Queue::new().unwrap(), (1usize << 32) + 12_347);
    let (mut input, mut output) = (queue.filled(len, 1u8).unwrap(), queue.scratch(len).unwrap());
    input.slice_mut(len - 2..len - 1).unwrap().fill(9).unwrap();
    let (widen, add) = (closure!(|x: u8| usize::from(x)), closure!(|a: usize, b: usize| a + b));
    assert_eq!(transform_reduce(&queue, &input, widen, 0, add).unwrap().get(0).unwrap(), len + 8);
    assert_eq!(cl_algorithms::max_with_index(&queue, &input).unwrap().get(0).unwrap(), Some((len - 2, 9)));

    let mut counts = queue.scratch(10).unwrap();
    cl_algorithms::histogram(&queue, &input, &mut counts, widen).unwrap();
    assert_eq!(counts.to_vec().unwrap(), [0, len - 1, 0, 0, 0, 0, 0, 0, 0, 1]);

    inclusive_scan(&queue, &input, &mut output, closure!(|a: u8, b: u8| ((u16::from(a) + u16::from(b)) % 251) as u8))
        .unwrap();
    let at = |index: usize| ((index + 1 + if index >= len - 2 { 8 } else { 0 }) % 251) as u8;
    for index in [0, (1 << 31) - 1, 1 << 31, 1 << 32, len - 3, len - 1] {
        assert_eq!(output.get(index).unwrap(), at(index));
    }

    let kept = cl_algorithms::filter(&queue, &output, &mut input, closure!(|x: u8| x != 250)).unwrap().get(0).unwrap();
    let tail = Vec::from_iter((len - 600..len).map(at).filter(|x| *x != 250));
    assert_eq!(kept, (len - 600) - (len - 599) / 251 + tail.len());
    assert_eq!(input.slice(kept - tail.len()..kept).unwrap().to_vec().unwrap(), tail);

    cl_algorithms::map(&queue, &input, &mut output, closure!(|x: u8| !x)).unwrap();
    assert_eq!(output.get(kept - 1).unwrap(), !tail[tail.len() - 1]);
}
