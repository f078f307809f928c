//! BabelStream's element-wise kernels.

use crate::bench::Bench;
use crate::data::{agree, random};
use crate::opencl::{Argument, CKernel, Floats, LINE_GROUPS};
use crate::report::{Subject, Work};
use crate::row::Row;
use anyhow::Result;
use cl_runtime::prelude::*;
use rayon::prelude::*;

const SCALAR: f32 = 0.4;

#[kernel]
fn copy(it: Item, a: &[f32], out: &mut [f32]) {
    let i = it.global_id(0);
    out[i] = a[i];
}

#[kernel]
fn mul(it: Item, scalar: f32, a: &[f32], out: &mut [f32]) {
    let i = it.global_id(0);
    out[i] = scalar * a[i];
}

#[kernel]
fn add(it: Item, a: &[f32], b: &[f32], out: &mut [f32]) {
    let i = it.global_id(0);
    out[i] = a[i] + b[i];
}

#[kernel]
fn triad(it: Item, scalar: f32, a: &[f32], b: &[f32], out: &mut [f32]) {
    let i = it.global_id(0);
    out[i] = a[i] + scalar * b[i];
}

pub fn run_copy(bench: &Bench) -> Result<()> {
    run(bench, "copy", 2, |a, _| a, |a, _, out| bench.queue.parallel_for(a.len(), copy(a, out)))
}

pub fn run_mul(bench: &Bench) -> Result<()> {
    run(bench, "mul", 2, |a, _| SCALAR * a, |a, _, out| bench.queue.parallel_for(a.len(), mul(SCALAR, a, out)))
}

pub fn run_add(bench: &Bench) -> Result<()> {
    run(bench, "add", 3, |a, b| a + b, |a, b, out| bench.queue.parallel_for(a.len(), add(a, b, out)))
}

pub fn run_triad(bench: &Bench) -> Result<()> {
    let on_host = |a, b| a + SCALAR * b;
    run(bench, "triad", 3, on_host, |a, b, out| bench.queue.parallel_for(a.len(), triad(SCALAR, a, b, out)))
}

pub fn length(bench: &Bench) -> usize {
    bench.raw.size(1 << 28, 1 << 25)
}

/// `name` is also the name of the peers' functions. `arrays` counts those that are read or written.
fn run(
    bench: &Bench,
    name: &str,
    arrays: usize,
    element: impl Fn(f32, f32) -> f32 + Sync,
    launch: impl Fn(&Buffer<f32>, &Buffer<f32>, &mut Buffer<f32>) -> cl_runtime::Result<Event>,
) -> Result<()> {
    let n = length(bench);
    let (a, b) = (random(n), random(n));
    let on_host = |out: &mut [f32]| (out, &a, &b).into_par_iter().for_each(|(out, &a, &b)| *out = element(a, b));

    let (raw_a, raw_b) = (bench.raw.buffer(&a)?, bench.raw.buffer(&b)?);
    let one_each = CKernel {
        source: include_str!("stream.cl"),
        name,
        floats: Floats::Exact,
        inputs: &[Argument::Float(SCALAR), Argument::Buffer(&raw_a), Argument::Buffer(&raw_b)],
        range: [n, 1],
        groups: LINE_GROUPS,
    };
    let (device_a, device_b) = (bench.queue.buffer(&a)?, bench.queue.buffer(&b)?);

    let subject = Subject::new(name, format!("2^{}", n.ilog2()), Work::Bytes(arrays * n * size_of::<f32>()));
    Row::new(bench, subject, n, on_host, |found, expected| agree(found, expected, 0.0))
        .against_c(one_each)?
        .against_c_named("OpenCL C, float4", CKernel { name: &format!("{name}4"), range: [n / 4, 1], ..one_each })?
        .against_pytorch(name, n)?
        .run(|out| launch(&device_a, &device_b, out))
}
