use crate::fft_reference::{Real, assert_transform, by_rustfft, noise};
use crate::support::{queues, refused};
use cl_algorithms::Fft;
use cl_runtime::prelude::*;
use rustfft::FftDirection::{Forward, Inverse};
use std::f64::consts::{FRAC_PI_2, TAU};

/// Checks the forward transform in place and the inverse out of place.
#[track_caller]
fn check<T: Real>(queue: &Queue, shape: &[usize], batch: usize) {
    let plan = Fft::<T>::new(queue, shape).unwrap();
    let input = noise::<T>(shape.iter().product::<usize>() * batch);
    let (mut data, mut output) = (queue.buffer(&input).unwrap(), queue.zeroed(input.len()).unwrap());
    plan.inverse_into(&data, &mut output).unwrap();
    plan.forward(&mut data).unwrap();
    assert_transform(&output.to_vec().unwrap(), &input, shape, Inverse);
    assert_transform(&data.to_vec().unwrap(), &input, shape, Forward);
}

#[test]
fn every_short_length_agrees_with_rustfft() {
    for queue in queues() {
        for len in 1..=70 {
            check::<f32>(&queue, &[len], 1 + len % 11);
            check::<f64>(&queue, &[len], 1 + len % 3);
        }
    }
}

#[test]
fn powers_mixed_radices_and_primes() {
    for queue in queues() {
        for len in [128, 243, 625, 961, 1000, 1001, 1009, 1024, 2 * 257, 2048] {
            check::<f32>(&queue, &[len], 2);
            check::<f64>(&queue, &[len], 1);
        }
    }
}

#[test]
fn two_and_three_dimensions() {
    let shapes: [&[usize]; 9] =
        [&[16, 16], &[3, 100], &[100, 3], &[37, 41], &[1, 9], &[8, 6, 5], &[5, 1, 7], &[1, 1, 1], &[2, 3, 4, 5]];
    for queue in queues() {
        for shape in shapes {
            check::<f32>(&queue, shape, 3);
            check::<f64>(&queue, shape, 1);
        }
    }
}

#[test]
fn axes_too_long_for_local_memory() {
    for queue in queues() {
        check::<f32>(&queue, &[3 << 12], 1);
        check::<f64>(&queue, &[2, 37 * 256], 1);
    }
    let queue = Queue::new().unwrap();
    check::<f32>(&queue, &[1 << 17], 1);
    check::<f64>(&queue, &[30_030], 2);
    check::<f32>(&queue, &[211 * 223], 1);
}

#[test]
fn long_primes_are_convolved_in_pieces() {
    let [device, host] = queues();
    check::<f32>(&host, &[8209], 1);
    check::<f32>(&device, &[8209], 3);
    // The pieces end in the middle of a plane, and the last is shorter.
    check::<f64>(&device, &[5, 4099], 1);
}

/// Point `k` of the transform by its definition, with small angles and Kahan's summation.
fn direct_sum(input: &[Complex<f64>], k: usize) -> Complex<f64> {
    let len = input.len();
    let (mut sum, mut lost) = (Complex::ZERO, Complex::ZERO);
    for (j, point) in input.iter().enumerate() {
        let quarters = 4 * (j * k % len);
        let whole = (quarters + len / 2) / len;
        let rest = Complex::cis(-FRAC_PI_2 * (quarters as f64 - (whole * len) as f64) / len as f64);
        let term: Complex<f64> = point * rest * (-Complex::<f64>::I).powu(whole as u32) - lost;
        (sum, lost) = (sum + term, (sum + term - sum) - term);
    }
    sum
}

#[test]
fn doubles_are_as_accurate_as_rustfft() {
    let queue = Queue::new().unwrap();
    for len in [961, 1000, 1009, 4099, 8192] {
        let input = noise::<f64>(len);
        let mut data = queue.buffer(&input).unwrap();
        Fft::new(&queue, [len]).unwrap().forward(&mut data).unwrap();
        let exact: Vec<_> = (1..len).step_by(len / 50).map(|k| (k, direct_sum(&input, k))).collect();
        let error =
            |found: &[Complex<f64>]| exact.iter().map(|(k, sum)| (found[*k] - sum).norm_sqr()).sum::<f64>().sqrt();
        let (ours, theirs) = (error(&data.to_vec().unwrap()), error(&by_rustfft(input.clone(), &[len], Forward)));
        assert!(ours <= 1.5 * theirs, "{len} points are off by {ours:e}, and rustfft's by {theirs:e}");
    }
}

#[test]
fn the_inverse_undoes_the_forward_transform_on_a_part_of_a_buffer() {
    for queue in queues() {
        let (plan, input) = (Fft::<f32>::new(&queue, [12, 5]).unwrap(), noise::<f32>(130));
        let (data, mut output) = (queue.buffer(&input).unwrap(), queue.buffer(&input).unwrap());
        plan.forward_into(&data.slice(7..127).unwrap(), &mut output.slice_mut(3..123).unwrap()).unwrap();
        assert_transform(&output.to_vec().unwrap()[3..123], &input[7..127], &[12, 5], Forward);
        plan.inverse(&mut output.slice_mut(3..123).unwrap()).unwrap();

        let found = output.to_vec().unwrap();
        assert!(found[3..123].iter().zip(&input[7..]).all(|(found, first)| (found - first).norm() < 1e-6));
        assert_eq!((&found[..3], &found[123..]), (&input[..3], &input[123..]));
        assert_eq!(data.to_vec().unwrap(), input);
    }
}

