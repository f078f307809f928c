//! Runs the kernels that are meant for GPUs on whatever device there is.

use super::gemm::gemm_with;
use super::product::{Factor, Product, Update};
use super::tiles::{accesses, multiply_tiles};
use super::transpose::transpose_as;
use super::variants::{Variant, Variants};
use super::{GemmFactor, GemmScalar, Matrix, MatrixMut, MatrixSize};
use cl_runtime::prelude::*;
use fastrand::Rng;

/// The rows and columns of the result, and the depth.
type Sizes = [usize; 3];

fn matrix<T>(buffer: &Slice<T>, rows: usize, columns: usize, transposed: bool) -> Matrix<'_, T> {
    let size = MatrixSize { rows, columns };
    if transposed {
        Matrix::new(buffer, size.transposed()).unwrap().transposed()
    } else {
        Matrix::new(buffer, size).unwrap()
    }
}

/// Every variant must give the very bits of the CPU's, which the crate's other tests compare with a plain loop.
#[track_caller]
fn same_as_for_cpu<T: GemmScalar>(
    queue: &Queue,
    variants: &[Variant<T>],
    [m, n, k]: Sizes,
    transposed: [bool; 2],
    make: fn(&mut Rng) -> T,
) {
    let mut random = Rng::with_seed(1);
    let [a, b, c, scales] = [m * k, k * n, m * n, 2].map(|len| Vec::from_iter((0..len).map(|_| make(&mut random))));
    let product = |queue: &Queue, variant, most_multiplications| {
        let [a, b, mut c] = [&a, &b, &c].map(|values| queue.buffer(values).unwrap());
        let factors =
            [(matrix(&a, m, k, transposed[0]), transposed[0]), (matrix(&b, k, n, transposed[1]), transposed[1])];
        let factors = factors.map(|(matrix, conjugate)| GemmFactor { matrix, conjugate });
        let out = MatrixMut::new(&mut c, MatrixSize { rows: m, columns: n }).unwrap();
        gemm_with(queue, Some(variant), most_multiplications, scales[0], factors, scales[1], out).unwrap();
        c.to_vec().unwrap()
    };
    let expected = product(&Queue::host(), T::FOR_CPU, u64::MAX);
    let in_bands = product(&Queue::host(), T::FOR_GPU[0], 1);
    assert!(in_bands == expected, "in bands at {:?}, transposed {transposed:?}", [m, n, k]);
    for &variant in variants {
        assert!(
            product(queue, variant, u64::MAX) == expected,
            "{variant:?} at {:?}, transposed {transposed:?}",
            [m, n, k]
        );
    }
}

fn complex32(random: &mut Rng) -> Complex<f32> {
    Complex::new(random.f32(), -random.f32())
}

fn complex64(random: &mut Rng) -> Complex<f64> {
    Complex::new(random.f64(), -random.f64())
}

/// A real GPU runs every case. Another driver would take seconds to build each, so the host executor stands in.
fn gpu_or_host() -> Queue {
    Some(Queue::new().unwrap()).filter(|queue| queue.device().is_gpu()).unwrap_or_else(Queue::host)
}

#[test]
fn every_variant_gives_the_same_bits() {
    let queue = gpu_or_host();
    for (sizes, transposed) in [([132, 72, 20], [false, false]), ([67, 131, 19], [true, true])] {
        same_as_for_cpu(&queue, f32::FOR_GPU, sizes, transposed, Rng::f32);
        same_as_for_cpu(&queue, f64::FOR_GPU, sizes, transposed, Rng::f64);
        same_as_for_cpu(&queue, Complex::FOR_GPU, sizes, transposed, complex32);
        same_as_for_cpu(&queue, Complex::FOR_GPU, sizes, transposed, complex64);
    }
}

#[test]
fn tiles_take_any_size_and_layout() {
    let queue = gpu_or_host();
    for sizes in [[1, 1, 1], [4, 4, 4], [33, 36, 16], [36, 31, 17], [8, 12, 52], [3, 4, 1100]] {
        for transposed in [[false, false], [false, true], [true, false], [true, true]] {
            same_as_for_cpu(&queue, &f32::FOR_GPU[..1], sizes, transposed, Rng::f32);
        }
    }
}

#[test]
fn a_product_may_be_cut_into_bands_of_rows() {
    for sizes in [[300, 5, 7], [129, 3, 1100]] {
        for transposed in [[false, true], [true, false]] {
            same_as_for_cpu(&Queue::host(), &[], sizes, transposed, Rng::f32);
        }
    }
}

#[test]
fn tiles_run_on_the_device() {
    let queue = Queue::new().unwrap();
    same_as_for_cpu(&queue, &f32::FOR_GPU[..1], [36, 40, 52], [false, false], Rng::f32);
    same_as_for_cpu(&queue, &Complex::FOR_GPU[..1], [33, 5, 19], [true, true], complex64);
}

/// One check that stayed would keep the sums out of the registers.
#[test]
fn a_launch_proves_every_check_of_the_tiles() {
    for ([m, n, k], by_lines) in
        [([260, 136, 200], true), ([67, 131, 19], false), ([1, 1, 1], true), ([4, 8, 1100], false)]
    {
        let factor =
            |lines, by_lines| Factor { lines, stride: if by_lines { k } else { lines }, by_lines, conjugate: false };
        let update = Update { alpha: 1.0, beta: 1.0, stride: n };
        let product = Product { a: factor(m, by_lines), b: factor(n, !by_lines), depth: k, part_depth: 512, update };
        let [a, b, mut c] = [m * k, k * n, product.parts() * m * n].map(|len| Queue::host().zeroed(len).unwrap());
        let launch = multiply_tiles::<f32, 32, 32, 16, 4, 4>(product, Specialized(accesses(product)), &a, &b, &mut c);
        let range = NdRange::new([n.div_ceil(32) * 64, m.div_ceil(32), product.parts()], [64, 1, 1]);
        let explanation = launch.explain(range).unwrap();
        assert_eq!(Vec::from_iter(explanation.remaining()), [], "{m} x {n} x {k}");
    }
}

#[test]
fn a_gpu_transposes_any_size() {
    for queue in [Queue::new().unwrap(), Queue::host()] {
        for (rows, columns) in [(67, 41), (1, 1), (3, 50), (8, 8), (32, 64)] {
            let from = queue.buffer(&Vec::from_iter(0..rows * columns)).unwrap();
            let mut to = queue.zeroed(from.len()).unwrap();
            let out = MatrixMut::new(&mut to, MatrixSize { rows: columns, columns: rows }).unwrap();
            transpose_as(&queue, true, matrix(&from, rows, columns, false), out).unwrap();
            assert_eq!(
                to.to_vec().unwrap(),
                Vec::from_iter((0..rows * columns).map(|at| at % rows * columns + at / rows))
            );
        }
    }
}
