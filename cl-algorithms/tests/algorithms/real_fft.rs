//! Real transforms against rustfft's complex ones, and convolutions against their sums.

use crate::fft_reference::check_real;
use crate::support::{queues, random, refused};
use cl_algorithms::{Convolution, ConvolutionMode, RealFft};
use cl_runtime::prelude::*;

#[test]
fn real_transforms_are_halves_of_complex_ones() {
    for queue in queues() {
        for shape in [&[1][..], &[2], &[3], &[4], &[31], &[62], &[1009], &[1024], &[6, 5], &[7, 4], &[1, 3], &[8, 2, 3]]
        {
            check_real(&queue, &RealFft::<f32>::new(&queue, shape).unwrap(), 3);
        }
        check_real(&queue, &RealFft::<f64>::new(&queue, [16, 2]).unwrap(), 1);
    }
}

/// On a GPU these take one pass.
#[test]
fn many_real_rows() {
    let queue = Queue::new().unwrap();
    for width in [4, 64, 1000, 1024] {
        check_real(&queue, &RealFft::<f32>::new(&queue, [width]).unwrap(), 70_001 / width);
    }
}

#[test]
fn real_transforms_check_their_lengths() {
    let queue = Queue::host();
    let (numbers, mut points) = (queue.zeroed::<f32>(12).unwrap(), queue.zeroed(12).unwrap());
    let plan = RealFft::new(&queue, [6]).unwrap();
    refused(plan.forward_into(&numbers, &mut points), &["2 arrays of shape [6]", "[4]", "12 elements"]);
    refused(plan.forward_into(&numbers.slice(1..).unwrap(), &mut points), &["11 numbers", "[6]"]);
    refused(RealFft::<f32>::new(&queue, []), &["no dimensions"]);
    for shape in [[0, 3], [4, 0], [6, 1]] {
        let plan = RealFft::new(&queue, shape).unwrap();
        plan.forward_into(&numbers.slice(..0).unwrap(), &mut points.slice_mut(..0).unwrap()).unwrap();
    }
}

fn positions([width, height, depth]: [usize; 3]) -> impl Iterator<Item = [usize; 3]> + Clone {
    (0..width * height * depth).map(move |at| [at % width, at / width % height, at / width / height])
}

#[test]
fn convolutions_equal_their_sums() {
    let cases = [
        ([0, 1, 1], [3, 1, 1]),
        ([1, 1, 1], [1, 1, 1]),
        ([31, 1, 1], [4, 1, 1]),
        ([2, 7, 1], [5, 2, 1]),
        ([307, 1, 1], [131, 1, 1]),
        ([13, 7, 3], [6, 11, 2]),
    ];
    let modes = [ConvolutionMode::Full, ConvolutionMode::Same, ConvolutionMode::Valid];
    for (queue, (shape, filter)) in queues().iter().flat_map(|queue| cases.map(|case| (queue, case))) {
        let noise = |len| random(len, || fastrand::f32() - 0.5);
        let (samples, taps) = (noise(2 * positions(shape).count()), noise(positions(filter).count()));
        for mode in modes {
            let plan = Convolution::new(queue, shape, &queue.buffer(&taps).unwrap(), filter, mode).unwrap();
            let [(x, width), (y, height), (z, depth)] = [0, 1, 2].map(|axis| match (mode, shape[axis], filter[axis]) {
                (ConvolutionMode::Full, n, k) => (0, if n == 0 { 0 } else { n + k - 1 }),
                (ConvolutionMode::Same, n, k) => ((k - 1) / 2, n),
                (ConvolutionMode::Valid, n, k) => (k - 1, (n + 1).saturating_sub(k)),
                (other, _, _) => unreachable!("{other:?} is not among the modes above"),
            });
            assert_eq!(plan.output_shape(), [width, height, depth]);
            let area = width * height * depth;
            let (mut expected, mut found) = (vec![0.0; 2 * area], queue.scratch(2 * area).unwrap());
            let arrays = (0..2).flat_map(|array| positions(shape).map(move |at| (array, at)));
            for ((array, at), sample) in arrays.zip(&samples) {
                for (by, tap) in positions(filter).zip(&taps) {
                    let [i, j, k] =
                        [(0, x), (1, y), (2, z)].map(|(axis, first)| (at[axis] + by[axis]).wrapping_sub(first));
                    if i < width && j < height && k < depth {
                        expected[array * area + (k * height + j) * width + i] += sample * tap;
                    }
                }
            }
            plan.apply(&queue.buffer(&samples).unwrap(), &mut found).unwrap();
            let is_close = |(found, expected): (&f32, f32)| (found - expected).abs() < 1e-5;
            assert!(
                found.to_vec().unwrap().iter().zip(expected).all(is_close),
                "{shape:?}, {filter:?}, {mode:?} on {queue:?}"
            );
        }
    }
}

#[test]
fn convolutions_check_their_lengths() {
    let (queue, mode) = (Queue::host(), ConvolutionMode::Full);
    let (three, mut five) = (queue.zeroed::<f64>(3).unwrap(), queue.zeroed(5).unwrap());
    refused(Convolution::new(&queue, [4, 4], &three, [2, 2], mode), &["`taps` has 3 elements", "[2, 2]"]);
    refused(Convolution::new(&queue, [usize::MAX], &three, [3], mode), &["more than a buffer holds"]);
    refused(
        Convolution::new(&queue, [4], &three, [3], mode).unwrap().apply(&three, &mut five),
        &["[4]", "[6]", "`input` has 3"],
    );
}
