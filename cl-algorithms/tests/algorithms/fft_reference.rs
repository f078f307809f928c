//! rustfft's answers. The unit tests of the FFT share this file.

use super::RealFft;
use cl_runtime::prelude::*;
use rustfft::{FftDirection, FftNum, FftPlanner};

/// `f32` or `f64`.
pub trait Real: DeviceFloat + FftNum + Into<f64> {}

impl Real for f32 {}
impl Real for f64 {}

/// Points in the unit square around 0, which are the same on every run.
pub fn noise<T: Real>(len: usize) -> Vec<Complex<T>> {
    let mut random = fastrand::Rng::with_seed(len as u64);
    let mut part = || T::from_f64(random.f64() - 0.5).unwrap();
    (0..len).map(|_| Complex::new(part(), part())).collect()
}

pub fn by_rustfft<T: Real>(mut points: Vec<Complex<T>>, shape: &[usize], direction: FftDirection) -> Vec<Complex<T>> {
    let mut stride = 1;
    for &len in shape {
        let plan = FftPlanner::new().plan_fft(len, direction);
        let divisor = T::from_usize(if direction == FftDirection::Inverse { len } else { 1 }).unwrap();
        for block in points.chunks_mut(stride * len) {
            for first in 0..stride {
                let mut line: Vec<_> = block[first..].iter().step_by(stride).copied().collect();
                plan.process(&mut line);
                block[first..].iter_mut().step_by(stride).zip(line).for_each(|(to, point)| *to = point / divisor);
            }
        }
        stride *= len;
    }
    points
}

fn widened<T: Real>(points: &[Complex<T>]) -> Vec<Complex<f64>> {
    points.iter().map(|point| Complex::new(point.re.into(), point.im.into())).collect()
}

/// The root mean square of the differences, relative to that of `exact`, in units of `T`'s epsilon.
fn error<T: Real>(found: &[Complex<T>], exact: &[Complex<f64>]) -> f64 {
    assert_eq!(found.len(), exact.len());
    let squares: f64 = widened(found).iter().zip(exact).map(|(found, exact)| (found - exact).norm_sqr()).sum();
    (squares / exact.iter().map(Complex::norm_sqr).sum::<f64>()).sqrt() / T::epsilon().into()
}

/// Asserts that `found` is the transform of `input`, and about as accurate as rustfft's.
#[track_caller]
pub fn assert_transform<T: Real>(found: &[Complex<T>], input: &[Complex<T>], shape: &[usize], direction: FftDirection) {
    let exact = by_rustfft(widened(input), shape, direction);
    let allowed = if size_of::<T>() < size_of::<f64>() {
        1.5 * error(&by_rustfft(input.to_vec(), shape, direction), &exact) + 1.0
    } else {
        // Here the reference has errors of its own, larger than ours.
        10.0
    };
    let (error, ty) = (error(found, &exact), std::any::type_name::<T>());
    assert!(
        error <= allowed,
        "{direction} {shape:?} of {} {ty} is off by {error} epsilons, not {allowed}",
        input.len()
    );
}

/// Checks a real plan in both directions, on a batch of noise.
#[track_caller]
pub fn check_real<T: Real>(queue: &Queue, plan: &RealFft<T>, batch: usize) {
    let (shape, kept) = (plan.shape(), plan.spectrum_shape()[0]);
    let numbers = Vec::from_iter(noise::<T>(batch * shape.iter().product::<usize>()).iter().map(|z| z.re));
    let as_points = |numbers: &[T]| Vec::from_iter(numbers.iter().map(|re| Complex::new(*re, T::zero())));
    let whole = by_rustfft(widened(&as_points(&numbers)), shape, FftDirection::Forward);
    let exact = Vec::from_iter(whole.chunks(shape[0]).flat_map(|row| &row[..kept]).copied());

    let (mut buffer, mut spectra) = (queue.buffer(&numbers).unwrap(), queue.scratch(exact.len()).unwrap());
    plan.forward_into(&buffer, &mut spectra).unwrap();
    let mut found = spectra.to_vec().unwrap();
    assert!(error(&found, &exact) < 4.0, "{shape:?} is off by {} epsilons on {queue:?}", error(&found, &exact));
    // No real array gives this part.
    found[0].im = T::one();
    buffer.fill(T::nan()).unwrap();
    plan.inverse_into(&queue.buffer(&found).unwrap(), &mut buffer).unwrap();
    let back = error(&as_points(&buffer.to_vec().unwrap()), &widened(&as_points(&numbers)));
    assert!(back < 5.0, "{shape:?} comes back off by {back} epsilons on {queue:?}");
}
