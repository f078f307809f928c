//! Linear convolution: by its sums for few taps, and otherwise as a product of spectra.

use crate::RealFft;
use crate::fft::convenient_size;
use cl_runtime::prelude::*;
use cl_runtime::{Error, Result};
use std::fmt;

/// With more taps, the transforms are faster.
const MOST_DIRECT_TAPS: usize = 128;

/// The lengths of three axes. Those that an array lacks are 1.
type Shape = [usize; 3];

/// Which part of a [`Convolution`] is kept, along an axis of `n` samples and `k` taps. The names are SciPy's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ConvolutionMode {
    /// All `n + k - 1` sums.
    Full,
    /// The `n` in the middle, from number `(k - 1) / 2` on.
    Same,
    /// The `n - k + 1` that take no sample from beyond the edges. There are none if `k > n`.
    Valid,
}

impl ConvolutionMode {
    /// The first sum that is kept, and how many are.
    fn kept(self, samples: usize, taps: usize) -> (usize, usize) {
        match self {
            Self::Full => (0, if samples == 0 { 0 } else { samples.saturating_add(taps - 1) }),
            Self::Same => ((taps - 1) / 2, samples),
            Self::Valid => (taps - 1, samples.saturating_sub(taps - 1)),
        }
    }
}

/// A plan for convolving real arrays of one shape with one filter: `sum[i] = Σ taps[j] samples[i - j]`.
///
/// Arrays have up to three dimensions, of which the first varies fastest, and zeros beyond their edges. More than 128
/// taps go through a [`RealFft`]. The error is then relative to the whole array, and one NaN spoils all of it.
///
/// ```
/// use cl_algorithms::{Convolution, ConvolutionMode};
///
/// let queue = cl_runtime::Queue::new()?;
/// let plan = Convolution::new(&queue, [4], &queue.buffer(&[1.0f32, -1.0])?, [2], ConvolutionMode::Valid)?;
/// let (samples, mut steps) = (queue.buffer(&[1.0, 4.0, 9.0, 16.0])?, queue.scratch(3)?);
/// plan.apply(&samples, &mut steps)?;
/// assert_eq!(steps.to_vec()?, [3.0, 5.0, 7.0]);
/// # Ok::<(), cl_runtime::Error>(())
/// ```
pub struct Convolution<T> {
    queue: Queue,
    dimensions: usize,
    /// From the samples to the sums that are kept.
    frame: Frame,
    method: Method<T>,
}

enum Method<T> {
    Direct { taps: Buffer<T>, shape: Shape },
    Spectral { fft: Box<RealFft<T>>, padded: Shape, spectrum: Buffer<Complex<T>> },
}

/// Arrays of the shape `to` that start at `offset` in arrays of the shape `from`.
#[derive(Clone, Copy, DeviceType)]
struct Frame {
    from: Shape,
    to: Shape,
    offset: Shape,
}

impl Frame {
    fn range(self, arrays: usize) -> Shape {
        [self.to[0], self.to[1], self.to[2] * arrays]
    }
}

fn volume(shape: Shape) -> usize {
    shape.into_iter().fold(1, usize::saturating_mul)
}

impl<T: DeviceFloat> Convolution<T> {
    /// Plans for arrays of `shape`. It keeps a copy of `taps`, or their spectrum.
    ///
    /// It is an `Err` unless `taps` is one array of `taps_shape`, and is not empty.
    pub fn new<const D: usize>(
        queue: &Queue,
        shape: [usize; D],
        taps: &Slice<T>,
        taps_shape: [usize; D],
        mode: ConvolutionMode,
    ) -> Result<Self> {
        const { assert!(matches!(D, 1..=3), "a convolution has 1 to 3 dimensions") };
        let extended = |shape: [usize; D]| std::array::from_fn(|axis| shape.get(axis).copied().unwrap_or(1));
        let (samples, filter): (Shape, Shape) = (extended(shape), extended(taps_shape));
        if taps.is_empty() || volume(filter) != taps.len() {
            let problem = format_args!(
                "`taps` has {} elements, but must be a filter of shape {taps_shape:?}, and not empty",
                taps.len()
            );
            return Err(Error::shape("convolution", problem));
        }
        let kept = [0, 1, 2].map(|axis| mode.kept(samples[axis], filter[axis]));
        let frame = Frame { from: samples, to: kept.map(|(_, len)| len), offset: kept.map(|(first, _)| first) };
        if volume(samples).max(volume(frame.to)) as u64 > queue.device().max_allocation() {
            return Err(Error::shape("convolution", format_args!("the shape {shape:?} is more than a buffer holds")));
        }
        let method = if taps.len() <= MOST_DIRECT_TAPS || volume(frame.to) == 0 {
            let mut copy = queue.scratch(taps.len())?;
            copy.copy_from(taps)?;
            Method::Direct { taps: copy, shape: filter }
        } else {
            let mut padded = [0, 1, 2].map(|axis| convenient_size(queue.device(), samples[axis] + filter[axis] - 1));
            padded[0] = padded[0].next_multiple_of(2);
            let fft = Box::new(RealFft::new(queue, padded)?);
            Method::Spectral { spectrum: spectra(queue, &fft, taps, filter, padded)?, fft, padded }
        };
        Ok(Self { queue: queue.clone(), dimensions: D, frame, method })
    }

