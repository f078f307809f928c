//! Runs the kernels that are meant for GPUs on whatever device there is.

use super::finish::updating;
use super::product::{Factor, Output, Product};
use super::schedule::{Limits, multiply};
use super::tiles::multiply_tiles;
use super::transpose::transpose_as;
use super::units::{self, multiply_fragments};
use super::variants::{Kind, Variants};
use super::{GemmFactor, Matrix, MatrixMut, MatrixSize};
use cl_runtime::fragment::Tf32;
use cl_runtime::prelude::*;
use fastrand::Rng;
use half::f16;

/// The matrices of a batch, the rows and columns of each result, and the depth.
type Sizes = [usize; 4];

const LAYOUTS: [[bool; 2]; 4] = [[false, false], [false, true], [true, false], [true, true]];

fn matrix<T>(buffer: &Slice<T>, count: usize, rows: usize, columns: usize, transposed: bool) -> Matrix<'_, T> {
    let size = MatrixSize { rows, columns };
    if transposed {
        Matrix::batch(buffer, count, size.transposed()).unwrap().transposed()
    } else {
        Matrix::batch(buffer, count, size).unwrap()
    }
}

/// A number whose sums are either exact, or rounded alike by every variant.
trait Sample: Variants {
    fn sample(random: &mut Rng) -> Self;
}

macro_rules! samples {
    ($($ty:ty: |$random:ident| $value:expr;)*) => {$(
        impl Sample for $ty {
            fn sample($random: &mut Rng) -> Self {
                $value
            }
        }
    )*};
}

samples! {
    f32: |random| random.f32();
    f64: |random| random.f64();
    Complex<f32>: |random| Complex::new(random.f32(), -random.f32());
    Complex<f64>: |random| Complex::new(random.f64(), -random.f64());
    f16: |random| random.i8(-9..9).into();
    Tf32: |random| Tf32::from_f32(random.i8(-9..9).into());
    i8: |random| random.i8(-9..9);
}

/// The first `most` variants of a kind must give the very bits of the CPU's, which the crate's other tests compare with a
/// plain loop.
#[track_caller]
fn same_as_for_cpu<T: Sample>(queue: &Queue, (kind, most): (Kind, usize), sizes: Sizes, transposed: [bool; 2]) {
    let ([count, m, n, k], mut random) = (sizes, Rng::with_seed(1));
    let mut samples = |len: usize| Vec::from_iter((0..len).map(|_| T::sample(&mut random)));
    let [a, b, c, scales] = [count * m * k, count * k * n, count * m * n, 2].map(&mut samples);
    let [c, scales] = [c, scales].map(|values| Vec::from_iter(values.into_iter().map(T::widened_for_sum)));
    let finish = updating(scales[0], scales[1]);
    let product = |queue: &Queue, variant: usize, multiplications: u64| {
        let (a, b, mut c) = (queue.buffer(&a).unwrap(), queue.buffer(&b).unwrap(), queue.buffer(&c).unwrap());
        let factors =
            [(&a, m, k, transposed[0]), (&b, k, n, transposed[1])].map(|(buffer, rows, columns, conjugate)| {
                GemmFactor { matrix: matrix(buffer, count, rows, columns, conjugate), conjugate }
            });
        let out = MatrixMut::batch(&mut c, count, MatrixSize { rows: m, columns: n }).unwrap();
        multiply(queue, Limits { variant: Some(variant), multiplications }, factors, out, finish).unwrap();
        c.to_vec().unwrap()
    };
    let expected = product(&Queue::host(), 0, u64::MAX);
    assert!(product(&Queue::host(), 0, 1) == expected, "in bands at {sizes:?}, transposed {transposed:?}");
    let variants = super::schedule::variants_for::<T, _>(finish);
    for (place, variant) in variants.iter().enumerate().filter(|(_, variant)| variant.kind == kind).take(most) {
        assert!(product(queue, place, u64::MAX) == expected, "{variant:?} at {sizes:?}, transposed {transposed:?}");
    }
}

/// A real GPU runs every case. Another driver would take seconds to build each, so the host executor stands in.
fn gpu_or_host() -> Queue {
    Some(Queue::new().unwrap()).filter(|queue| queue.device().is_gpu()).unwrap_or_else(Queue::host)
}

#[test]
fn every_variant_of_tiles_gives_the_same_bits() {
    let (queue, all) = (gpu_or_host(), (Kind::Tiles, usize::MAX));
    for (sizes, transposed) in [([1, 132, 72, 20], [false, false]), ([2, 67, 131, 19], [true, true])] {
        same_as_for_cpu::<f32>(&queue, all, sizes, transposed);
        same_as_for_cpu::<f64>(&queue, all, sizes, transposed);
        same_as_for_cpu::<Complex<f32>>(&queue, all, sizes, transposed);
        same_as_for_cpu::<Complex<f64>>(&queue, all, sizes, transposed);
        same_as_for_cpu::<f16>(&queue, (Kind::Tiles, 1), sizes, transposed);
    }
}

