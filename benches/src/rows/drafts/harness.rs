//! What the drafts' host code shares.

use crate::bench::Bench;
use crate::data::agree;
use crate::opencl::{Argument, CKernel, Floats, LINE_GROUPS, PLANE_GROUPS, VOLUME_GROUPS};
use anyhow::{Result, bail};
use bytemuck::{Pod, cast_slice};
use cl_runtime::prelude::*;
use fastrand::Rng;
use ocl::core::Mem;
use rayon::prelude::*;
use std::fmt::Debug;

/// The same values for each of the three contenders.
pub struct Input<T: DeviceType> {
    pub host: Vec<T>,
    pub ours: Buffer<T>,
    raw: Mem,
}

impl<T: DeviceType + Pod> Input<T> {
    pub fn new(bench: &Bench, host: Vec<T>) -> Result<Self> {
        Ok(Self { ours: bench.queue.buffer(&host)?, raw: bench.raw.buffer(&host)?, host })
    }

    /// `element` gets a source of random numbers and the element's index.
    pub fn random(bench: &Bench, length: usize, element: impl Fn(&mut Rng, usize) -> T + Send + Sync) -> Result<Self> {
        Self::new(bench, (0..length).into_par_iter().map_init(Rng::new, element).collect())
    }

    pub fn for_c(&self) -> Argument<'_> {
        Argument::Buffer(&self.raw)
    }
}

pub fn between(random: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * random.f32()
}

/// Where each of some lists starts when they are laid end to end, and then where the last one ends.
pub fn starts_of(lengths: impl IntoIterator<Item = u32>) -> Vec<u32> {
    let mut starts = vec![0];
    for length in lengths {
        starts.push(starts[starts.len() - 1] + length);
    }
    starts
}

/// Fills an output with rayon, from each element's index.
pub fn each<T: Send>(element: impl Fn(usize) -> T + Sync) -> impl Fn(&mut [T]) {
    move |out| out.par_iter_mut().enumerate().for_each(|(i, out)| *out = element(i))
}

/// Fills a grid with rayon, from each cell's column and row.
pub fn each_cell<T: Send>(width: usize, cell: impl Fn(usize, usize) -> T + Sync) -> impl Fn(&mut [T]) {
    move |out| {
        out.par_chunks_mut(width).enumerate().for_each(|(y, row)| {
            row.iter_mut().enumerate().for_each(|(x, out)| *out = cell(x, y));
        })
    }
}

/// The check for elements that are made of floats.
pub fn within<T: Pod>(tolerance: f32) -> impl Fn(&[T], &[T]) -> Result<()> {
    move |found, expected| agree(cast_slice(found), cast_slice(expected), tolerance)
}

/// The check for elements that are made of integers.
pub fn identical<T: PartialEq + Debug + Sync>(found: &[T], expected: &[T]) -> Result<()> {
    match found.par_iter().zip_eq(expected).position_first(|(found, expected)| found != expected) {
        Some(index) => bail!("element {index} is {:?}, not {:?}", found[index], expected[index]),
        None => Ok(()),
    }
}

pub fn uint(value: usize) -> Argument<'static> {
    Argument::Uint(value as u32)
}

pub fn line<'a>(source: &'a str, name: &'a str, inputs: &'a [Argument<'a>], items: usize) -> CKernel<'a> {
    CKernel { source, name, floats: Floats::Exact, inputs, range: [items, 1], groups: LINE_GROUPS }
}

pub fn plane<'a>(source: &'a str, name: &'a str, inputs: &'a [Argument<'a>], range: [usize; 2]) -> CKernel<'a> {
    CKernel { source, name, floats: Floats::Exact, inputs, range, groups: PLANE_GROUPS }
}

pub fn volume<'a>(source: &'a str, name: &'a str, inputs: &'a [Argument<'a>], range: [usize; 3]) -> CKernel<'a, 3> {
    CKernel { source, name, floats: Floats::Exact, inputs, range, groups: VOLUME_GROUPS }
}
