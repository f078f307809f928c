//! Transforms of real numbers.
//!
//! A row of even length is transformed as half as many complex points, whose result is then [untangled](untangle). A row
//! of odd length is transformed as complex numbers. The other axes are complex in any case.

use super::axis::Axis;
use super::butterfly::turned;
use super::pass::Setting;
use super::precisions::Precision;
use super::real_tiled::TiledRows;
use super::roots::root;
use super::{Fft, TILED_POINTS, check_shape, table};
use crate::refusal;
use cl_runtime::prelude::*;
use cl_runtime::{Error, Result};
use std::fmt;

/// A plan for Fourier transforms of real arrays of one shape, in `f32` or `f64`.
///
/// Half of such a transform mirrors the other half, so each row of `n` numbers gives only the first `n / 2 + 1` points,
/// as in NumPy's `rfftn`. All else is as in [`Fft`].
///
/// ```
/// use cl_algorithms::RealFft;
/// use cl_runtime::prelude::*;
///
/// let queue = Queue::new()?;
/// let plan = RealFft::<f32>::new(&queue, [4])?;
/// let (mut samples, mut spectrum) = (queue.buffer(&[3.0, 1.0, -1.0, 1.0])?, queue.scratch(3)?);
/// plan.forward_into(&samples, &mut spectrum)?;
/// assert_eq!(spectrum.to_vec()?, [4.0, 4.0, 0.0].map(Complex::from));
/// plan.inverse_into(&spectrum, &mut samples)?;
/// assert_eq!(samples.to_vec()?, [3.0, 1.0, -1.0, 1.0]);
/// # Ok::<(), cl_runtime::Error>(())
/// ```
pub struct RealFft<T> {
    queue: Queue,
    shape: Vec<usize>,
    spectrum_shape: Vec<usize>,
    /// Of the complex points that a row is transformed as.
    rows: Fft<T>,
    /// For each point of a row's spectrum, if the row's length is even.
    twiddles: Buffer<Complex<T>>,
    /// What a GPU does to many even rows in one pass.
    tiled_rows: Option<TiledRows<T>>,
    other_axes: Vec<Axis<T>>,
}

impl<T: DeviceFloat> RealFft<T> {
    /// Plans transforms on `queue` of real arrays of this shape. The errors are those of [`Fft::new`].
    pub fn new(queue: &Queue, shape: impl AsRef<[usize]>) -> Result<Self> {
        (Precision::get().plan_real)(queue, shape.as_ref())
    }

    pub(super) fn plan(queue: &Queue, shape: &[usize]) -> Result<Self> {
        Self::with_setting(queue, shape, Setting::of(queue.device()))
    }

    pub(super) fn with_setting(queue: &Queue, shape: &[usize], setting: Setting) -> Result<Self> {
        let is_empty = check_shape::<T>(queue, shape)? == 0;
        let mut spectrum_shape = shape.to_vec();
        spectrum_shape[0] = if shape[0] == 0 { 0 } else { shape[0] / 2 + 1 };
        let width = if is_empty { 1 } else { shape[0] };
        let is_even = width.is_multiple_of(2);

        let mut twiddles = queue.zeroed(if is_even { width / 2 + 1 } else { 0 })?;
        let roots = (0..twiddles.len() as u64).map(|k| root(k, width as u64));
        table::write(&mut twiddles, roots)?;
        Ok(Self {
            queue: queue.clone(),
            rows: Fft::plan(queue, &[if is_even { width / 2 } else { width }])?,
            twiddles,
            tiled_rows: if is_even { TiledRows::new(queue, setting, width / 2)? } else { None },
            other_axes: if is_empty {
                Vec::new()
            } else {
                super::axes(queue, setting, &shape[1..], spectrum_shape[0])?
            },
            shape: shape.to_vec(),
            spectrum_shape,
        })
    }

    /// The shape that the plan was made for.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The shape of each transform.
    pub fn spectrum_shape(&self) -> &[usize] {
        &self.spectrum_shape
    }

    /// Sets `spectra` to the transform of each array in `input`, unscaled.
    ///
    /// It is an `Err` unless both hold the same whole number of arrays.
    pub fn forward_into(&self, input: &Slice<T>, spectra: &mut Slice<Complex<T>>) -> Result<()> {
        (Precision::get().forward_real)(self, input, spectra)
    }

    /// Undoes [`forward_into`](Self::forward_into). It ignores the imaginary parts that no real array would give.
    pub fn inverse_into(&self, spectra: &Slice<Complex<T>>, output: &mut Slice<T>) -> Result<()> {
        (Precision::get().inverse_real)(self, spectra, output)
    }

    pub(super) fn forward(&self, input: &Slice<T>, spectra: &mut Slice<Complex<T>>) -> Result<()> {
        let Self { queue, twiddles, .. } = self;
        let rows = self.count_rows(input.len(), spectra.len())?;
        if rows == 0 {
            return Ok(());
        }
        if !self.try_tiled(input.len(), |tiled| tiled.forward(queue, twiddles, input, spectra))? {
            let mut points = queue.scratch(rows * self.rows.points)?;
            queue.parallel_for(points.len(), as_points(!twiddles.is_empty(), input, &mut points))?;
            self.rows.run(false, None, &mut points)?;
            queue.parallel_for(
                [self.spectrum_shape[0], rows],
                to_spectra(self.rows.points, twiddles, &points, spectra),
            )?;
        }
        self.other_axes.iter().try_for_each(|axis| axis.run(queue, false, None, spectra))
    }

