//! Products in reduced precision, of batches, with a closure, and with a vector.

use crate::support::{queues, random, refused};
use cl_algorithms::{GemmElement, Matrix, MatrixMut, MatrixPosition, MatrixSize};
use cl_algorithms::{gemm, gemm_map, gemm_mixed, gemv, transpose};
use cl_runtime::fragment::Tf32;
use cl_runtime::prelude::*;
use half::{bf16, f16};

fn size(rows: usize, columns: usize) -> MatrixSize {
    MatrixSize { rows, columns }
}

/// The sums of small integers are exact in every type.
fn small(len: usize) -> Vec<i8> {
    random(len, || fastrand::i8(-8..=8))
}

/// Of matrices that are stored by rows.
fn product([m, n, k]: [usize; 3], a: &[i8], b: &[i8]) -> Vec<i32> {
    let sum = |at: usize| (0..k).map(|l| i32::from(a[at / n * k + l]) * i32::from(b[l * n + at % n])).sum();
    (0..m * n).map(sum).collect()
}

fn converted<T: DeviceType>(queue: &Queue, values: &[i8], convert: impl Fn(i8) -> T) -> Buffer<T> {
    queue.buffer(&Vec::from_iter(values.iter().copied().map(convert))).unwrap()
}

fn check_mixed<T: GemmElement<S>, S: DeviceNum>(convert: fn(i8) -> T, total: fn(i32) -> S) {
    let sizes = [[0, 3, 2], [3, 2, 0], [1, 1, 1], [67, 131, 37], [80, 96, 208], [3, 17, 1031]];
    for (queue, [m, n, k]) in queues().iter().flat_map(|queue| sizes.map(|sizes| (queue, sizes))) {
        let [a, b, c] = [m * k, k * n, m * n].map(small);
        let expected =
            product([m, n, k], &a, &b).into_iter().zip(&c).map(|(sum, old)| total(2 * sum - i32::from(*old)));
        let (a, b, mut c) = (
            converted(queue, &a, convert),
            converted(queue, &b, convert),
            converted(queue, &c, |old| total(old.into())),
        );
        let (a, b) = (Matrix::new(&a, size(m, k)).unwrap(), Matrix::new(&b, size(k, n)).unwrap());
        gemm_mixed(queue, total(2), a, b, total(-1), MatrixMut::new(&mut c, size(m, n)).unwrap()).unwrap();
        assert!(c.to_vec().unwrap().into_iter().eq(expected), "{m} x {n} x {k} on {queue:?}");
    }
}

#[test]
fn mixed_products_equal_a_plain_loop() {
    check_mixed(f16::from, |sum| sum as f32);
    check_mixed(bf16::from, |sum| sum as f32);
    check_mixed(|value| Tf32::from_f32(value.into()), |sum| sum as f32);
    check_mixed(|value| value, |sum| sum);
}

#[test]
fn a_closure_finishes_each_element_of_a_batch() {
    let cases = [(0, [2, 2, 2]), (1, [1, 1, 1]), (3, [5, 4, 0]), (7, [13, 31, 5]), (2, [3, 9, 1031]), (131, [32; 3])];
    for (queue, (count, [m, n, k])) in queues().iter().flat_map(|queue| cases.map(|case| (queue, case))) {
        let (a, b, bias) = (small(count * m * k), small(k * n), small(n));
        let (a_buffer, b_buffer) = (converted(queue, &a, f32::from), converted(queue, &b, f32::from));
        let (a_view, b_view) =
            (Matrix::batch(&a_buffer, count, size(m, k)).unwrap(), Matrix::new(&b_buffer, size(k, n)).unwrap());
        let (biases, mut c) =
            (queue.buffer(&bias).unwrap(), queue.filled(count * m * n, (1000, MatrixPosition::default())).unwrap());
        let finish = closure!(|sum: f32, old: &(i32, MatrixPosition), at: MatrixPosition| (
            sum as i32 + old.0 + i32::from(biases[at.column]),
            at
        ));
        // The result is stored by columns.
        gemm_map(queue, a_view, b_view, MatrixMut::batch(&mut c, count, size(n, m)).unwrap().transposed(), finish)
            .unwrap();

        let sums = product([count * m, n, k], &a, &b);
        for (at, found) in c.to_vec().unwrap().into_iter().enumerate() {
            let (matrix, column, row) = (at / (m * n), at / m % n, at % m);
            let expected = sums[(matrix * m + row) * n + column] + 1000 + i32::from(bias[column]);
            assert_eq!(
                found,
                (expected, MatrixPosition { matrix, row, column }),
                "{count} of {m} x {n} x {k} on {queue:?}"
            );
        }
    }
}

