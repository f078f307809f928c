//! Each algorithm once, over several tiles, against plain Rust.

use cl_algorithms::{Fft, Matrix, MatrixMut, MatrixSize};
use cl_runtime::prelude::*;
use fastrand::Rng;

pub fn check_all(queue: &Queue) {
    let mut random = Rng::with_seed(1);
    let values = Vec::from_iter((0..20_011).map(|_| random.u32(..1000)));
    folds(queue, &values);
    selection(queue, &values);
    sorts(queue, &values);
    matrices(queue, &values);
    for len in [60, 4096] {
        transform(queue, &values[..2 * len]);
    }
}

fn folds(queue: &Queue, values: &[u32]) {
    let input = queue.buffer(values).unwrap();
    let total: u32 = values.iter().sum();
    let add = closure!(|a: u32, b: u32| a + b);
    assert_eq!(cl_algorithms::sum(queue, &input).unwrap().get(0).unwrap(), total);
    assert_eq!(cl_algorithms::reduce(queue, &input, 5, add).unwrap().get(0).unwrap(), total + 5);

    let least = values.iter().copied().enumerate().min_by_key(|(_, value)| *value);
    assert_eq!(cl_algorithms::min_with_index(queue, &input).unwrap().get(0).unwrap(), least);

    let mut sums = queue.scratch(values.len()).unwrap();
    cl_algorithms::inclusive_scan(queue, &input, &mut sums, add).unwrap();
    let running = values.iter().scan(0, |sum, value| {
        *sum += value;
        Some(*sum)
    });
    assert!(sums.to_vec().unwrap().into_iter().eq(running));
}

fn selection(queue: &Queue, values: &[u32]) {
    let input = queue.buffer(values).unwrap();
    let mut kept = queue.scratch(values.len()).unwrap();
    let count = cl_algorithms::filter(queue, &input, &mut kept, closure!(|value: u32| value < 300)).unwrap();
    let kept = &kept.to_vec().unwrap()[..count.get(0).unwrap()];
    assert!(kept.iter().eq(values.iter().filter(|value| **value < 300)));

    let mut counts = queue.scratch(10).unwrap();
    cl_algorithms::histogram(queue, &input, &mut counts, closure!(|value: u32| value as usize / 100)).unwrap();
    let expected = (0..10).map(|bin| values.iter().filter(|value| **value / 100 == bin).count());
    assert!(counts.to_vec().unwrap().into_iter().eq(expected));
}

/// The keys leave many values equal, so the order shows whether a sort is stable.
fn sorts(queue: &Queue, values: &[u32]) {
    let mut expected = values.to_vec();
    expected.sort_by_key(|value| value / 8);
    let [mut by_key, mut by_comparison] = [(); 2].map(|()| queue.buffer(values).unwrap());
    cl_algorithms::sort_by_key(queue, &mut by_key, closure!(|value: u32| value / 8)).unwrap();
    assert!(by_key.to_vec().unwrap() == expected);
    cl_algorithms::sort_by(queue, &mut by_comparison, closure!(|a: u32, b: u32| (a / 8).cmp(&(b / 8)))).unwrap();
    assert!(by_comparison.to_vec().unwrap() == expected);
}

fn matrices(queue: &Queue, values: &[u32]) {
    let (rows, columns) = (45, 70);
    let size = MatrixSize { rows, columns };
    // Small integers, whose sums are exact.
    let elements = Vec::from_iter(values[..rows * columns].iter().map(|value| (value % 10) as f32));
    let buffer = queue.buffer(&elements).unwrap();
    let matrix = Matrix::new(&buffer, size).unwrap();

    let mut turned = queue.zeroed(rows * columns).unwrap();
    cl_algorithms::transpose(
        queue,
        matrix,
        MatrixMut::new(&mut turned, MatrixSize { rows: columns, columns: rows }).unwrap(),
    )
    .unwrap();
    let expected = (0..rows * columns).map(|at| elements[at % rows * columns + at / rows]);
    assert!(turned.to_vec().unwrap().into_iter().eq(expected));

    let mut product = queue.filled(rows * rows, 1.0).unwrap();
    let square = MatrixMut::new(&mut product, MatrixSize { rows, columns: rows }).unwrap();
    cl_algorithms::gemm(queue, 2.0, matrix, matrix.transposed(), 3.0, square).unwrap();
    let row = |index: usize| &elements[index * columns..][..columns];
    let dot = |at: usize| row(at / rows).iter().zip(row(at % rows)).map(|(a, b)| a * b).sum::<f32>();
    assert!(product.to_vec().unwrap().into_iter().eq((0..rows * rows).map(|at| 2.0 * dot(at) + 3.0)));
}

fn transform(queue: &Queue, values: &[u32]) {
    let centred = |value: u32| value as f32 / 1000.0 - 0.5;
    let mut expected = Vec::from_iter(values.chunks(2).map(|pair| Complex::new(centred(pair[0]), centred(pair[1]))));
    let mut points = queue.buffer(&expected).unwrap();
    Fft::new(queue, [expected.len()]).unwrap().forward(&mut points).unwrap();
    rustfft::FftPlanner::new().plan_fft_forward(expected.len()).process(&mut expected);
    for (got, expected) in points.to_vec().unwrap().into_iter().zip(expected) {
        assert!((got - expected).norm() < 1e-3, "{got} in place of {expected}");
    }
}
