//! Operators, methods and assignments.

use crate::support::{Twins, narrowed, queues, ran_in_own_process, random_shape, refused, trials};
use cl_array::prelude::*;
use cl_runtime::prelude::*;
use cl_runtime::{Activity, Profiler};
use fastrand::Rng;

#[test]
fn any_shapes_and_strides_broadcast_as_in_ndarray() {
    for (queue, seed) in trials(10) {
        let random = &mut Rng::with_seed(seed);
        let shape = random_shape(random);
        let [a, b, c] = [(); 3].map(|()| Twins::new(&queue, &narrowed(&shape, random), random));
        let found = (3 - a.ours() * b.ours() + -c.ours() % 7).eval().unwrap();
        let expected = 3 - &a.theirs() * &b.theirs() + -&c.theirs() % 7;
        assert_eq!(found.to_ndarray().unwrap(), expected, "seed {seed} on {queue:?}");
    }
}

#[test]
fn an_update_touches_only_its_slice() {
    for (queue, seed) in trials(6) {
        let random = &mut Rng::with_seed(seed);
        let shape = random_shape(random);
        let (mut target, values) = (Twins::new(&queue, &shape, random), narrowed(&shape, random));
        let values = Twins::new(&queue, &values, random);
        let (mut ours, mut theirs) = target.both_mut();
        ours.zip_mut_with(values.ours() * 2, closure!(|old: i64, value: i64| old - value)).unwrap();
        theirs -= &(&values.theirs() * 2);
        assert!(target.agree(), "seed {seed} on {queue:?}");
    }
}

#[test]
fn a_fold_stays_inside_the_expression() {
    for (queue, seed) in trials(6) {
        let random = &mut Rng::with_seed(seed);
        let shape = random_shape(random);
        let Some(axis) = random.choice(0..shape.len()) else { continue };
        let a = Twins::new(&queue, &shape, random);
        let expected = a.theirs().fold_axis(ndarray::Axis(axis), 1, |total, x| (total * 3 + x) % 1009);
        let b = Twins::new(&queue, &narrowed(expected.shape(), random), random);
        let found = a.ours().fold_axis(Axis(axis), 1, closure!(|total: i64, x: i64| (total * 3 + x) % 1009)) + b.ours();
        assert_eq!(found.eval().unwrap().to_ndarray().unwrap(), expected + b.theirs(), "seed {seed} on {queue:?}");
    }
}

#[test]
fn floats_complex_numbers_and_casts() {
    for queue in queues() {
        let values = [-2.5f32, 0.0, 0.3, 300.7, f32::NAN];
        let x = Array::from_vec(&queue, values.into()).unwrap();
        let chosen = x.lt(0.1).if_else(x.abs().sqrt(), 2.0 / &x).clamp(0.0, 6.0);
        let (chosen, bytes, flags) =
            cl_array::eval_all((chosen, x.cast::<u8>(), !x.is_nan() & x.cast::<bool>())).unwrap();
        let expected = values.map(|x| if x < 0.1 { x.abs().sqrt() } else { 2.0 / x }.min(6.0));
        assert_eq!(chosen.to_vec().unwrap()[..4], expected[..4]);
        assert_eq!(bytes.to_vec().unwrap(), values.map(|x| x as u8));
        assert_eq!(flags.to_vec().unwrap(), [true, false, true, true, false]);

        let x = x.slice(s![..3]).unwrap();
        let z = (Complex::new(0.0f32, 1.0) * x).exp() * 2.0f32;
        let error = ((z.re() - 2.0 * x.cos()).abs() + (z.conj().im() + x.sin() * 2.0).abs()).max().unwrap();
        assert!(error < 1e-5, "{error} on {queue:?}");
    }
}

#[test]
fn integers_have_signs_and_shifts() {
    fn magnitudes<T: DeviceFloat>(values: &Array<T>) -> Vec<T> {
        values.abs().eval().unwrap().to_vec().unwrap()
    }
    for queue in queues() {
        let (a, places) =
            (Array::from_vec(&queue, vec![-6, 0, 5]).unwrap(), Array::from_vec(&queue, vec![1u8, 2, 3]).unwrap());
        assert_eq!((a.abs() * 10 + a.signum()).eval().unwrap().to_vec().unwrap(), [59, 0, 51]);
        assert_eq!(((&a << &places) >> 1).eval().unwrap().to_vec().unwrap(), [-6, 0, 20]);
        assert_eq!((1 << &places).eval().unwrap().to_vec().unwrap(), [2, 4, 8]);
        assert_eq!(magnitudes(&Array::from_vec(&queue, vec![-1.5, 2.0]).unwrap()), [1.5, 2.0]);
    }
}

#[test]
fn a_nan_spreads_through_minimum_and_maximum() {
    for queue in queues() {
        let [a, b] = [[1.0, 4.0, f32::NAN, 0.0], [3.0, 2.0, 0.0, f32::NAN]];
        let [a, b] = [a, b].map(|values| Array::from_vec(&queue, values.into()).unwrap());
        let (least, most) = cl_array::eval_all((a.minimum(&b), a.lazy().maximum(&b))).unwrap();
        assert_eq!(format!("{least} {most}"), "[1, 2, NaN, NaN] [3, 4, NaN, NaN]");
    }
}

