//! Reductions of everything, and along axes.

use crate::support::{
    Twins, is_tuned_as_gpu, narrowed, queues, ran_in_own_process, random_shape, refused, trials, watching_for,
};
use cl_algorithms::random::Philox;
use cl_array::SliceElem;
use cl_array::prelude::*;
use cl_runtime::prelude::*;
use fastrand::Rng;
use ndarray::ArrayD;

#[test]
fn sums_along_any_axes_are_those_of_ndarray() {
    for (queue, seed) in trials(8) {
        let random = &mut Rng::with_seed(seed);
        let shape = random_shape(random);
        let (a, b) = (Twins::new(&queue, &shape, random), narrowed(&shape, random));
        let b = Twins::new(&queue, &b, random);
        let axes = Vec::from_iter((0..shape.len()).filter(|_| random.u8(..3) > 0).map(Axis));
        let products = &a.theirs() * &b.theirs();
        let expected = axes.iter().rev().fold(products, |sums, axis| sums.sum_axis(ndarray::Axis(axis.0)));
        let found = (a.ours() * b.ours()).sum_axis(&axes[..]).unwrap();
        assert_eq!(found.to_ndarray().unwrap(), expected, "seed {seed} on {queue:?}");
    }
}

#[test]
fn sums_of_long_rows_are_swept_on_a_cpu() {
    if ran_in_own_process("sums_of_long_rows") {
        return;
    }
    let (queue, random) = (Queue::new().unwrap(), &mut Rng::with_seed(1));
    let rows = 16 * queue.device().compute_units().max(16) + 5;
    // Each case has a shape, the axis, the step along the rows, and whether it suits a sweep.
    let cases: [(&[usize], usize, isize, bool); 8] = [
        (&[16 * rows, 257], 0, 1, true),
        (&[rows, 256], 0, 1, true),
        (&[rows, 271], 0, -1, true),
        (&[rows / 4, 5, 300], 1, 1, true),
        (&[rows, 255], 0, 1, false),
        (&[rows, 600], 0, 2, false),
        (&[rows, 300], 1, 1, false),
        (&[40, 1000], 0, 1, false),
    ];
    for (shape, axis, step, suits) in cases {
        let values = ArrayD::from_shape_simple_fn(shape, || random.i64(-99..100));
        let mut entries = vec![SliceElem::from(..); shape.len()];
        entries[shape.len() - 1] = SliceElem::from(..).step_by(step);
        let all = Array::from_ndarray(&queue, &values).unwrap();
        let ours = all.slice(&entries).unwrap();
        let theirs = values.slice_axis(ndarray::Axis(shape.len() - 1), ndarray::Slice::new(0, None, step));
        let sums = || (ours * ours - ours).sum_axis(Axis(axis)).unwrap().to_ndarray().unwrap();
        let (sums, is_swept) = watching_for("sweep_rows", sums);
        assert_eq!(sums, (&theirs * &theirs - &theirs).sum_axis(ndarray::Axis(axis)), "{shape:?}");
        assert_eq!(is_swept, suits && !is_tuned_as_gpu(&queue), "{shape:?}");
    }

    let ramp = closure!(|[row, column]: [usize; 2]| (row + 300 - column) % 300);
    let ramp = Array::from_shape_fn(&queue, [rows.max(300), 300], ramp).unwrap();
    assert_eq!(ramp.argmin_axis(Axis(0)).unwrap().to_vec().unwrap(), Vec::from_iter(0..300));
    refused((&ramp / &ramp).sum_axis(Axis(0)).and_then(|sums| sums.to_vec()), &["attempt to divide by zero"]);
}

#[test]
fn sums_of_long_lines_take_groups_on_a_gpu() {
    if ran_in_own_process("sums_of_long_lines") {
        return;
    }
    let (queue, random) = (Queue::new().unwrap(), &mut Rng::with_seed(2));
    // Each case has a shape, the axis, and whether it suits groups.
    let cases: [(&[usize], usize, bool); 11] = [
        (&[3, 256], 1, true),
        (&[3, 383], 1, true),
        (&[2, 2, 1001], 2, true),
        (&[2, 70_001], 1, true),
        (&[1025, 3], 0, true),
        (&[64, 64], 0, true),
        (&[2, 1567, 65], 1, true),
        (&[3, 255], 1, false),
        (&[1023, 3], 0, false),
        (&[63, 64], 0, false),
        (&[300, 5], 1, false),
    ];
    for (shape, axis, suits) in cases {
        let theirs = ArrayD::from_shape_simple_fn(shape, || random.i64(-99..100));
        let ours = Array::from_ndarray(&queue, &theirs).unwrap();
        let sums = || (&ours * &ours - &ours).sum_axis(Axis(axis)).unwrap().to_ndarray().unwrap();
        let (sums, has_groups) = watching_for("reduce_blocks", sums);
        assert_eq!(sums, (&theirs * &theirs - &theirs).sum_axis(ndarray::Axis(axis)), "{shape:?}");
        assert_eq!(has_groups, suits && is_tuned_as_gpu(&queue), "{shape:?}");
    }

    let ramp = closure!(|[row, column]: [usize; 2]| (row + 300 - column) % 300);
    let ramp = Array::from_shape_fn(&queue, [601, 300], ramp).unwrap();
    assert_eq!(ramp.argmin_axis(Axis(0)).unwrap().to_vec().unwrap(), Vec::from_iter(0..300));
    refused((&ramp / &ramp).sum_axis(Axis(1)).and_then(|sums| sums.to_vec()), &["attempt to divide by zero"]);

    let wide = Array::from_elem(&queue, [64, 64], [1u64; 9]).unwrap();
    let add = closure!(|a: [u64; 9], b: [u64; 9]| std::array::from_fn::<_, 9, _>(|word| a[word] + b[word]));
    let (sums, has_groups) = watching_for("reduce_blocks", || wide.reduce_axis(Axis(0), [0; 9], add).unwrap().to_vec());
    assert_eq!((sums.unwrap(), has_groups), (vec![[64; 9]; 64], false));
}

