//! Large launches, which get programs of their own.

use crate::support::{is_tuned_as_gpu, ran_in_own_process, ran_in_own_process_with, watching_for};
use cl_array::prelude::*;
use cl_runtime::prelude::*;
use fastrand::Rng;
use ndarray::ArrayD;

#[test]
fn large_arrays_are_permuted_in_every_way() {
    let (queue, random) = (Queue::new().unwrap(), &mut Rng::with_seed(1));
    let theirs = ArrayD::from_shape_simple_fn(&[103, 101, 102][..], || random.i32(-99..100));
    let ours = Array::from_ndarray(&queue, &theirs).unwrap();
    for order in [[0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        let found = (ours.view().permuted_axes(order).unwrap() + 1).eval().unwrap();
        assert!(found.to_ndarray().unwrap() == &theirs.view().permuted_axes(&order[..]) + 1, "{order:?}");
    }
}

#[test]
fn a_transposed_array_is_read_in_strips_on_a_cpu() {
    if ran_in_own_process("read_in_strips") {
        return;
    }
    let (queue, random) = (Queue::new().unwrap(), &mut Rng::with_seed(1));
    // Each case has the shape before it is transposed, and whether it suits strips.
    let cases: [(&[usize], bool); 5] =
        [(&[256, 16], true), (&[301, 513], true), (&[257, 2, 3, 19], true), (&[255, 300], false), (&[300, 15], false)];
    for (shape, suits) in cases {
        let theirs = ArrayD::from_shape_simple_fn(shape, || random.i32(-99..100));
        let ours = Array::from_ndarray(&queue, &theirs).unwrap();
        let mut sums = Array::<i32>::ones(&queue, ours.t().shape()).unwrap();
        let add = || {
            sums.zip_mut_with(ours.t(), closure!(|old: i32, value: i32| old + value)).and_then(|()| sums.to_ndarray())
        };
        let (sums, has_strips) = watching_for("store_strips", add);
        assert_eq!(sums.unwrap(), &theirs.t() + 1, "{shape:?}");
        assert_eq!(has_strips, suits && !is_tuned_as_gpu(&queue), "{shape:?}");
    }
}

/// A check that stays in a kernel with barriers makes it several times as slow.
#[test]
fn reductions_and_lines_keep_no_checks() {
    let folder = tempfile::tempdir().unwrap();
    if ran_in_own_process_with("keep_no_checks", &[("CL_RUNTIME_DUMP", folder.path())]) {
        let programs = Vec::from_iter(std::fs::read_dir(&folder).unwrap().map(|file| file.unwrap().path()));
        assert!(programs.len() > 3);
        for program in programs {
            let source = std::fs::read_to_string(program).unwrap();
            assert!(!source.contains("faults"), "{source}");
        }
        return;
    }
    let queue = Queue::new().unwrap();
    for shape in [[700, 131], [33, 4100]] {
        let a = Array::<f32>::ones(&queue, shape).unwrap();
        for (axis, len) in shape.into_iter().enumerate() {
            assert_eq!((&a * &a).sum_axis(Axis(axis)).unwrap().get([1]).unwrap(), len as f32);
        }
        let centred = a.lines(Axis(1)).zip_sum(closure!(|value: f32, sum: f32| value - sum)).eval().unwrap();
        assert_eq!(centred.get([1, 1]).unwrap(), 1.0 - shape[1] as f32);
    }
}
