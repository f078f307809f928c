//! Products in half precision, batches of small ones, and products with a vector.

use crate::bench::Bench;
use crate::data::{agree, random};
use crate::report::{self, Subject, Work};
use crate::row::Row;
use crate::timing;
use anyhow::{Result, ensure};
use cl_algorithms::{GemmElement, Matrix, MatrixMut, MatrixPosition, MatrixSize, gemm, gemm_map, gemv};
use cl_runtime::KernelClosure;
use cl_runtime::prelude::*;
use half::{bf16, f16};
use rayon::prelude::*;

const CHECKED_ELEMENTS: usize = 2000;

pub fn run_halves(bench: &Bench) -> Result<()> {
    let round = closure!(|sum: f32, _old: &f16, _at: MatrixPosition| f16::from_f32(sum));
    run_half(bench, "f16", f16::from_f32, f16::EPSILON.into(), round)?;
    let round = closure!(|sum: f32, _old: &bf16, _at: MatrixPosition| <bf16>::from_f32(sum));
    run_half(bench, "bf16", bf16::from_f32, bf16::EPSILON.into(), round)
}

/// As in PyTorch, the sums are made in `f32` and then rounded.
fn run_half<T: GemmElement<f32> + Into<f32>>(
    bench: &Bench,
    name: &str,
    from_f32: fn(f32) -> T,
    epsilon: f32,
    round: impl KernelClosure<Native: Fn(f32, &T, MatrixPosition) -> T>,
) -> Result<()> {
    let (queue, n) = (&bench.queue, bench.raw.size(4096, 1024));
    let size = MatrixSize { rows: n, columns: n };
    let [a, b] = [(); 2].map(|()| Vec::from_iter(random(n * n).into_iter().map(from_f32)));
    let (a_buffer, b_buffer, mut c) = (queue.buffer(&a)?, queue.buffer(&b)?, queue.filled(n * n, from_f32(f32::NAN))?);
    let (a_view, b_view) = (Matrix::new(&a_buffer, size)?, Matrix::new(&b_buffer, size)?);
    let ours = |c: &mut Slice<T>| gemm_map(queue, a_view, b_view, MatrixMut::new(c, size)?, round);
    ours(&mut c)?;
    let found = c.to_vec()?;
    let anywhere = (0..CHECKED_ELEMENTS).into_par_iter().map(|_| fastrand::usize(..n * n));
    anywhere.chain([0, n * n - 1]).try_for_each(|at| {
        let expected: f32 = (0..n).map(|k| a[at / n * n + k].into() * b[k * n + at % n].into()).sum();
        let found: f32 = found[at].into();
        ensure!((found - expected).abs() <= epsilon * expected, "element {at} is {found}, not {expected}");
        Ok(())
    })?;

    let seconds = timing::medians(&mut [timing::batch(|| Ok(ours(&mut c)?), || Ok(queue.finish()?))])?[0];
    let cublas = bench.pytorch.seconds(&format!("gemm-{name}"), n)?.map(|seconds| ("cuBLAS", seconds));
    let subject = Subject::new(format!("GEMM, {name}"), format!("{n}^2"), Work::Flops(2 * n.pow(3)));
    report::print_row(bench, subject, seconds, cublas.as_slice());
    Ok(())
}

pub fn run_batch(bench: &Bench) -> Result<()> {
    const N: usize = 32;
    let (queue, count, size) = (&bench.queue, bench.raw.size(1 << 16, 1 << 12), MatrixSize { rows: N, columns: N });
    let (a, b) = (random(count * N * N), random(count * N * N));
    let on_host = |c: &mut [f32]| {
        (c.par_chunks_mut(N * N), a.par_chunks(N * N), b.par_chunks(N * N)).into_par_iter().for_each(|(c, a, b)| {
            for (c, a) in c.as_chunks_mut::<N>().0.iter_mut().zip(a.as_chunks::<N>().0) {
                let terms = a.iter().zip(b.as_chunks::<N>().0);
                *c = terms.fold([0.0; N], |sums, (a, b)| std::array::from_fn(|j| sums[j] + a * b[j]));
            }
        });
    };
    let (a_buffer, b_buffer) = (queue.buffer(&a)?, queue.buffer(&b)?);
    let (a_view, b_view) = (Matrix::batch(&a_buffer, count, size)?, Matrix::batch(&b_buffer, count, size)?);
    let subject = Subject::new("SGEMM, batch", format!("{N}^2 x {count}"), Work::Bytes(3 * size_of_val(&a[..])));
    Row::new(bench, subject, a.len(), on_host, |found, expected| agree(found, expected, 1e-5))
        .against_pytorch(&format!("bmm:{N}"), count)?
        .run(|c| gemm(queue, 1.0, a_view, b_view, 0.0, MatrixMut::batch(c, count, size)?))
}

pub fn run_gemv(bench: &Bench) -> Result<()> {
    let (queue, n) = (&bench.queue, bench.raw.size(8192, 4096));
    let (a, x) = (random(n * n), random(n));
    let (a_buffer, x_buffer) = (queue.buffer(&a)?, queue.buffer(&x)?);
    let matrix = Matrix::new(&a_buffer, MatrixSize { rows: n, columns: n })?;
    let by_rows = |y: &mut [f32]| y.par_iter_mut().zip(a.par_chunks(n)).for_each(|(y, row)| *y = dot(row, &x));
    let by_columns = |y: &mut [f32]| {
        const STRIP: usize = 512;
        y.par_chunks_mut(STRIP).enumerate().for_each(|(strip, y)| {
            y.fill(0.0);
            for (row, x) in a.chunks(n).zip(&x) {
                y.iter_mut().zip(&row[strip * STRIP..]).for_each(|(y, a)| *y += a * x);
            }
        });
    };
    let cases = [("gemv", matrix, &by_rows as &dyn Fn(&mut [f32])), ("gemv-t", matrix.transposed(), &by_columns)];
    cases.into_iter().try_for_each(|(name, matrix, on_host)| {
        let subject = Subject::new(name.to_uppercase(), format!("{n}^2"), Work::Bytes(size_of_val(&a[..])));
        Row::new(bench, subject, n, on_host, |found, expected| agree(found, expected, 2e-5))
            .against_pytorch(name, n)?
            .run(|y| gemv(queue, 1.0, matrix, &x_buffer, 0.0, y))
    })
}

/// Sixteen running sums let the compiler use vector instructions.
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let rows = a.as_chunks::<16>().0.iter().zip(b.as_chunks::<16>().0);
    rows.fold([0.0; 16], |sums, (a, b)| std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane])).iter().sum()
}
