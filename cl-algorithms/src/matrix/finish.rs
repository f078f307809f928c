//! What becomes of each sum of a product.

use super::scalar::Arithmetic;
use cl_runtime::KernelClosure;
use cl_runtime::prelude::*;

/// Where an element of a product lies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, DeviceType)]
pub struct MatrixPosition {
    /// Which matrix of a [batch](crate::Matrix::batch) it is in.
    pub matrix: usize,
    /// Its row.
    pub row: usize,
    /// Its column.
    pub column: usize,
}

/// A closure that makes an element of the result from its sum, its old value and its position.
pub trait Finish<S, U>: KernelClosure<Native: Fn(S, &U, MatrixPosition) -> U> {}

impl<S, U, F: KernelClosure<Native: Fn(S, &U, MatrixPosition) -> U>> Finish<S, U> for F {}

/// `alpha` times each sum is added to `beta` times what was there, which may be anything if `beta` is zero.
pub fn updating<S: Arithmetic>(alpha: S, beta: S) -> impl Finish<S, S> {
    closure!(|sum: S, old: &S, _at: MatrixPosition| updated(alpha, sum, beta, old))
}

#[device]
pub fn updated<S: Arithmetic>(alpha: S, sum: S, beta: S, old: &S) -> S {
    // A complex 1 times an infinity would make a NaN.
    let times = |factor: S, value: S| if factor == S::one() { value } else { value.times_gemm_factor(factor) };
    let new = times(alpha, sum);
    if beta == S::zero() { new } else { new.plus_gemm_part(times(beta, *old)) }
}