#[test]
fn a_nan_spoils_only_its_own_array() {
    for queue in queues() {
        let mut input = noise::<f32>(3 * 37);
        input[40].re = f32::NAN;
        let mut data = queue.buffer(&input).unwrap();
        Fft::new(&queue, [37]).unwrap().forward(&mut data).unwrap();
        let spoilt: Vec<_> = data.to_vec().unwrap().iter().map(|point| point.is_nan()).collect();
        assert_eq!(spoilt, [[false; 37], [true; 37], [false; 37]].concat());
    }
}

#[test]
fn threads_share_a_plan() {
    let queue = Queue::new().unwrap();
    let plan = Fft::<f32>::new(&queue, [48]).unwrap();
    std::thread::scope(|scope| {
        for batch in 1..4 {
            let (plan, queue) = (&plan, &queue);
            scope.spawn(move || {
                let input = noise(48 * batch);
                let mut data = queue.buffer(&input).unwrap();
                plan.forward(&mut data).unwrap();
                assert_transform(&data.to_vec().unwrap(), &input, plan.shape(), Forward);
            });
        }
    });
}

#[test]
fn empty_shapes_and_batches_do_nothing() {
    for queue in queues() {
        for shape in [&[0][..], &[4, 0], &[usize::MAX, usize::MAX, 0], &[1], &[8, 3]] {
            let (plan, mut empty) = (Fft::<f32>::new(&queue, shape).unwrap(), queue.zeroed(0).unwrap());
            plan.forward(&mut empty).unwrap();
            plan.inverse_into(&queue.zeroed(0).unwrap(), &mut empty).unwrap();
            assert_eq!(empty.to_vec().unwrap(), []);
        }
    }
}

#[test]
fn misfits_are_refused_and_leave_the_data_alone() {
    for queue in queues() {
        let (plan, input) = (Fft::<f32>::new(&queue, [4, 3]).unwrap(), noise(30));
        let mut data = queue.buffer(&input).unwrap();
        refused(plan.forward(&mut data), &["fft", "30 elements", "[4, 3]"]);
        refused(plan.inverse_into(&queue.zeroed(24).unwrap(), &mut data), &["`input` has 24", "`output` has 30"]);
        refused(Fft::new(&queue, [0]).unwrap().inverse(&mut data), &["30 elements", "[0]"]);
        assert_eq!(data.to_vec().unwrap(), input);
        refused(Fft::<f32>::new(&queue, []), &["no dimensions"]);
        refused(Fft::<f64>::new(&queue, [usize::MAX]), &["more points than a buffer"]);
        refused(Fft::<f32>::new(&queue, [1 << 32, 1 << 32]), &["[4294967296, 4294967296]", "more points"]);
    }
}

/// Transforms arrays that hold a single 1, so that any point of the result has a simple formula, and goes back.
fn check_impulses(shape: [usize; 2], batch: usize) {
    let queue = Queue::new().unwrap();
    let ([width, height], points) = (shape, shape[0] * shape[1]);
    let (plan, mut data) = (Fft::<f32>::new(&queue, shape).unwrap(), queue.zeroed(points * batch).unwrap());
    let mut random = fastrand::Rng::with_seed(1);
    let impulses = [0, batch / 2, batch - 1].map(|array| (array * points, random.usize(points / 2..points)));
    let impulses = &impulses[..batch.min(3)];
    for (start, at) in impulses {
        data.slice_mut(start + at..=start + at).unwrap().fill(Complex::new(1.0, 0.0)).unwrap();
    }
    plan.forward(&mut data).unwrap();
    for (start, at) in impulses {
        for k in (0..100).map(|_| random.usize(..points)).chain([0, points - 1]) {
            let turns = |j: usize, k: usize, len: usize| (j as u128 * k as u128 % len as u128) as f64 / len as f64;
            let expected =
                Complex::cis(-TAU * (turns(at % width, k % width, width) + turns(at / width, k / width, height)));
            let found = data.get(start + k).unwrap();
            let error = Complex::new(f64::from(found.re), f64::from(found.im)) - expected;
            assert!(error.norm() < 3e-6, "point {k} of {shape:?} from {start} is {found}, not {expected}");
        }
    }
    plan.inverse(&mut data).unwrap();
    for (start, at) in impulses {
        assert!((data.get(start + at).unwrap() - 1.0).norm() < 3e-6 && data.get(*start).unwrap().norm() < 3e-6);
    }
}

#[test]
fn impulses_become_waves() {
    check_impulses([6, 10_000], 3);
}

#[test]
#[ignore = "needs 33 GiB"]
fn huge_batches() {
    check_impulses([1024, 1], (1 << 22) + 1);
    check_impulses([1009, 30], 71_000);
    check_impulses([8209, 1], 262_000);
}

#[test]
#[ignore = "needs 49 GiB"]
fn huge_arrays() {
    check_impulses([3 << 30, 1], 1);
    check_impulses([50_000, 50_000], 1);
}
