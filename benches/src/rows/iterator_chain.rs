//! How far each window of a signal rises above a pattern, written as a chain of iterator adapters.

use crate::bench::Bench;
use crate::data::{agree, random};
use crate::opencl::{Argument, CKernel, Floats, LINE_GROUPS};
use crate::report::{Subject, Work};
use crate::row::Row;
use anyhow::Result;
use cl_runtime::prelude::*;
use rayon::prelude::*;

const PATTERN_LENGTH: usize = 64;

#[device]
fn excess(window: &[f32], pattern: &[f32]) -> f32 {
    window.iter().zip(pattern).map(|(a, b)| a - b).filter(|gap| *gap > 0.0).map(|gap| gap * gap).sum()
}

exact_and_fast! {
    fn excesses | excesses_fast(it: Item, signal: &[f32], pattern: &[f32], out: &mut [f32]) {
        let i = it.global_id(0);
        out[i] = excess(&signal[i..i + pattern.len()], pattern);
    }
}

pub fn run(bench: &Bench) -> Result<()> {
    let n = bench.raw.size(1 << 25, 1 << 18);
    let (signal, pattern) = (random(n + PATTERN_LENGTH - 1), random(PATTERN_LENGTH));
    let on_host = |out: &mut [f32]| {
        let windows = signal.par_windows(PATTERN_LENGTH);
        (out, windows).into_par_iter().for_each(|(out, window)| *out = excess(window, &pattern));
    };

    let (raw_signal, raw_pattern) = (bench.raw.buffer(&signal)?, bench.raw.buffer(&pattern)?);
    let inputs = &[Argument::Buffer(&raw_signal), Argument::Buffer(&raw_pattern), Argument::Uint(pattern.len() as u32)];
    let (device_signal, device_pattern) = (bench.queue.buffer(&signal)?, bench.queue.buffer(&pattern)?);
    for floats in Floats::BOTH {
        let size = format!("2^{} x {PATTERN_LENGTH}", n.ilog2());
        let subject = Subject::new(format!("iterators, {floats}"), size, Work::Flops(3 * n * PATTERN_LENGTH));
        Row::new(bench, subject, n, on_host, |found, expected| agree(found, expected, 1e-5))
            .against_c(CKernel {
                source: include_str!("iterator_chain.cl"),
                name: "excesses",
                floats,
                inputs,
                range: [n, 1],
                groups: LINE_GROUPS,
            })?
            .run(|out| match floats {
                Floats::Exact => bench.queue.parallel_for(n, excesses(&device_signal, &device_pattern, out)),
                Floats::Fast => bench.queue.parallel_for(n, excesses_fast(&device_signal, &device_pattern, out)),
            })?;
    }
    Ok(())
}
