//! `gemm` and `transpose` against plain loops.

use crate::support::{queues, refused};
use cl_algorithms::{GemmFactor, GemmScalar, Matrix, MatrixMut, MatrixSize, gemm, transpose};
use cl_runtime::prelude::*;
use fastrand::Rng;
use std::fmt::Debug;

fn size(rows: usize, columns: usize) -> MatrixSize {
    MatrixSize { rows, columns }
}

/// A matrix that is a block of a larger one, which may be transposed, in a part of a buffer.
struct Placed<T> {
    values: Vec<T>,
    skipped: usize,
    outer: MatrixSize,
    corner: (usize, usize),
    size: MatrixSize,
    transposed: bool,
}

/// Makes the same view for reading and for writing.
macro_rules! view {
    ($kind:ident, $placed:expr, $part:expr) => {{
        let Placed { outer, corner: (top, left), size: MatrixSize { rows, columns }, transposed, .. } = $placed;
        let whole = match transposed {
            true => $kind::new($part, size(outer.columns, outer.rows)).unwrap().transposed(),
            false => $kind::new($part, outer).unwrap(),
        };
        whole.block(top..top + rows, left..left + columns).unwrap()
    }};
}

impl<T: Copy> Placed<T> {
    fn new(random: &mut Rng, rows: usize, columns: usize, make: impl Fn(&mut Rng) -> T) -> Self {
        let most = if random.bool() { 0 } else { 3 };
        let [skipped, top, left, below, right] = [(); 5].map(|()| random.usize(..=most));
        let outer = size(top + rows + below, left + columns + right);
        let values = (0..skipped + outer.rows * outer.columns).map(|_| make(random)).collect();
        Self { values, skipped, outer, corner: (top, left), size: size(rows, columns), transposed: random.bool() }
    }

    fn at(&self, row: usize, column: usize) -> usize {
        let (row, column) = (self.corner.0 + row, self.corner.1 + column);
        self.skipped + if self.transposed { column * self.outer.rows + row } else { row * self.outer.columns + column }
    }
}

fn cells(rows: usize, columns: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..rows).flat_map(move |row| (0..columns).map(move |column| (row, column)))
}

/// The numbers are small integers, so every order of sums gives the same result.
fn check_products<T: GemmScalar>(seed: u64, make: impl Fn(&mut Rng) -> T, conjugate: impl Fn(T) -> T) {
    let mut random = Rng::with_seed(seed);
    let mut sizes =
        vec![[131, 67, 70], [5, 3, 2100], [0, 0, 0], [0, 3, 2], [3, 0, 2], [3, 2, 0], [1, 1, 1], [2, 257, 3]];
    sizes.extend((0..12).map(|_| [(); 3].map(|()| random.choice([1, 2, 4, 7, 16, 31, 36]).unwrap())));
    for (queue, [m, n, k]) in queues().iter().flat_map(|queue| sizes.iter().map(move |sizes| (queue, *sizes))) {
        let [a, b, c] = [(m, k), (k, n), (m, n)].map(|(rows, columns)| Placed::new(&mut random, rows, columns, &make));
        let (alpha, beta, adjoint) = (make(&mut random), make(&mut random), [random.bool(), random.bool()]);
        let mut expected = c.values.clone();
        for (i, j) in cells(m, n) {
            let seen = |which: usize, value| if adjoint[which] { conjugate(value) } else { value };
            let sum: T = (0..k).map(|l| seen(0, a.values[a.at(i, l)]) * seen(1, b.values[b.at(l, j)])).sum();
            expected[c.at(i, j)] = alpha * sum + beta * expected[c.at(i, j)];
        }

        let [a_all, b_all, mut c_all] = [&a, &b, &c].map(|placed| queue.buffer(&placed.values).unwrap());
        let (a_part, b_part) = (a_all.slice(a.skipped..).unwrap(), b_all.slice(b.skipped..).unwrap());
        let views = [(view!(Matrix, a, &a_part), adjoint[0]), (view!(Matrix, b, &b_part), adjoint[1])];
        let [a, b] =
            views.map(|(view, adjoint)| if adjoint { view.transposed().adjoint() } else { GemmFactor::from(view) });
        let mut c_part = c_all.slice_mut(c.skipped..).unwrap();
        gemm(queue, alpha, a, b, beta, view!(MatrixMut, c, &mut c_part)).unwrap();
        assert!(c_all.to_vec().unwrap() == expected, "{m} x {n} x {k} on {}", queue.device());
    }
}

fn small<T: From<i8>>(random: &mut Rng) -> T {
    random.i8(-4..=4).into()
}

#[test]
fn real_products_equal_a_plain_loop() {
    check_products(1, small::<f32>, |x| x);
    check_products(2, small::<f64>, |x| x);
}

