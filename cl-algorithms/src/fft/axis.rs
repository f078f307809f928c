//! The transform along one axis, as a series of passes.

use super::bluestein::Bluestein;
use super::pass::{MAX_SIZE, Outline, Pass, Setting};
use cl_runtime::Result;
use cl_runtime::prelude::*;

pub enum Axis<T> {
    Passes(Vec<Pass<T>>),
    /// For a length with a prime factor that no pass can take.
    Convolution(Box<Bluestein<T>>),
}

impl<T: DeviceFloat> Axis<T> {
    /// For lines of `len` points, at least two, that lie `stride` apart.
    pub fn new(queue: &Queue, setting: Setting, len: usize, stride: usize) -> Result<Self> {
        Ok(match outlines::<T>(setting, len, stride) {
            Some(outlines) => Self::Passes(passes(queue, outlines)?),
            None => Self::Convolution(Box::new(Bluestein::new(queue, setting, len, stride)?)),
        })
    }

    /// Without a `source` it works in place.
    pub fn run(
        &self,
        queue: &Queue,
        inverse: bool,
        source: Option<&Slice<Complex<T>>>,
        target: &mut Slice<Complex<T>>,
    ) -> Result<()> {
        match self {
            Self::Passes(passes) => run_passes(queue, passes, inverse, source, target),
            Self::Convolution(bluestein) => bluestein.run(queue, inverse, source, target),
        }
    }
}

/// The fewest passes that fit the device, with lengths as even as the prime factors allow.
pub fn outlines<T>(setting: Setting, len: usize, stride: usize) -> Option<Vec<Outline>> {
    outlines_of_part::<T>(setting, (len, stride), 1, len)
}

/// Likewise for a factor `len` of an axis, after passes whose lengths multiply to `before`.
pub fn outlines_of_part<T>(setting: Setting, axis: (usize, usize), before: usize, len: usize) -> Option<Vec<Outline>> {
    let primes = prime_factors(len)?;
    (1..=primes.len()).find_map(|count| {
        let mut lens = vec![1; count];
        for prime in primes.iter().rev() {
            *lens.iter_mut().min()? *= prime;
        }
        let mut done = before;
        let outline = |pass_len| {
            done *= pass_len;
            Outline::new::<T>(setting, axis, done / pass_len, pass_len)
        };
        lens.into_iter().map(outline).collect()
    })
}

/// In rising order, unless one is too large for any pass.
fn prime_factors(len: usize) -> Option<Vec<usize>> {
    let (mut primes, mut rest) = (Vec::new(), len);
    for factor in 2..=MAX_SIZE.min(len) {
        while rest.is_multiple_of(factor) {
            primes.push(factor);
            rest /= factor;
        }
    }
    (rest == 1).then_some(primes)
}

pub fn passes<T: DeviceFloat>(queue: &Queue, outlines: Vec<Outline>) -> Result<Vec<Pass<T>>> {
    outlines.into_iter().map(|outline| Pass::new(queue, outline)).collect()
}

/// Goes from `target` to temporary memory and back by pairs of passes. One that is left over works in place.
pub fn run_passes<T: DeviceFloat>(
    queue: &Queue,
    mut passes: &[Pass<T>],
    inverse: bool,
    source: Option<&Slice<Complex<T>>>,
    target: &mut Slice<Complex<T>>,
) -> Result<()> {
    if let (Some(_), [first, rest @ ..]) = (source, passes) {
        first.run(queue, inverse, source, target)?;
        passes = rest;
    }
    let (pairs, last) = passes.as_chunks();
    for [there, back] in pairs {
        let mut scratch = queue.scratch(target.len())?;
        there.run(queue, inverse, Some(target), &mut scratch)?;
        back.run(queue, inverse, Some(&scratch), target)?;
    }
    last.iter().try_for_each(|pass| pass.run(queue, inverse, None, target))
}
