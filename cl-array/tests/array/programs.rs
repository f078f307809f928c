//! Large launches, for which a GPU's tuning makes programs of their own.

use crate::support::ran_in_own_process_with;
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
        for axis in 0..2 {
            assert_eq!((&a * &a).sum_axis(Axis(axis)).unwrap().get([1]).unwrap(), shape[axis] as f32);
        }
        let centred = a.lines(Axis(1)).zip_sum(closure!(|value: f32, sum: f32| value - sum)).eval().unwrap();
        assert_eq!(centred.get([1, 1]).unwrap(), 1.0 - shape[1] as f32);
    }
}
