//! Steps that combine each element with a total of its line. With a GPU's tuning, long rows take one kernel.

use crate::support::{
    Twins, is_tuned_as_gpu, narrowed, queues, ran_in_own_process, random_shape, refused, trials, watching_for,
};
use cl_algorithms::random::Philox;
use cl_array::prelude::*;
use cl_runtime::prelude::*;
use fastrand::Rng;
use ndarray::ArrayD;

/// Three steps, of which the last has a total of another type.
fn through_steps(source: impl Expression<Elem = i64>, axis: usize) -> ArrayD<i64> {
    let count_odd = closure!(|value: i64| u32::from(value % 2 != 0));
    let lines = source.lines(Axis(axis)).zip_max(closure!(|value: i64, greatest: i64| greatest - value));
    let lines = lines.zip_sum(closure!(|value: i64, sum: i64| value * 3 + sum));
    let lines = lines.zip_reduced(
        count_odd,
        closure!(|a: u32, b: u32| a + b),
        closure!(|value: i64, odd: u32| value - i64::from(odd)),
    );
    lines.eval().unwrap().to_ndarray().unwrap()
}

fn through_steps_on_host(mut values: ArrayD<i64>, axis: usize) -> ArrayD<i64> {
    for mut line in values.lanes_mut(ndarray::Axis(axis)) {
        let greatest = line.iter().copied().max().unwrap_or_default();
        line.mapv_inplace(|value| greatest - value);
        let sum = line.sum();
        line.mapv_inplace(|value| value * 3 + sum);
        line -= line.iter().filter(|value| *value % 2 != 0).count() as i64;
    }
    values
}

#[test]
fn steps_along_any_axis_are_those_of_a_loop() {
    for (queue, seed) in trials(2) {
        let random = &mut Rng::with_seed(seed);
        let shape = random_shape(random);
        let Some(axis) = random.choice(0..shape.len()) else { continue };
        let (a, b) = (Twins::new(&queue, &shape, random), narrowed(&shape, random));
        let b = Twins::new(&queue, &b, random);
        let expected = through_steps_on_host(&a.theirs() * &b.theirs(), axis);
        assert_eq!(through_steps(a.ours() * b.ours(), axis), expected, "seed {seed} on {queue:?}");
    }
}

#[test]
fn rows_need_not_fill_their_groups() {
    if ran_in_own_process("rows_need_not_fill_their_groups") {
        return;
    }
    let (queue, random) = (Queue::new().unwrap(), &mut Rng::with_seed(1));
    let shapes: [&[usize]; 8] =
        [&[128], &[3, 129], &[3, 511], &[2, 1, 3, 1000], &[2, 3, 2, 2, 131], &[2, 8193], &[2, 16384], &[16385]];
    for shape in shapes {
        let values = ArrayD::from_shape_simple_fn(shape, || random.i64(-99..100));
        let (a, last) = (Array::from_ndarray(&queue, &values).unwrap(), shape.len() - 1);
        // Axes that are strided otherwise than the result's keep slots of their own.
        let b = Twins::new(&queue, &[&shape[..last], &[1]].concat(), random);
        let expected = through_steps_on_host(&values * &b.theirs(), last);
        let (found, is_one_kernel) = watching_for("store_lines", || through_steps(a.view() * b.ours(), last));
        assert_eq!(found, expected, "{shape:?}");
        assert_eq!(is_one_kernel, is_tuned_as_gpu(&queue) && shape[last] <= 16384, "{shape:?}");
    }
}

#[test]
fn a_softmax_is_accurate_and_repeats_its_bits() {
    let queue = Queue::new().unwrap();
    let scores = Array::random(&queue, [5, 4096], 3, closure!(|random: &mut Philox| 90.0 + random.normal::<f32>()));
    let scores = scores.unwrap();
    let backwards = scores.slice(s![1.., 7..;-1]).unwrap();
    let weights = backwards.lines(Axis(1)).zip_max(closure!(|score: f32, max: f32| (score - max).exp()));
    let softmax = weights.zip_sum(closure!(|weight: f32, sum: f32| weight / sum));
    let [found, again] = [(); 2].map(|()| softmax.eval().unwrap().to_ndarray().unwrap());
    assert!(found == again);

    let weights = backwards.to_ndarray().unwrap().mapv(|score| f64::from(score).exp());
    let exact = &weights / &weights.sum_axis(ndarray::Axis(1)).insert_axis(ndarray::Axis(1));
    assert!(found.iter().zip(exact).all(|(found, exact)| (f64::from(*found) / exact - 1.0).abs() < 2e-6));
}

#[test]
fn empty_lines_wrong_axes_and_faults() {
    for queue in queues() {
        let shares = |shape: [usize; 2], axis| {
            let zeros = Array::<i32>::zeros(&queue, shape).unwrap();
            zeros.lines(Axis(axis)).zip_sum(closure!(|value: i32, sum: i32| value / sum)).eval()
        };
        assert_eq!(shares([3, 0], 1).unwrap().shape(), [3, 0]);
        assert_eq!(shares([0, 300], 1).unwrap().shape(), [0, 300]);
        refused(shares([3, 0], 2), &["lines", "[3, 0] has no axis 2"]);
        refused(shares([2, 300], 1).and_then(|shares| shares.to_vec()), &["attempt to divide by zero"]);
    }
}