    pub(super) fn inverse(&self, spectra: &Slice<Complex<T>>, output: &mut Slice<T>) -> Result<()> {
        let Self { queue, twiddles, other_axes, .. } = self;
        let rows = self.count_rows(output.len(), spectra.len())?;
        if rows == 0 {
            return Ok(());
        }
        let mut of_rows = queue.scratch(if other_axes.is_empty() { 0 } else { spectra.len() })?;
        let mut source = Some(spectra);
        other_axes.iter().try_for_each(|axis| axis.run(queue, true, source.take(), &mut of_rows))?;
        let spectra = source.unwrap_or(&of_rows);
        if !self.try_tiled(output.len(), |tiled| tiled.inverse(queue, twiddles, spectra, output))? {
            let mut points = queue.scratch(rows * self.rows.points)?;
            let launch = from_spectra(self.spectrum_shape[0], twiddles, spectra, &mut points);
            queue.parallel_for([self.rows.points, rows], launch)?;
            self.rows.run(true, None, &mut points)?;
            queue.parallel_for(points.len(), as_numbers(!twiddles.is_empty(), &points, output))?;
        }
        Ok(())
    }

    /// Returns whether the one pass has done the rows.
    fn try_tiled(&self, numbers: usize, run: impl FnOnce(&TiledRows<T>) -> Result<Event>) -> Result<bool> {
        match self.tiled_rows.as_ref().filter(|_| numbers >= TILED_POINTS).map(run) {
            None => Ok(false),
            Some(Err(error)) if refusal::is_about_groups(&error) => Ok(false),
            Some(outcome) => outcome.map(|_| true),
        }
    }

    fn count_rows(&self, numbers: usize, points: usize) -> Result<usize> {
        let Self { shape, spectrum_shape, .. } = self;
        let volume = |shape: &[usize]| shape.iter().fold(1, |volume: usize, len| volume.saturating_mul(*len));
        let arrays = numbers.checked_div(volume(shape)).unwrap_or(0);
        let problem = if arrays * volume(shape) != numbers {
            format!("{numbers} numbers are not a whole number of arrays of shape {shape:?}")
        } else if arrays * volume(spectrum_shape) != points {
            format!(
                "{arrays} arrays of shape {shape:?} have spectra of shape {spectrum_shape:?}, but `spectra` has {points} elements"
            )
        } else {
            return Ok(numbers.checked_div(shape[0]).unwrap_or(0));
        };
        Err(Error::shape("real fft", problem))
    }
}

impl<T> fmt::Debug for RealFft<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RealFft")
            .field("shape", &self.shape)
            .field("device", self.queue.device())
            .finish_non_exhaustive()
    }
}

/// A point of a row's spectrum, from the same point of its half-length transform and that point's mirror image.
#[device]
pub(super) fn untangle<T: DeviceFloat>(point: Complex<T>, mirrored: Complex<T>, twiddle: Complex<T>) -> Complex<T> {
    let half = T::one() / (T::one() + T::one());
    (point + mirrored.conj() + turned(twiddle * (point - mirrored.conj()))) * half
}

/// The conjugate of point `k` of the half-length transform of the row whose spectrum this is.
#[device]
pub(super) fn tangle<T: DeviceFloat>(spectrum: &[Complex<T>], twiddles: &[Complex<T>], k: usize) -> Complex<T> {
    let conjugate = |z: Complex<T>| Complex::new(z.re, if k == 0 { T::zero() } else { -z.im });
    untangle(conjugate(spectrum[k]), conjugate(spectrum[spectrum.len() - 1 - k]), twiddles[k])
}

#[kernel]
fn as_points<T: DeviceFloat>(it: Item, in_pairs: bool, numbers: &[T], points: &mut [Complex<T>]) {
    let at = it.global_id(0);
    points[at] = if in_pairs {
        Complex::new(numbers[2 * at], numbers[2 * at + 1])
    } else {
        Complex::new(numbers[at], T::zero())
    };
}

#[kernel]
fn as_numbers<T: DeviceFloat>(it: Item, in_pairs: bool, points: &[Complex<T>], numbers: &mut [T]) {
    let at = it.global_id(0);
    if in_pairs {
        (numbers[2 * at], numbers[2 * at + 1]) = (points[at].re, points[at].im);
    } else {
        numbers[at] = points[at].re;
    }
}

/// Runs over the spectra's rows. The transforms have `len` points each.
#[kernel(fused)]
fn to_spectra<T: DeviceFloat>(
    it: Item,
    len: usize,
    twiddles: &[Complex<T>],
    points: &[Complex<T>],
    spectra: &mut [Complex<T>],
) {
    let [k, row] = it.global_ids();
    let point = |k: usize| points[row * len + if k < len { k } else { 0 }];
    spectra[row * it.global_size(0) + k] = match twiddles.get(k) {
        Some(twiddle) => untangle(point(k), point(len - k), *twiddle),
        None => Complex::new(point(k).re, if k == 0 { T::zero() } else { point(k).im }),
    };
}

/// Runs over the transforms' rows. The spectra have `len` points each.
#[kernel(fused)]
fn from_spectra<T: DeviceFloat>(
    it: Item,
    len: usize,
    twiddles: &[Complex<T>],
    spectra: &[Complex<T>],
    points: &mut [Complex<T>],
) {
    let ([k, row], width) = (it.global_ids(), it.global_size(0));
    let spectrum = &spectra[row * len..][..len];
    points[row * width + k] = if !twiddles.is_empty() {
        tangle(spectrum, twiddles, k).conj()
    } else if k < len {
        Complex::new(spectrum[k].re, if k == 0 { T::zero() } else { spectrum[k].im })
    } else {
        spectrum[width - k].conj()
    };
}