#[test]
fn complex_products_equal_a_plain_loop() {
    check_products(3, |random| Complex::<f32>::new(small(random), small(random)), |z| z.conj());
    check_products(4, |random| Complex::<f64>::new(small(random), small(random)), |z| z.conj());
}

fn product(queue: &Queue, [m, n, k]: [usize; 3], alpha: f32, a: &[f32], b: &[f32], beta: f32, c: &[f32]) -> Vec<f32> {
    let [a, b, mut c] = [a, b, c].map(|values| queue.buffer(values).unwrap());
    let (a, b) = (Matrix::new(&a, size(m, k)).unwrap(), Matrix::new(&b, size(k, n)).unwrap());
    gemm(queue, alpha, a, b, beta, MatrixMut::new(&mut c, size(m, n)).unwrap()).unwrap();
    c.to_vec().unwrap()
}

/// On a GPU, the larger size is one that the tuner times.
#[test]
fn sums_are_chains_of_fused_multiply_adds() {
    let mut random = Rng::with_seed(5);
    for (queue, [m, n, k]) in queues().iter().zip([[520, 515, 300], [9, 5, 300]]) {
        let [a, b, c] = [m * k, k * n, m * n].map(|len| Vec::from_iter((0..len).map(|_| random.f32() - 0.5)));
        let found = product(queue, [m, n, k], 1.0, &a, &b, 1.0, &c);
        for (i, j) in cells(m, n).step_by(m / 9 * 2 - 1) {
            let sum = (0..k).fold(0.0, |sum, l| a[i * k + l].mul_add(b[l * n + j], sum));
            assert_eq!(found[i * n + j], sum + c[i * n + j]);
        }
    }
}

#[test]
fn a_zero_hides_what_it_multiplies() {
    for (queue, k) in queues().iter().flat_map(|queue| [0, 3, 2000].map(|k| (queue, k))) {
        let (ones, nans) = (vec![1.0; 2 * k], vec![f32::NAN; 2 * k]);
        assert_eq!(product(queue, [2, 2, k], 2.0, &ones, &ones, 0.0, &[f32::NAN; 4]), [2.0 * k as f32; 4]);
        assert_eq!(product(queue, [2, 2, k], 0.0, &nans, &nans, 3.0, &[1.0; 4]), [3.0; 4]);
        assert_eq!(product(queue, [2, 2, k], 0.0, &nans, &nans, 0.0, &[f32::NAN; 4]), [0.0; 4]);
    }
}

#[test]
fn an_infinity_stays_in_its_own_row() {
    for queue in queues() {
        let a = [1.0, 2.0, 3.0, 4.0, 5.0, f32::INFINITY];
        assert_eq!(product(&queue, [2, 1, 3], 1.0, &a, &[1.0; 3], 0.0, &[0.0; 2]), [6.0, f32::INFINITY]);
    }
}

fn check_transposes<T: DeviceType + Debug + PartialEq>(make: impl Fn(&mut Rng) -> T) {
    let mut random = Rng::with_seed(6);
    let sizes = [(131, 67), (40, 257), (64, 32), (0, 0), (0, 5), (5, 0), (1, 1), (1, 37), (37, 1), (13, 11), (9, 33)];
    for (queue, (m, n)) in queues().iter().flat_map(|queue| sizes.map(|size| (queue, size))) {
        let (from, to) = (Placed::new(&mut random, m, n, &make), Placed::new(&mut random, n, m, &make));
        let mut expected = to.values.clone();
        cells(m, n).for_each(|(i, j)| expected[to.at(j, i)] = from.values[from.at(i, j)]);
        let [from_all, mut to_all] = [&from, &to].map(|placed| queue.buffer(&placed.values).unwrap());
        let (from_part, mut to_part) =
            (from_all.slice(from.skipped..).unwrap(), to_all.slice_mut(to.skipped..).unwrap());
        transpose(queue, view!(Matrix, from, &from_part), view!(MatrixMut, to, &mut to_part)).unwrap();
        assert!(to_all.to_vec().unwrap() == expected, "{m} x {n} on {}", queue.device());
    }
}

#[test]
fn transposes_equal_a_plain_loop() {
    check_transposes(|random| random.u8(..));
    check_transposes(|random| random.bool().then(|| random.f32()));
    check_transposes(|random| [random.u64(..); 5]);
    check_transposes(|_| ());
}