#[test]
fn blocks_of_batches_are_transposed_and_multiplied() {
    for queue in queues() {
        let (count, values) = (5, small(5 * 11 * 13));
        let (all, mut turned) = (converted(&queue, &values, f32::from), queue.scratch(count * 9 * 11).unwrap());
        let a = Matrix::batch(&all, count, size(11, 13)).unwrap().block(2.., 1..12).unwrap();
        transpose(&queue, a, MatrixMut::batch(&mut turned, count, size(11, 9)).unwrap()).unwrap();
        let (b, mut c) = (Matrix::batch(&turned, count, size(11, 9)).unwrap(), queue.scratch(count * 81).unwrap());
        gemm(&queue, 1.0, a, b, 0.0, MatrixMut::batch(&mut c, count, size(9, 9)).unwrap()).unwrap();

        let element = |matrix: usize, row: usize, k: usize| f32::from(values[(matrix * 11 + 2 + row) * 13 + 1 + k]);
        let sum =
            |at: usize| (0..11).map(|k| element(at / 81, at / 9 % 9, k) * element(at / 81, at % 9, k)).sum::<f32>();
        assert_eq!(c.to_vec().unwrap(), Vec::from_iter((0..count * 81).map(sum)));

        let mut fewer = queue.scratch(2 * 81).unwrap();
        let product = gemm(&queue, 1.0, a, b, 0.0, MatrixMut::batch(&mut fewer, 2, size(9, 9)).unwrap());
        refused(product, &["`a` is a batch of 5, but `c` is one of 2"]);
        refused(Matrix::batch(&all, 4, size(11, 13)), &["a batch of 4 of 11 x 13", "715 elements"]);
    }
}

#[test]
fn products_with_a_vector_equal_a_plain_loop() {
    let sizes = [[0, 0], [0, 3], [3, 0], [1, 1], [31, 257], [1009, 3], [2, 100_003]];
    let complex =
        |parts: &[i8]| Vec::from_iter(parts.chunks(2).map(|z| Complex::new(f32::from(z[0]), f32::from(z[1]))));
    for (queue, [m, n]) in queues().iter().flat_map(|queue| sizes.map(|sizes| (queue, sizes))) {
        let [a, x, y] = [m * n, n, m].map(|len| complex(&small(2 * len)));
        let (a_buffer, x_buffer) = (queue.buffer(&a).unwrap(), queue.buffer(&x).unwrap());
        let (mut plain, mut adjoint) = (queue.buffer(&y).unwrap(), queue.filled(m, Complex::from(f32::NAN)).unwrap());
        gemv(queue, Complex::I, Matrix::new(&a_buffer, size(m, n)).unwrap(), &x_buffer, -Complex::ONE, &mut plain)
            .unwrap();
        gemv(
            queue,
            Complex::ONE,
            Matrix::new(&a_buffer, size(n, m)).unwrap().adjoint(),
            &x_buffer,
            Complex::ZERO,
            &mut adjoint,
        )
        .unwrap();

        let sum = |element: &dyn Fn(usize) -> Complex<f32>| (0..n).map(|j| element(j) * x[j]).sum::<Complex<f32>>();
        assert_eq!(
            plain.to_vec().unwrap(),
            Vec::from_iter((0..m).map(|i| Complex::<f32>::I * sum(&|j| a[i * n + j]) - y[i]))
        );
        assert_eq!(adjoint.to_vec().unwrap(), Vec::from_iter((0..m).map(|i| sum(&|j| a[j * m + i].conj()))));
    }
    let (queue, four) = (Queue::host(), Queue::host().zeroed::<f32>(4).unwrap());
    let product = gemv(&queue, 1.0, Matrix::new(&four, size(2, 2)).unwrap(), &four, 0.0, &mut queue.zeroed(2).unwrap());
    refused(product, &["`a` is 2 x 2, but `x` has 4 elements"]);
}

#[test]
fn factors_and_old_sums_of_bytes_wrap() {
    for (queue, depth) in queues().iter().flat_map(|queue| [(queue, 0), (queue, 1)]) {
        let (a, mut c) = (queue.filled(depth, 100i8).unwrap(), queue.filled(1, i32::MAX).unwrap());
        let (left, right) = (Matrix::new(&a, size(1, depth)).unwrap(), Matrix::new(&a, size(depth, 1)).unwrap());
        gemm_mixed(queue, 1 << 20, left, right, 3, MatrixMut::new(&mut c, size(1, 1)).unwrap()).unwrap();
        let expected = (10_000 * depth as i32).wrapping_mul(1 << 20).wrapping_add(i32::MAX.wrapping_mul(3));
        assert_eq!(c.to_vec().unwrap(), [expected]);
    }
}