#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
struct Particle {
    mass: f32,
    is_charged: bool,
}

#[test]
fn elements_may_be_the_users_own() {
    for queue in queues() {
        let make = closure!(|[i, j]: [usize; 2]| Particle { mass: (i + j) as f32, is_charged: j == 1 });
        let (mut particles, gain) = (Array::from_shape_fn(&queue, [2, 2], make).unwrap(), 10.0f32);
        particles.mapv_inplace(closure!(|p: Particle| Particle { mass: p.mass * gain, ..p })).unwrap();
        let field = Array::linspace(&queue, 1.0f32, 3.0, 2).unwrap();
        let forces =
            particles.t().zip(&field, closure!(|p: Particle, field: f32| p.is_charged.then_some(p.mass * field)));
        assert_eq!(forces.eval().unwrap().to_vec().unwrap(), [None, None, Some(10.0), Some(60.0)]);
    }
}

#[test]
#[allow(clippy::op_ref, clippy::needless_borrows_for_generic_args, reason = "that is what it tests")]
fn borrows_are_spelled_as_in_ndarray() {
    let a = Array::from_shape_vec(&Queue::host(), &[2], vec![3, -4]).unwrap();
    let shifted = &a - 1;
    let squares = (&shifted * &shifted + 2 * &shifted).eval().unwrap();
    assert_eq!(squares.get(&squares.argmax().unwrap()).unwrap(), 15);
}

#[test]
fn mistakes_name_their_shapes() {
    let queue = Queue::host();
    let (mut a, b) = (Array::<i32>::zeros(&queue, (2, 3)).unwrap(), Array::<i32>::zeros(&queue, [4, 1, 2]).unwrap());
    refused((&a + 1 - &b).eval(), &["[2, 3]", "[4, 1, 2]"]);
    refused((&a * &b).sum(), &["[2, 3]", "[4, 1, 2]"]);
    refused(a.assign(&b), &["[4, 1, 2] does not broadcast to [2, 3]"]);
    refused(a.fold_axis(Axis(2), 0, closure!(|a: i32, b: i32| a + b)).eval(), &["[2, 3] has no axis 2"]);
    refused(Array::<u8>::zeros(&queue, [1; 7]), &["more than 6 axes"]);
    refused(Array::<u8>::zeros(&queue, [usize::MAX, 0]), &["too many elements"]);
    refused(Array::from_shape_vec(&queue, [2, 2], vec![1, 2, 3]), &["[2, 2] has 4 elements, and not 3"]);
    refused((1 / &a).eval().and_then(|quotients| quotients.to_vec()), &["attempt to divide by zero"]);
}

#[test]
fn a_hundred_arrays_fit_any_device() {
    macro_rules! sum {
        ($arrays:ident: $($ten:literal)*) => { sum!(@ $arrays, &$arrays[100], $($ten)*) };
        (@ $arrays:ident, $total:expr, $ten:literal $($rest:literal)*) => {
            sum!(@ $arrays, $total + &$arrays[$ten] + &$arrays[$ten + 1] + &$arrays[$ten + 2] + &$arrays[$ten + 3] + &$arrays[$ten + 4]
                + &$arrays[$ten + 5] + &$arrays[$ten + 6] + &$arrays[$ten + 7] + &$arrays[$ten + 8] + &$arrays[$ten + 9], $($rest)*)
        };
        (@ $arrays:ident, $total:expr,) => { $total };
    }
    for queue in queues() {
        let arrays = Vec::from_iter((0..=100).map(|number| Array::from_vec(&queue, vec![number, 1]).unwrap()));
        assert_eq!(sum!(arrays: 0 10 20 30 40 50 60 70 80 90).eval().unwrap().to_vec().unwrap(), [5050, 101]);
        assert_eq!(sum!(arrays: 0 10 20).sum().unwrap(), 435 + 100 + 31);
    }
}

#[test]
fn an_expression_is_one_kernel_and_new_shapes_share_its_program() {
    if ran_in_own_process("an_expression_is_one_kernel") {
        return;
    }
    let queue = Queue::new().unwrap();
    let profiler = Profiler::start();
    for size in 20..120 {
        let (a, b) =
            (Array::<f32>::ones(&queue, [size, size + 1]).unwrap(), Array::<f32>::ones(&queue, size + 1).unwrap());
        let result = (&a * size as f32 + (&b - 1.0).sin()).eval().unwrap();
        assert_eq!(result.get([size - 1, size]).unwrap(), size as f32);
    }
    let timings = profiler.stop();
    let count = |activity: Activity| -> u64 {
        let ours =
            timings.totals().into_iter().filter(|total| total.activity == activity && total.name == "store_elements");
        ours.map(|total| total.count).sum()
    };
    assert_eq!(count(Activity::Kernel), 100);
    assert!(count(Activity::Build) <= 4, "{timings}");
}
