//! `ndarray`.

use cl_runtime::prelude::*;
use ndarray::{Array, Array2, Array3, ArrayD, IxDyn, ShapeBuilder, arr0, array, s};

fn cube() -> Array3<i32> {
    Array::from_shape_fn((3, 4, 5), |(z, y, x)| (100 * z + 10 * y + x) as i32)
}

#[test]
fn any_strides_go_in_and_come_out() {
    let (queue, cube, row) = (Queue::new().unwrap(), cube(), array![7, 8]);
    let views = [
        cube.view(),
        cube.t(),
        cube.view().permuted_axes([1, 0, 2]),
        cube.slice(s![..;-1, 1..;2, ..;-3]),
        cube.slice(s![..;-1, ..;-1, ..;-1]),
        cube.slice(s![.., 2..2, ..]),
        row.broadcast((2, 3, 2)).unwrap(),
    ];
    for view in views {
        let mut buffer = queue.buffer_from_array(&view).unwrap();
        assert_eq!(buffer.to_vec().unwrap(), Vec::from_iter(view.iter().copied()));
        assert_eq!(buffer.to_array(view.dim()).unwrap(), view);
        buffer.fill(0).unwrap();
        buffer.write_array(&view).unwrap();
        for mut target in [Array3::zeros(view.dim()), Array3::zeros(view.dim().f())] {
            buffer.read_into_array(&mut target).unwrap();
            assert_eq!(target, view);
        }
    }
}

#[test]
fn reading_into_a_view_leaves_the_rest_alone() {
    let mut target = Array2::from_elem((2, 4), None);
    let buffer = Queue::new().unwrap().buffer(&[Some(1u8), Some(2), Some(3), Some(4)]).unwrap();
    buffer.read_into_array(&mut target.slice_mut(s![..;-1, ..;2])).unwrap();
    assert_eq!(target, array![[Some(3), None, Some(4), None], [Some(1), None, Some(2), None]]);
}

#[test]
fn any_number_of_axes_will_do() {
    let queue = Queue::new().unwrap();
    assert_eq!(queue.buffer_from_array(&arr0(5u8)).unwrap().to_array(()).unwrap(), arr0(5));
    let dynamic: ArrayD<i32> = cube().into_dyn();
    assert_eq!(queue.buffer_from_array(&dynamic).unwrap().to_array(IxDyn(&[3, 4, 5])).unwrap(), dynamic);
}

#[test]
fn shapes_that_do_not_fit_are_refused() {
    let queue = Queue::new().unwrap();
    let mut buffer = queue.zeroed::<i32>(6).unwrap();
    let errors = [
        buffer.to_array((3, 4, 5)).unwrap_err(),
        buffer.write_array(&cube()).unwrap_err(),
        buffer.read_into_array(&mut cube()).unwrap_err(),
    ];
    for error in errors {
        assert!(error.to_string().contains("[3, 4, 5] does not fit a buffer of 6 elements"), "{error}");
    }
    assert!(buffer.to_array((usize::MAX, 3)).is_err());
    assert!(queue.zeroed::<i32>(0).unwrap().to_array((0, usize::MAX)).is_err());
    assert!(queue.buffer_from_array(&arr0(1u64).broadcast((1 << 30, 1 << 30)).unwrap()).is_err());
}
