//! The fast Fourier transform.

mod axis;
mod bluestein;
mod butterfly;
mod general;
mod lanes;
mod lines;
mod pass;
mod precisions;
mod real;
mod real_tiled;
mod roots;
mod table;
#[cfg(test)]
mod tests;
mod tiled;
mod tiling;

pub use real::RealFft;

use crate::lengths;
use axis::Axis;
use cl_runtime::prelude::*;
use cl_runtime::{Error, Result};
use pass::{Method, Setting};
use precisions::Precision;
use std::fmt;

/// With fewer points, a kernel that is compiled for the length would not repay its build. Powers of two
/// are few and common enough to get one anyway.
const TILED_POINTS: usize = 1 << 16;

/// A plan for complex Fourier transforms of one shape, in `f32` or `f64`.
///
/// Dimension 0 varies fastest, and each dimension can have any length. A buffer holds any number of arrays of that
/// shape, one after another, and each is transformed. Along an axis of `n` points,
///
/// - [`forward`](Self::forward) gives `X[k] = Σ x[j] exp(-2πi jk / n)`, and
/// - [`inverse`](Self::inverse) gives `x[j] = Σ X[k] exp(2πi jk / n) / n`, so that it undoes `forward`, as in NumPy.
///
/// Making a plan works out its tables, so keep it for as long as it is needed. Threads can share it.
///
/// ```
/// use cl_algorithms::Fft;
/// use cl_runtime::prelude::*;
///
/// let queue = Queue::new()?;
/// let plan = Fft::<f32>::new(&queue, [4, 2])?;
/// let mut planes = queue.filled(3 * 8, Complex::new(1.0, 0.0))?;
/// plan.forward(&mut planes)?;
/// assert_eq!(planes.slice(8..10)?.to_vec()?, [Complex::new(8.0, 0.0), Complex::new(0.0, 0.0)]);
/// plan.inverse(&mut planes)?;
/// assert_eq!(planes.to_vec()?, [Complex::new(1.0, 0.0); 24]);
/// # Ok::<(), cl_runtime::Error>(())
/// ```
pub struct Fft<T> {
    queue: Queue,
    shape: Vec<usize>,
    /// The product of the shape.
    points: usize,
    axes: Vec<Axis<T>>,
    /// What a GPU uses instead for fewer than `TILED_POINTS`.
    short_batch_axes: Option<Vec<Axis<T>>>,
}

impl<T: DeviceFloat> Fft<T> {
    /// Plans transforms on `queue` of the shape `[len]`, `[width, height]` or `[width, height, depth]`, and so on.
    ///
    /// It is an `Err` if the shape has no dimensions, or if one array of it is more than a buffer can hold.
    pub fn new(queue: &Queue, shape: impl AsRef<[usize]>) -> Result<Self> {
        (Precision::get().plan)(queue, shape.as_ref())
    }

    fn plan(queue: &Queue, shape: &[usize]) -> Result<Self> {
        let setting = Setting::of(queue.device());
        let mut plan = Self::with_setting(queue, shape, setting)?;
        if setting.method == Method::Tiled && plan.points < TILED_POINTS && !plan.points.is_power_of_two() {
            let shared = Setting { method: Method::Shared, ..setting };
            plan.short_batch_axes = Some(Self::with_setting(queue, shape, shared)?.axes);
        }
        Ok(plan)
    }

    fn with_setting(queue: &Queue, shape: &[usize], setting: Setting) -> Result<Self> {
        let points = check_shape::<T>(queue, shape)?;
        let axes = if points == 0 { Vec::new() } else { axes(queue, setting, shape, 1)? };
        Ok(Self { queue: queue.clone(), shape: shape.to_vec(), points, axes, short_batch_axes: None })
    }

    /// The shape that the plan was made for.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// Replaces each array in `data` with its transform, unscaled.
    ///
    /// It is an `Err` unless `data` holds a whole number of arrays.
    pub fn forward(&self, data: &mut Slice<Complex<T>>) -> Result<()> {
        (Precision::get().run)(self, false, None, data)
    }

    /// Replaces each array in `data` with its inverse transform, divided by the number of points in an array.
    ///
    /// It is an `Err` unless `data` holds a whole number of arrays.
    pub fn inverse(&self, data: &mut Slice<Complex<T>>) -> Result<()> {
        (Precision::get().run)(self, true, None, data)
    }

    /// Like [`forward`](Self::forward), from `input` to an `output` of the same length. It costs no extra copy.
    pub fn forward_into(&self, input: &Slice<Complex<T>>, output: &mut Slice<Complex<T>>) -> Result<()> {
        (Precision::get().run)(self, false, Some(input), output)
    }

    /// Like [`inverse`](Self::inverse), from `input` to an `output` of the same length. It costs no extra copy.
    pub fn inverse_into(&self, input: &Slice<Complex<T>>, output: &mut Slice<Complex<T>>) -> Result<()> {
        (Precision::get().run)(self, true, Some(input), output)
    }

    fn run(&self, inverse: bool, mut input: Option<&Slice<Complex<T>>>, output: &mut Slice<Complex<T>>) -> Result<()> {
        let (Self { shape, points, .. }, len) = (self, output.len());
        if let Some(input) = input {
            lengths::same("fft", ("input", input.len()), ("output", len))?;
        }
        if !len.is_multiple_of(*points) {
            let problem =
                format_args!("{len} elements are not a whole number of arrays of shape {shape:?} ({points} each)");
            return Err(Error::shape("fft", problem));
        }
        if len == 0 {
            return Ok(());
        }
        for axis in self.short_batch_axes.as_ref().filter(|_| len < TILED_POINTS).unwrap_or(&self.axes) {
            axis.run(&self.queue, inverse, input.take(), output)?;
        }
        input.map_or(Ok(()), |input| output.copy_from(input))
    }
}

/// A length from `least` on that the device transforms quickly.
pub(crate) fn convenient_size(device: &Device, least: usize) -> usize {
    bluestein::convenient_size(least, Setting::of(device).method)
}

/// The number of points in an array.
fn check_shape<T>(queue: &Queue, shape: &[usize]) -> Result<usize> {
    if shape.is_empty() {
        return Err(Error::shape("fft", "the shape [] has no dimensions"));
    }
    let points = shape.iter().fold(1, |points: usize, len| points.saturating_mul(*len));
    let device = queue.device();
    let most = device.max_allocation().min(isize::MAX as u64) / size_of::<Complex<T>>() as u64;
    if points as u64 > most {
        let problem = format_args!("the shape {shape:?} has more points than a buffer on {device} holds ({most})");
        return Err(Error::shape("fft", problem));
    }
    Ok(points)
}

/// Those of more than one point. Along the first, points lie `stride` apart.
fn axes<T: DeviceFloat>(queue: &Queue, setting: Setting, lens: &[usize], mut stride: usize) -> Result<Vec<Axis<T>>> {
    let mut axes = Vec::new();
    for &len in lens.iter().filter(|len| **len > 1) {
        axes.push(Axis::new(queue, setting, len, stride)?);
        stride *= len;
    }
    Ok(axes)
}

impl<T> fmt::Debug for Fft<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fft").field("shape", &self.shape).field("device", self.queue.device()).finish_non_exhaustive()
    }
}
