//! `cl_algorithms::gemm` on square matrices, against cuBLAS and CLBlast, and on a CPU against `matrixmultiply` and OpenBLAS.

use crate::bench::Bench;
use crate::clblast::Number;
use crate::data::random;
use crate::report::{self, Subject, Work};
use crate::timing;
use anyhow::{Context, Result, ensure};
use bytemuck::Pod;
use cl_algorithms::{Matrix, MatrixMut, MatrixSize, gemm};
use cl_runtime::prelude::*;
use rayon::prelude::*;

const CHECKED_ELEMENTS: usize = 2000;

/// Three sizes; alpha; two matrices with the strides of their rows and columns; beta; a third matrix.
type HostGemm<T> =
    unsafe fn(usize, usize, usize, T, *const T, isize, isize, *const T, isize, isize, T, *mut T, isize, isize);

/// A number as its one or two real parts.
trait Parts: Number {
    type Real: DeviceFloat + Pod + From<f32> + Into<f64>;
    const COUNT: usize = size_of::<Self>() / size_of::<Self::Real>();

    /// That of `matrixmultiply`, for one part.
    const HOST_GEMM: HostGemm<Self::Real>;

    fn from_parts(parts: &[Self::Real]) -> Self;
    fn widened(self) -> Complex<f64>;
}

macro_rules! parts {
    ($($real:ty: $gemm:ident),*) => {$(
        impl Parts for $real {
            type Real = $real;
            const HOST_GEMM: HostGemm<$real> = matrixmultiply::$gemm;

            fn from_parts(parts: &[$real]) -> Self {
                parts[0]
            }

            fn widened(self) -> Complex<f64> {
                Complex::new(self.into(), 0.0)
            }
        }

        impl Parts for Complex<$real> {
            type Real = $real;
            const HOST_GEMM: HostGemm<$real> = matrixmultiply::$gemm;

            fn from_parts(parts: &[$real]) -> Self {
                Complex::new(parts[0], parts[1])
            }

            fn widened(self) -> Complex<f64> {
                Complex::new(self.re.into(), self.im.into())
            }
        }
    )*};
}

parts!(f32: sgemm, f64: dgemm);

pub fn run_f32(bench: &Bench) -> Result<()> {
    run::<f32>(bench, "sgemm", bench.raw.size(4096, 1024), [false, false])
}

pub fn run_other_shapes(bench: &Bench) -> Result<()> {
    let n = bench.raw.size(4096, 1024);
    run::<f32>(bench, "sgemm", n, [true, false])?;
    run::<f32>(bench, "sgemm", n, [false, true])?;
    run::<f32>(bench, "sgemm", n - 3, [false, false])?;
    run::<f32>(bench, "sgemm", n / 4, [false, false])
}

pub fn run_other_types(bench: &Bench) -> Result<()> {
    let n = bench.raw.size(4096, 1024);
    run::<Complex<f32>>(bench, "cgemm", n, [false, false])?;
    if bench.queue.device().has(Aspect::Fp64) {
        run::<f64>(bench, "dgemm", n, [false, false])?;
        run::<Complex<f64>>(bench, "zgemm", n / 2, [false, false])?;
    }
    Ok(())
}