#[test]
fn sizes_that_do_not_fit_are_named() {
    let queue = Queue::new().unwrap();
    let (six, mut out) = (queue.zeroed::<f32>(6).unwrap(), queue.zeroed::<f32>(6).unwrap());
    refused(Matrix::new(&six, size(2, 2)), &["2 x 2", "6 elements"]);
    refused(MatrixMut::new(&mut out, size(usize::MAX / 2 + 4, 2)), &["6 elements"]);
    let a = Matrix::new(&six, size(2, 3)).unwrap();
    refused(a.block(..3, ..), &["rows 0..3", "2 x 3"]);
    refused(a.transposed().block(.., 1..=usize::MAX), &["columns 1..", "3 x 2"]);
    refused(
        gemm(&queue, 1.0, a, a, 0.0, MatrixMut::new(&mut out, size(2, 3)).unwrap()),
        &["`a` is 2 x 3", "`b` is 2 x 3"],
    );
    let result = gemm(&queue, 1.0, a, a.transposed(), 0.0, MatrixMut::new(&mut out, size(3, 2)).unwrap());
    refused(result, &["product is 2 x 2", "`c` is 3 x 2"]);
    refused(transpose(&queue, a, MatrixMut::new(&mut out, size(2, 3)).unwrap()), &["is 3 x 2", "`to` is 2 x 3"]);
}

#[test]
fn an_empty_matrix_may_be_of_any_length() {
    let queue = Queue::new().unwrap();
    let (none, mut out) = (queue.zeroed::<f32>(0).unwrap(), queue.zeroed(0).unwrap());
    let a = Matrix::new(&none, size(0, usize::MAX)).unwrap();
    assert_eq!(a.block(.., 5..).unwrap().size(), size(0, usize::MAX - 5));
    gemm(&queue, 1.0, a, a.transposed(), 1.0, MatrixMut::new(&mut out, size(0, 0)).unwrap()).unwrap();
    transpose(&queue, a, MatrixMut::new(&mut out, size(usize::MAX, 0)).unwrap()).unwrap();
}

#[device]
fn pattern(at: usize) -> f32 {
    (at % 7) as f32 - 3.0
}

#[kernel]
fn fill_pattern(it: Item, out: &mut [f32]) {
    out[it.global_id(0)] = pattern(it.global_id(0));
}

fn patterned(queue: &Queue, len: usize) -> Buffer<f32> {
    let mut buffer = queue.zeroed(len).unwrap();
    queue.parallel_for(len, fill_pattern(&mut buffer)).unwrap();
    buffer
}

/// The corners, and cells anywhere.
fn samples(rows: usize, columns: usize) -> impl Iterator<Item = (usize, usize)> {
    let corners = [(0, 0), (rows - 1, 0), (0, columns - 1), (rows - 1, columns - 1)];
    corners.into_iter().chain((0..20).map(move |_| (fastrand::usize(..rows), fastrand::usize(..columns))))
}

fn check_huge_product([m, n, k]: [usize; 3]) {
    let queue = Queue::new().unwrap();
    let (a, b, mut c) = (patterned(&queue, m * k), patterned(&queue, k * n), patterned(&queue, m * n));
    let (a, b) = (Matrix::new(&a, size(m, k)).unwrap(), Matrix::new(&b, size(k, n)).unwrap());
    gemm(&queue, 1.0, a, b, 2.0, MatrixMut::new(&mut c, size(m, n)).unwrap()).unwrap();
    for (i, j) in samples(m, n) {
        let sum: f32 = (0..k).map(|l| pattern(i * k + l) * pattern(l * n + j)).sum();
        assert_eq!(c.get(i * n + j).unwrap(), sum + 2.0 * pattern(i * n + j), "at {i}, {j}");
    }
}

#[test]
#[ignore = "needs 17 GiB"]
fn a_huge_result() {
    check_huge_product([66_001, 65_540, 20]);
}

#[test]
#[ignore = "needs 9 GiB"]
fn a_huge_depth() {
    check_huge_product([2050, 9, (1 << 20) + 4]);
}

#[test]
#[ignore = "needs 17 GiB"]
fn a_huge_column() {
    check_huge_product([(1 << 31) + 5, 1, 1]);
}

#[test]
#[ignore = "needs 33 GiB"]
fn huge_transposes() {
    let queue = Queue::new().unwrap();
    for (m, n) in [(66_001, 65_539), (9, 1 << 28), (1 << 30, 3), (3, 1 << 30)] {
        let (from, mut to) = (patterned(&queue, m * n), queue.filled(m * n, f32::NAN).unwrap());
        transpose(&queue, Matrix::new(&from, size(m, n)).unwrap(), MatrixMut::new(&mut to, size(n, m)).unwrap())
            .unwrap();
        for (i, j) in samples(m, n) {
            assert_eq!(to.get(j * m + i).unwrap(), pattern(i * n + j), "{m} x {n} at {i}, {j}");
        }
    }
}
