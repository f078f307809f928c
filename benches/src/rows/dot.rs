//! BabelStream's dot product: each group leaves one partial sum.

use crate::bench::Bench;
use crate::data::{agree, random};
use crate::opencl::{Argument, CKernel, Floats};
use crate::report::{Subject, Work};
use crate::row::Row;
use anyhow::Result;
use cl_runtime::prelude::*;
use rayon::prelude::*;

const GROUP: usize = 256;
const PER_ITEM: usize = 32;

#[kernel]
fn dot(it: NdItem, a: &[f32], b: &[f32], partial_sums: &mut [f32], mut sums: Local<[f32; GROUP]>) {
    let item = it.local_id(0);
    let first = it.group_id(0) * GROUP * PER_ITEM + item;
    let mut sum = 0.0;
    #[unroll]
    for k in 0..PER_ITEM {
        sum += a[first + k * GROUP] * b[first + k * GROUP];
    }
    sums[item] = sum;

    let mut half = GROUP / 2;
    while half > 0 {
        it.barrier();
        if item < half {
            let other = sums[item + half];
            sums[item] += other;
        }
        half /= 2;
    }
    if item == 0 {
        partial_sums[it.group_id(0)] = sums[0];
    }
}

/// Sixteen running sums let the compiler use vector instructions.
fn dot_on_host(a: &[f32], b: &[f32]) -> f32 {
    let mut sums = [0.0; 16];
    for (a, b) in a.as_chunks::<16>().0.iter().zip(b.as_chunks::<16>().0) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    sums.iter().sum()
}

pub fn run(bench: &Bench) -> Result<()> {
    let n = super::stream::length(bench);
    let (a, b) = (random(n), random(n));
    let per_group = GROUP * PER_ITEM;
    let on_host = |sums: &mut [f32]| {
        let parts = (sums, a.par_chunks(per_group), b.par_chunks(per_group));
        parts.into_par_iter().for_each(|(sum, a, b)| *sum = dot_on_host(a, b));
    };

    let (raw_a, raw_b) = (bench.raw.buffer(&a)?, bench.raw.buffer(&b)?);
    let (device_a, device_b) = (bench.queue.buffer(&a)?, bench.queue.buffer(&b)?);
    let subject = Subject::new("dot", format!("2^{}", n.ilog2()), Work::Bytes(2 * n * size_of::<f32>()));
    Row::new(bench, subject, n / per_group, on_host, |found, expected| agree(found, expected, 1e-5))
        .against_c(CKernel {
            source: include_str!("dot.cl"),
            name: "partial_dots",
            floats: Floats::Exact,
            inputs: &[Argument::Buffer(&raw_a), Argument::Buffer(&raw_b)],
            range: [n / PER_ITEM, 1],
            groups: &[[GROUP, 1]],
        })?
        .against_pytorch("dot", n)?
        .run(|sums| bench.queue.parallel_for(NdRange::new(n / PER_ITEM, GROUP), dot(&device_a, &device_b, sums)))
}