fn run<T: Parts>(bench: &Bench, name: &str, n: usize, transposed: [bool; 2]) -> Result<()> {
    let (queue, raw, size) = (&bench.queue, &bench.raw, MatrixSize { rows: n, columns: n });
    let numbers = |parts: &[T::Real]| Vec::from_iter(parts.chunks(T::COUNT).map(T::from_parts));
    let parts =
        [(); 3].map(|()| Vec::from_iter(random(n * n * T::COUNT).into_iter().map(<T::Real as From<f32>>::from)));
    let [a, b, c] = parts.each_ref().map(|parts| numbers(parts));
    let check = |c: &[T]| check(n, transposed, &a, &b, c);

    let (a_buffer, b_buffer, mut c_buffer) = (queue.buffer(&a)?, queue.buffer(&b)?, queue.buffer(&c)?);
    let view = |buffer, transposed| Matrix::new(buffer, size).map(|m| if transposed { m.transposed() } else { m });
    let (a_view, b_view) = (view(&a_buffer, transposed[0])?, view(&b_buffer, transposed[1])?);
    let ours = |c: &mut Slice<T>| gemm(queue, T::one(), a_view, b_view, T::zero(), MatrixMut::new(c, size)?);
    ours(&mut c_buffer)?;
    check(&c_buffer.to_vec()?).context("our result is wrong")?;

    let raw_buffers = [raw.buffer(&parts[0])?, raw.buffer(&parts[1])?, raw.buffer(&parts[2])?];
    let (mut names, mut contenders) =
        (Vec::new(), vec![timing::batch(|| Ok(ours(&mut c_buffer)?), || Ok(queue.finish()?))]);
    if let Some(clblast) = bench.clblast.gemm::<T>(raw, n, transposed, &raw_buffers)? {
        let mut found = parts[2].clone();
        clblast()?;
        raw.read(&raw_buffers[2], &mut found)?;
        check(&numbers(&found)).context("the result of CLBlast is wrong")?;
        names.push("CLBlast");
        contenders.push(timing::batch(clblast, || raw.finish()));
    }
    let mut on_host: Vec<(_, OnHost<T::Real>)> = Vec::new();
    if !raw.is_gpu && T::COUNT == 1 {
        on_host.push(("matrixmultiply", Box::new(move |a, b, c| by_matrixmultiply::<T>(n, transposed, a, b, c))));
        on_host.extend(bench.openblas.gemm(n, transposed)?.map(|gemm| ("OpenBLAS", Box::new(gemm) as OnHost<_>)));
    }
    for (name, gemm) in on_host {
        let [a, b, mut c] = parts.clone();
        gemm(&a, &b, &mut c);
        check(&numbers(&c)).with_context(|| format!("the result of {name} is wrong"))?;
        names.push(name);
        let run = move || {
            gemm(&a, &b, std::hint::black_box(&mut c));
            Ok(())
        };
        contenders.push(timing::batch(run, || Ok(())));
    }

    // OpenBLAS's threads spin after their work, so on a CPU the contenders do not take turns.
    let at_once = if raw.is_gpu { contenders.len() } else { 1 };
    let seconds = contenders.chunks_mut(at_once).map(timing::medians).collect::<Result<Vec<_>>>()?.concat();
    let name = match transposed {
        [false, false] => name.to_owned(),
        _ => format!("{name}-{}", transposed.map(|transposed| if transposed { "t" } else { "n" }).concat()),
    };
    let mut peers = Vec::from_iter(bench.pytorch.seconds(&name, n)?.map(|seconds| ("cuBLAS", seconds)));
    peers.extend(names.into_iter().zip(seconds[1..].iter().copied()));
    let work = Work::Flops(2 * T::COUNT.pow(2) * n.pow(3));
    report::print_row(bench, Subject::new(name.to_uppercase(), format!("{n}^2"), work), seconds[0], &peers);
    Ok(())
}

type OnHost<T> = Box<dyn Fn(&[T], &[T], &mut [T])>;

fn by_matrixmultiply<T: Parts>(n: usize, transposed: [bool; 2], a: &[T::Real], b: &[T::Real], c: &mut [T::Real]) {
    assert!([a.len(), b.len(), c.len()] == [n * n; 3]);
    let [(a_rows, a_columns), (b_rows, b_columns)] =
        transposed.map(|transposed| if transposed { (1, n as isize) } else { (n as isize, 1) });
    let (a, b, c, [one, zero]) = (a.as_ptr(), b.as_ptr(), c.as_mut_ptr(), [1.0, 0.0].map(<T::Real as From<f32>>::from));
    // SAFETY: the matrices are that large.
    unsafe { T::HOST_GEMM(n, n, n, one, a, a_rows, a_columns, b, b_rows, b_columns, zero, c, n as isize, 1) }
}

/// Compares the corners, and random elements, with sums in double precision.
fn check<T: Parts>(n: usize, transposed: [bool; 2], a: &[T], b: &[T], c: &[T]) -> Result<()> {
    let at = |transposed, row: usize, column: usize| if transposed { column * n + row } else { row * n + column };
    let corners = [(0, 0), (0, n - 1), (n - 1, 0), (n - 1, n - 1)];
    let anywhere = (0..CHECKED_ELEMENTS).into_par_iter().map(|_| (fastrand::usize(..n), fastrand::usize(..n)));
    let tolerance: f64 = if size_of::<T::Real>() == 4 { 1e-5 } else { 1e-13 };
    anywhere.chain(corners).try_for_each(|(i, j): (usize, usize)| {
        let term = |k: usize| a[at(transposed[0], i, k)].widened() * b[at(transposed[1], k, j)].widened();
        let (found, expected) = (c[i * n + j].widened(), (0..n).map(term).sum::<Complex<f64>>());
        ensure!(
            (found - expected).norm() <= tolerance * expected.norm(),
            "element {i}, {j} is {found}, not {expected}"
        );
        Ok(())
    })
}
