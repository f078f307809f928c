//! The product of two matrices, as users ask for it.

use super::finish::{MatrixPosition, updating};
use super::operands::{GemmFactor, MatrixMut};
use super::scalar::{Arithmetic, GemmElement, GemmScalar};
use super::schedule::{Limits, multiply, without_terms};
use super::variants::Variants;
use cl_runtime::prelude::*;
use cl_runtime::{KernelClosure, Result};

/// Computes `c = alpha * a * b + beta * c`.
///
/// Each factor is a [`Matrix`](crate::Matrix), perhaps [transposed](crate::Matrix::transposed), or an
/// [adjoint](crate::Matrix::adjoint). As in BLAS, what `c` holds is ignored if `beta` is zero, and what `a` and `b`
/// hold if `alpha` is, so a NaN there has no effect.
///
/// If `c` is a [batch](crate::Matrix::batch), each factor is a batch of as many, or one matrix for all.
///
/// Sums are made by fused multiply-adds in the full precision of `T`, in an order that depends on the sizes alone.
/// On a GPU, the first large product of each rough size times a few kernels, and waits for that.
///
/// # Errors
///
/// [`Error::Shape`](cl_runtime::Error::Shape) unless `a` is `m x k`, `b` is `k x n` and `c` is `m x n`. Any of these may be zero.
///
/// ```
/// use cl_algorithms::{Matrix, MatrixMut, MatrixSize, gemm};
///
/// let queue = cl_runtime::Queue::new()?;
/// let (a, mut c) = (queue.buffer(&[1.0f32, 2.0, 3.0, 4.0, 5.0, 6.0])?, queue.zeroed(4)?);
/// let a = Matrix::new(&a, MatrixSize { rows: 2, columns: 3 })?;
/// gemm(&queue, 1.0, a, a.transposed(), 0.0, MatrixMut::new(&mut c, MatrixSize { rows: 2, columns: 2 })?)?;
/// assert_eq!(c.to_vec()?, [14.0, 32.0, 32.0, 77.0]);
/// # Ok::<(), cl_runtime::Error>(())
/// ```
pub fn gemm<'a, 'b, T: GemmScalar>(
    queue: &Queue,
    alpha: T,
    a: impl Into<GemmFactor<'a, T>>,
    b: impl Into<GemmFactor<'b, T>>,
    beta: T,
    c: MatrixMut<'_, T>,
) -> Result<()> {
    T::__compiled_gemm(queue, alpha, [a.into(), b.into()], beta, c)
}

/// Like [`gemm`], for factors of [reduced precision](GemmElement) and a result in that of their sums.
///
/// It uses the device's matrix units if it has any. Each 16 terms then add the error of
/// [a product of fragments](cl_runtime::fragment), and the last bits may differ between devices and between sizes.
///
/// ```
/// use cl_algorithms::{Matrix, MatrixMut, MatrixSize, gemm_mixed};
///
/// let queue = cl_runtime::Queue::new()?;
/// let (a, mut c) = (queue.buffer(&[100i8, -100, 50])?, queue.zeroed(1)?);
/// let a = Matrix::new(&a, MatrixSize { rows: 1, columns: 3 })?;
/// gemm_mixed(&queue, 1, a, a.transposed(), 0, MatrixMut::new(&mut c, MatrixSize { rows: 1, columns: 1 })?)?;
/// assert_eq!(c.get(0)?, 22_500);
/// # Ok::<(), cl_runtime::Error>(())
/// ```
pub fn gemm_mixed<'a, 'b, T: GemmElement<S>, S>(
    queue: &Queue,
    alpha: S,
    a: impl Into<GemmFactor<'a, T>>,
    b: impl Into<GemmFactor<'b, T>>,
    beta: S,
    c: MatrixMut<'_, S>,
) -> Result<()> {
    update::<T>(queue, alpha, [a.into(), b.into()], beta, c)
}

/// Sets each element of `c` to `finish(sum, &old, position)`, where `sum` is that element of `a * b`.
///
/// The sums are those of [`gemm`] or [`gemm_mixed`]. Adding a bias or rounding here saves a pass over memory.
///
/// ```
/// use cl_algorithms::{Matrix, MatrixMut, MatrixPosition, MatrixSize, gemm_map};
/// use cl_runtime::prelude::*;
///
/// let queue = Queue::new()?;
/// let size = MatrixSize { rows: 2, columns: 2 };
/// let (a, bias, mut c) = (queue.buffer(&[1.0f32, 2.0, 3.0, 4.0])?, queue.buffer(&[-10.0f32, 1.0])?, queue.zeroed(4)?);
/// let a = Matrix::new(&a, size)?;
/// let layer = closure!(|sum: f32, _old: &f32, at: MatrixPosition| (sum + bias[at.column]).max(0.0));
/// gemm_map(&queue, a, a, MatrixMut::new(&mut c, size)?, layer)?;
/// assert_eq!(c.to_vec()?, [0.0, 11.0, 5.0, 23.0]);
/// # Ok::<(), cl_runtime::Error>(())
/// ```
pub fn gemm_map<'a, 'b, T: GemmElement<S>, S, U: DeviceType>(
    queue: &Queue,
    a: impl Into<GemmFactor<'a, T>>,
    b: impl Into<GemmFactor<'b, T>>,
    c: MatrixMut<'_, U>,
    finish: impl KernelClosure<Native: Fn(S, &U, MatrixPosition) -> U>,
) -> Result<()> {
    multiply(queue, Limits::of(queue), [a.into(), b.into()], c, finish)
}

pub(super) fn update<T: Variants>(
    queue: &Queue,
    alpha: T::GemmTotal,
    factors: [GemmFactor<T>; 2],
    beta: T::GemmTotal,
    c: MatrixMut<T::GemmTotal>,
) -> Result<()> {
    if !is_zero(alpha) && factors[0].matrix.size().columns > 0 {
        return multiply(queue, Limits::of(queue), factors, c, updating(alpha, beta));
    }
    let scale = closure!(|_sum: T::GemmTotal, old: &T::GemmTotal, _at: MatrixPosition| scaled(beta, *old));
    without_terms(queue, factors, c, scale)
}

#[device]
pub(super) fn scaled<S: Arithmetic>(beta: S, old: S) -> S {
    if beta == S::one() {
        old
    } else if beta == S::zero() {
        S::zero()
    } else {
        old.times_gemm_factor(beta)
    }
}

fn is_zero<S: Arithmetic>(value: S) -> bool {
    value == S::zero()
}