/// The host takes long over each fragment, so it runs only the smallest variant.
#[test]
fn matrix_units_give_the_same_bits() {
    let queue = gpu_or_host();
    let (variants, cases): (_, &[Sizes]) = match queue.device().is_gpu() {
        true => ((Kind::Units, usize::MAX), &[[2, 272, 144, 336], [1, 67, 131, 19]]),
        false => ((Kind::Units, 1), &[[1, 16, 32, 80]]),
    };
    for (sizes, transposed) in cases.iter().flat_map(|sizes| [(*sizes, [false, false]), (*sizes, [true, true])]) {
        same_as_for_cpu::<f64>(&queue, variants, sizes, transposed);
        same_as_for_cpu::<Complex<f64>>(&queue, variants, sizes, transposed);
        same_as_for_cpu::<f16>(&queue, variants, sizes, transposed);
    }
    same_as_for_cpu::<Tf32>(&queue, variants, [1, 5, 7, 33], [true, false]);
    same_as_for_cpu::<i8>(&queue, variants, [1, 16, 16, 48], [false, true]);
}

#[test]
fn tiles_take_any_size_and_layout() {
    let queue = gpu_or_host();
    for sizes in [[1, 1, 1, 1], [3, 4, 4, 4], [1, 33, 36, 16], [1, 36, 31, 17], [1, 8, 12, 52], [2, 3, 4, 1100]] {
        LAYOUTS.into_iter().for_each(|transposed| same_as_for_cpu::<f32>(&queue, (Kind::Tiles, 1), sizes, transposed));
    }
}

#[test]
fn a_product_may_be_cut_into_bands_of_rows() {
    for sizes in [[1, 300, 9, 7], [2, 129, 3, 1100]] {
        for transposed in [[false, true], [true, false]] {
            same_as_for_cpu::<f32>(&Queue::host(), (Kind::Tiles, 0), sizes, transposed);
        }
    }
}

#[test]
fn the_kernels_for_gpus_run_on_the_device() {
    let queue = Queue::new().unwrap();
    same_as_for_cpu::<f32>(&queue, (Kind::Tiles, 1), [1, 36, 40, 52], [false, false]);
    same_as_for_cpu::<Complex<f64>>(&queue, (Kind::Tiles, 1), [1, 33, 5, 19], [true, true]);
    same_as_for_cpu::<f16>(&queue, (Kind::Units, 1), [2, 72, 40, 104], [false, false]);
}

/// One check that stayed would keep the sums out of the registers.
#[test]
fn a_launch_proves_every_check() {
    let (queue, finish) = (Queue::host(), updating(1.0f32, 1.0));
    let cases = [([1, 264, 136, 200], true), ([3, 67, 131, 19], false), ([1, 1, 1, 1], true), ([2, 8, 8, 1104], false)];
    for ([matrices, m, n, k], by_lines) in cases {
        let factor = |lines, by_lines| Factor {
            lines,
            stride: if by_lines { k } else { lines },
            matrix_stride: lines * k,
            by_lines,
            conjugate: false,
        };
        let output = Output { stride: n, layer_stride: m * n, first_matrix: 0, first_row: 0, is_transposed: false };
        let product =
            Product { a: factor(m, by_lines), b: factor(n, !by_lines), matrices, depth: k, part_depth: 512, output };
        let [a, b] = [m, n].map(|lines| queue.zeroed::<f16>(matrices * lines * k).unwrap());
        let mut c = queue.zeroed(product.layers() * m * n).unwrap();

        let launch = multiply_tiles::<_, _, _, 32, 32, 16, 4, 4, _>(
            product,
            Specialized(product.accesses(4, 4)),
            &a,
            &b,
            &mut c,
            finish,
        );
        let range = NdRange::new([n.div_ceil(32) * 64, m.div_ceil(32), product.layers()], [64, 1, 1]);
        assert_eq!(Vec::from_iter(launch.explain(range).unwrap().remaining()), [], "tiles of {m} x {n} x {k}");
        drop(launch);

        let (accesses, band) = (product.accesses(8, 4), 1);
        let memory = units::local_len::<f16, 64, 64, 32, 1>(accesses);
        let launch = multiply_fragments::<_, _, _, 64, 64, 32, 2, 2, 1, _>(
            (product, band),
            Specialized((accesses, k >= 32)),
            &a,
            &b,
            &mut c,
            finish,
            memory,
            4 * units::STAGE_LEN,
        );
        let range = NdRange::new([n.div_ceil(64) * 128, m.div_ceil(64), product.layers()], [128, 1, 1]);
        assert_eq!(Vec::from_iter(launch.explain(range).unwrap().remaining()), [], "units of {m} x {n} x {k}");
    }
}

#[test]
fn a_gpu_transposes_any_size() {
    for queue in [Queue::new().unwrap(), Queue::host()] {
        for (rows, columns) in [(67, 41), (1, 1), (3, 50), (8, 8), (32, 64)] {
            let from = queue.buffer(&Vec::from_iter(0..rows * columns)).unwrap();
            let mut to = queue.zeroed(from.len()).unwrap();
            let out = MatrixMut::new(&mut to, MatrixSize { rows: columns, columns: rows }).unwrap();
            transpose_as(&queue, true, matrix(&from, 1, rows, columns, false), out).unwrap();
            assert_eq!(
                to.to_vec().unwrap(),
                Vec::from_iter((0..rows * columns).map(|at| at % rows * columns + at / rows))
            );
        }
    }
}