    /// The shape of the result for each array.
    pub fn output_shape(&self) -> &[usize] {
        &self.frame.to[..self.dimensions]
    }

    /// Convolves each array in `input`. It is an `Err` unless `output` has room for exactly that many results.
    pub fn apply(&self, input: &Slice<T>, output: &mut Slice<T>) -> Result<()> {
        let Self { queue, frame, .. } = self;
        let arrays = input.len().checked_div(volume(frame.from)).unwrap_or(0);
        if arrays * volume(frame.from) != input.len() || arrays.checked_mul(volume(frame.to)) != Some(output.len()) {
            let (from, to, lens) = (&frame.from[..self.dimensions], self.output_shape(), (input.len(), output.len()));
            let problem = format_args!(
                "arrays of shape {from:?} give ones of {to:?}, but `input` has {} elements and `output` has {}",
                lens.0, lens.1
            );
            return Err(Error::shape("convolution", problem));
        }
        match &self.method {
            _ if output.is_empty() => return Ok(()),
            Method::Direct { taps, shape } => {
                queue.parallel_for(frame.range(arrays), add_taps(*frame, *shape, taps, input, output))?
            }
            Method::Spectral { fft, padded, spectrum } => {
                let (mut spectra, mut sums) =
                    (spectra(queue, fft, input, frame.from, *padded)?, queue.scratch(arrays * volume(*padded))?);
                queue.parallel_for([spectrum.len(), arrays], multiply_spectra(spectrum, &mut spectra))?;
                fft.inverse_into(&spectra, &mut sums)?;
                queue.parallel_for(frame.range(arrays), reframe(Frame { from: *padded, ..*frame }, &sums, output))?
            }
        };
        Ok(())
    }
}

/// Those of the arrays, once each is padded with zeros.
fn spectra<T: DeviceFloat>(
    queue: &Queue,
    fft: &RealFft<T>,
    input: &Slice<T>,
    from: Shape,
    to: Shape,
) -> Result<Buffer<Complex<T>>> {
    let (frame, arrays) = (Frame { from, to, offset: [0; 3] }, input.len() / volume(from));
    let mut padded = queue.scratch(arrays.saturating_mul(volume(to)))?;
    queue.parallel_for(frame.range(arrays), reframe(frame, input, &mut padded))?;
    let mut spectra = queue.scratch(arrays * fft.spectrum_shape().iter().product::<usize>())?;
    fft.forward_into(&padded, &mut spectra)?;
    Ok(spectra)
}

impl<T> fmt::Debug for Convolution<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Convolution").field("shape", &&self.frame.from[..self.dimensions]).finish_non_exhaustive()
    }
}

#[device]
impl Frame {
    /// An item's array, its position in `from`, and its index in the target.
    fn locate(self, it: Item) -> (usize, Shape, usize) {
        let [x, y, layer] = it.global_ids();
        let position = [x + self.offset[0], y + self.offset[1], layer % self.to[2] + self.offset[2]];
        (layer / self.to[2], position, (layer * self.to[1] + y) * self.to[0] + x)
    }

    /// It is zero beyond the edges.
    fn sample<T: DeviceFloat>(self, source: &[T], array: usize, [x, y, z]: Shape) -> T {
        let [width, height, depth] = self.from;
        if x < width && y < height && z < depth {
            source[((array * depth + z) * height + y) * width + x]
        } else {
            T::zero()
        }
    }
}

#[kernel]
fn reframe<T: DeviceFloat>(it: Item, frame: Frame, source: &[T], target: &mut [T]) {
    let (array, position, index) = frame.locate(it);
    target[index] = frame.sample(source, array, position);
}

#[kernel]
fn multiply_spectra<T: DeviceFloat>(it: Item, filter: &[Complex<T>], spectra: &mut [Complex<T>]) {
    let [k, array] = it.global_ids();
    spectra[array * filter.len() + k] *= filter[k];
}

#[kernel]
fn add_taps<T: DeviceFloat>(it: Item, frame: Frame, shape: Shape, taps: &[T], input: &[T], output: &mut [T]) {
    let (array, [x, y, z], index) = frame.locate(it);
    let mut sum = T::zero();
    for k in 0..shape[2] {
        for j in 0..shape[1] {
            for i in 0..shape[0] {
                let sample = frame.sample(input, array, [x.wrapping_sub(i), y.wrapping_sub(j), z.wrapping_sub(k)]);
                sum = taps[(k * shape[1] + j) * shape[0] + i].mul_add(sample, sum);
            }
        }
    }
    output[index] = sum;
}