#[test]
fn the_first_extreme_is_found() {
    let first_greatest = |values: Vec<i64>| values.iter().position(|value| Some(value) == values.iter().max()).unwrap();
    for (queue, seed) in trials(3) {
        let random = &mut Rng::with_seed(seed);
        let shape = Vec::from_iter(random_shape(random).into_iter().map(|len| len.clamp(1, 300)));
        let a = Twins::new(&queue, &shape, random);
        let (index, least) = (a.ours().argmin().unwrap(), *a.theirs().iter().min().unwrap());
        let (expected, _) = a.theirs().indexed_iter().find(|(_, value)| **value == least).unwrap();
        assert_eq!(ndarray::IxDyn(&index), expected, "seed {seed} on {queue:?}");
        if let Some(axis) = random.choice(0..shape.len()) {
            let expected = a.theirs().map_axis(ndarray::Axis(axis), |line| first_greatest(line.to_vec()));
            assert_eq!(a.ours().argmax_axis(Axis(axis)).unwrap().to_ndarray().unwrap(), expected, "seed {seed}");
        }
    }
}

#[test]
fn sums_of_floats_are_accurate_and_repeat_in_any_shape() {
    let queue = Queue::new().unwrap();
    let values =
        Array::random(&queue, 4 << 20, 1, closure!(|random: &mut Philox| 1000.0 + random.uniform::<f32>())).unwrap();
    for (shape, axis) in [([4, 1 << 20], 1), ([1 << 20, 4], 0), ([1 << 20, 4], 1), ([2048, 2048], 0)] {
        let a = values.to_shape(shape).unwrap();
        let exact = a.to_ndarray().unwrap().mapv(f64::from).sum_axis(ndarray::Axis(axis));
        let [sums, again] = [(); 2].map(|()| a.sum_axis(Axis(axis)).unwrap().to_vec().unwrap());
        assert!(sums == again, "{shape:?}");
        assert!(sums.iter().zip(exact).all(|(sum, exact)| (f64::from(*sum) / exact - 1.0).abs() < 1e-6), "{shape:?}");
    }
    let (variance, exact) = (values.var(0.0).unwrap(), values.to_ndarray().unwrap().mapv(f64::from).var(0.0));
    assert!((f64::from(variance) / exact - 1.0).abs() < 1e-4, "{variance} is not {exact}");
}

#[test]
fn each_reduction_gives_its_value() {
    for queue in queues() {
        let a = Array::from_shape_vec(&queue, [2, 3], vec![f32::NAN, 2.0, 6.0, 1.0, 4.0, 2.0]).unwrap();
        assert_eq!((a.min().unwrap(), a.argmax().unwrap()), (1.0, vec![0, 2]));
        assert_eq!(a.max_axis(Axis(0)).unwrap().to_vec().unwrap(), [1.0, 4.0, 6.0]);
        assert_eq!(a.gt(0.0).all_axis(Axis(1)).unwrap().to_vec().unwrap(), [false, true]);
        assert!(a.is_nan().any().unwrap());
        let right = a.slice(s![.., 1..]).unwrap();
        assert_eq!((right.mean().unwrap(), right.product().unwrap()), (3.5, 96.0));
        assert_eq!(right.std_axis(Axis(0), 0.0).unwrap().to_vec().unwrap(), [1.0, 2.0]);
        assert_eq!(right.cast::<u32>().reduce(0, closure!(|a: u32, b: u32| a | b)).unwrap(), 6);
    }
}

#[test]
fn empty_axes_and_wrong_ones() {
    let queue = Queue::host();
    let none = Array::<f32>::zeros(&queue, [0, 3]).unwrap();
    assert_eq!((none.sum().unwrap(), none.product().unwrap(), none.gt(0.0).all().unwrap()), (0.0, 1.0, true));
    assert_eq!(none.sum_axis(Axis(0)).unwrap().to_vec().unwrap(), [0.0; 3]);
    assert_eq!(none.max_axis(Axis(1)).unwrap().shape(), [0]);
    assert_eq!(none.var_axis(Axis(1), 1.0).unwrap().shape(), [0]);
    refused(none.min_axis(Axis(0)), &["min", "[0, 3] has no elements"]);
    refused(none.mean(), &["mean", "[0, 3] has no elements"]);
    refused(none.argmax(), &["argmax", "[0, 3] has no elements"]);
    refused(none.sum_axis(Axis(2)), &["[0, 3] has no axis 2"]);
    refused(none.sum_axis([Axis(1), Axis(1)]), &["axis 1 is named twice"]);
    refused(none.var_axis(Axis(1), 4.0), &["`ddof` is 4", "3 terms"]);
    refused(Array::<u8>::zeros(&queue, 256).unwrap().mean(), &["`u8` cannot count 256 terms"]);
    refused(Array::<half::f16>::zeros(&queue, 70_000).unwrap().mean(), &["cannot count 70000 terms"]);
    refused(none.std(1.0), &["std", "[0, 3] has no elements"]);
}
