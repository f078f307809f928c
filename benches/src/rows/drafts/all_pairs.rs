//! A potential summed over all pairs, with each source's strength looked up by its kind.

use super::harness::{Input, each, line, uint, within};
use crate::bench::Bench;
use crate::data::random;
use crate::report::{Subject, Work};
use crate::row::Row;
use anyhow::Result;
use cl_runtime::prelude::*;

const KINDS: u32 = 16;
const SOFTENING: f32 = 0.01;
const FLOPS_PER_PAIR: usize = 8;

#[device]
fn potential_at(i: usize, x: &[f32], y: &[f32], kind: &[u32], coefficients: &[f32]) -> f32 {
    let mut sum = 0.0;
    for j in 0..x.len() {
        let (dx, dy) = (x[j] - x[i], y[j] - y[i]);
        sum += coefficients[kind[j] as usize] / (dx * dx + dy * dy + SOFTENING);
    }
    sum
}

#[kernel]
fn potentials(it: Item, x: &[f32], y: &[f32], kind: &[u32], coefficients: &[f32], out: &mut [f32]) {
    let i = it.global_id(0);
    out[i] = potential_at(i, x, y, kind, coefficients);
}

pub fn run(bench: &Bench) -> Result<()> {
    let n = bench.raw.size(50_000, 4000);
    let (x, y) = (Input::new(bench, random(n))?, Input::new(bench, random(n))?);
    let kind = Input::random(bench, n, |random, _| random.u32(..KINDS))?;
    let coefficients = Input::new(bench, random(KINDS as usize))?;
    let inputs = [uint(n), x.for_c(), y.for_c(), kind.for_c(), coefficients.for_c()];
    let subject = Subject::new("All pairs by kind", n, Work::Flops(FLOPS_PER_PAIR * n * n));
    Row::new(
        bench,
        subject,
        n,
        each(|i| potential_at(i, &x.host, &y.host, &kind.host, &coefficients.host)),
        within(0.0),
    )
    .against_guarded_c(line(include_str!("all_pairs.cl"), "potentials", &inputs, n))?
    .run(|out| bench.queue.parallel_for(n, potentials(&x.ours, &y.ours, &kind.ours, &coefficients.ours, out)))
}
