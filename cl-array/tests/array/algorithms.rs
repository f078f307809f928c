//! Products, sorts, scans and transforms along each axis.

use crate::support::{Twins, queues, refused};
use cl_array::prelude::*;
use cl_runtime::prelude::*;
use fastrand::Rng;
use ndarray::{Ix1, Ix2};

#[test]
fn lines_are_sorted_and_summed() {
    let shapes: [&[usize]; 3] = [&[3, 5, 4], &[17], &[2, 0]];
    for (queue, shape) in queues().iter().flat_map(|queue| shapes.map(|shape| (queue, shape))) {
        let a = Twins::new(queue, shape, &mut Rng::with_seed(3));
        for axis in 0..shape.len() {
            let (mut sorted, mut sums) = (a.theirs().to_owned(), a.theirs().to_owned());
            for mut line in sorted.lanes_mut(ndarray::Axis(axis)) {
                let mut values = line.to_vec();
                values.sort();
                line.assign(&ndarray::arr1(&values));
            }
            sums.accumulate_axis_inplace(ndarray::Axis(axis), |before, sum| *sum += before);
            assert_eq!(a.ours().sorted(Axis(axis)).unwrap().to_ndarray().unwrap(), sorted);
            assert_eq!(a.ours().cumsum(Axis(axis)).unwrap().to_ndarray().unwrap(), sums);
        }
    }
}

#[test]
fn products_take_any_strides() {
    for queue in queues() {
        let all = ndarray::Array::from_shape_fn([5, 6], |(i, j)| (i * 7 + j * j) as f32);
        let a = Array::from_ndarray(&queue, &all).unwrap();
        let (part, row) = (a.slice(s![..;-1, 1..4]).unwrap(), a.index_axis(Axis(0), 2).unwrap());
        let product = a.t().dot(&part).unwrap().to_ndarray().unwrap();
        assert_eq!(product.into_dimensionality::<Ix2>().unwrap(), all.t().dot(&all.slice(ndarray::s![..;-1, 1..4])));
        let image = a.dot(&row).unwrap().to_ndarray().unwrap();
        assert_eq!(image.into_dimensionality::<Ix1>().unwrap(), all.dot(&all.row(2)));
        assert_eq!(row.dot(&row).unwrap().get(()).unwrap(), all.row(2).dot(&all.row(2)));
        let none = a.slice(s![..0, ..2]).unwrap();
        assert_eq!(none.t().dot(&none).unwrap().to_vec().unwrap(), [0.0; 4]);
        refused(a.dot(&a), &["[5, 6] and [5, 6] have no product"]);
    }
}

#[test]
fn a_transform_runs_down_the_columns() {
    for queue in queues() {
        let values = [3.0f32, 1.0, 1.0, 1.0, -1.0, 1.0, 1.0, 1.0].map(Complex::from);
        let a = Array::from_shape_vec(&queue, [4, 2], values.into()).unwrap();
        let spectra = a.fft(Axis(0)).unwrap();
        assert_eq!(spectra.to_vec().unwrap(), [4.0, 4.0, 4.0, 0.0, 0.0, 0.0, 4.0, 0.0].map(Complex::from));
        assert_eq!(spectra.ifft(Axis(0)).unwrap().to_vec().unwrap(), values);
    }
}
