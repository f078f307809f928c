//! The reductions, scan, filter and histogram of `cl-algorithms`.

use crate::bench::Bench;
use crate::data::{agree, random};
use crate::report::{Subject, Work};
use crate::row::Row;
use anyhow::{Result, ensure};
use cl_runtime::prelude::*;
use rayon::prelude::*;

/// The share of one of rayon's tasks.
pub(super) const CHUNK: usize = 1 << 14;
const BINS: usize = 256;

/// Random values, and the subject of a row that must move `arrays` times their size.
fn prepare(bench: &Bench, name: &str, arrays: f32) -> Result<(Vec<f32>, Buffer<f32>, Subject)> {
    let values = random(super::stream::length(bench));
    let bytes = (size_of_val(&values[..]) as f32 * arrays) as usize;
    let subject = Subject::new(name, format!("2^{}", values.len().ilog2()), Work::Bytes(bytes));
    let buffer = bench.queue.buffer(&values)?;
    Ok((values, buffer, subject))
}

fn same<T: PartialEq>(found: &[T], expected: &[T]) -> Result<()> {
    ensure!(found == expected, "it differs from the host's");
    Ok(())
}

/// Sixteen running sums let the compiler use vector instructions.
pub(super) fn chunk_sum(chunk: &[f32]) -> f64 {
    let add = |sums: [f32; 16], row: &[f32; 16]| std::array::from_fn(|lane| sums[lane] + row[lane]);
    chunk.as_chunks().0.iter().fold([0.0; 16], add).map(f64::from).iter().sum()
}

pub fn run_sum(bench: &Bench) -> Result<()> {
    let (queue, add) = (&bench.queue, closure!(|a: f32, b: f32| a + b));
    sum_row(bench, "sum", |input| cl_algorithms::sum(queue, input))?;
    sum_row(bench, "reduce, in order", |input| cl_algorithms::reduce(queue, input, 0.0, add))
}

fn sum_row(bench: &Bench, name: &str, sum: impl Fn(&Slice<f32>) -> cl_runtime::Result<Buffer<f32>>) -> Result<()> {
    let (values, input, subject) = prepare(bench, name, 1.0)?;
    let on_host = |out: &mut [f32]| out[0] = values.par_chunks(CHUNK).map(chunk_sum).sum::<f64>() as f32;
    Row::new(bench, subject, 1, on_host, |found, expected| agree(found, expected, 1e-5))
        .against_pytorch("sum", values.len())?
        .run(|out| sum(&input).map(|total| *out = total))
}

pub fn run_max(bench: &Bench) -> Result<()> {
    let (values, input, subject) = prepare(bench, "max with index", 1.0)?;
    let first_greatest = |a: (usize, f32), b: (usize, f32)| if b.1 > a.1 { b } else { a };
    let on_host =
        |out: &mut [usize]| out[0] = values.par_iter().copied().enumerate().reduce(|| (0, -1.0), first_greatest).0;
    Row::new(bench, subject, 1, on_host, same).against_pytorch("argmax", values.len())?.run(|out| {
        let greatest = cl_algorithms::max_with_index(&bench.queue, &input)?;
        cl_algorithms::map(&bench.queue, &greatest, out, closure!(|found: Option<(usize, f32)>| found.unwrap().0))
    })
}

pub fn run_scan(bench: &Bench) -> Result<()> {
    let (values, input, subject) = prepare(bench, "inclusive scan", 2.0)?;
    let on_host = |out: &mut [f32]| {
        let totals: Vec<_> = values.par_chunks(CHUNK).map(chunk_sum).collect();
        let carries: Vec<_> =
            totals.iter().scan(0.0, |sum, total| Some(std::mem::replace(sum, *sum + total))).collect();
        (out.par_chunks_mut(CHUNK), values.par_chunks(CHUNK), carries).into_par_iter().for_each(
            |(out, chunk, carry)| {
                let mut total = 0.0;
                for (out, value) in out.iter_mut().zip(chunk) {
                    total += value;
                    *out = carry as f32 + total;
                }
            },
        );
    };
    Row::new(bench, subject, values.len(), on_host, |found, expected| agree(found, expected, 2e-5))
        .against_pytorch("cumsum", values.len())?
        .against_cub("scan", values.len())?
        .run(|out| cl_algorithms::inclusive_scan(&bench.queue, &input, out, closure!(|a: f32, b: f32| a + b)))
}

pub fn run_filter(bench: &Bench) -> Result<()> {
    let (values, input, subject) = prepare(bench, "filter, keeping half", 1.5)?;
    let on_host = |mut out: &mut [f32]| {
        let counts: Vec<_> = values.par_chunks(CHUNK).map(|chunk| chunk.iter().filter(|x| **x < 0.5).count()).collect();
        let parts: Vec<_> = counts.into_iter().filter_map(|count| out.split_off_mut(..count)).collect();
        (parts, values.par_chunks(CHUNK)).into_par_iter().for_each(|(part, chunk)| {
            // Without a branch on the value, which would often be mispredicted.
            let mut count = 0;
            for &value in chunk {
                let Some(slot) = part.get_mut(count) else { break };
                *slot = value;
                count += usize::from(value < 0.5);
            }
        });
    };
    let same_bits =
        |found: &[f32], expected: &[f32]| same::<u32>(bytemuck::cast_slice(found), bytemuck::cast_slice(expected));
    Row::new(bench, subject, values.len(), on_host, same_bits)
        .against_pytorch("filter", values.len())?
        .run(|out| cl_algorithms::filter(&bench.queue, &input, out, closure!(|x: f32| x < 0.5)))
}

pub fn run_histogram(bench: &Bench) -> Result<()> {
    let (values, input, subject) = prepare(bench, "histogram, 256 bins", 1.0)?;
    let bin = closure!(|x: f32| ((x * BINS as f32) as u32 as usize).min(BINS - 1));
    let on_host = |out: &mut [usize]| {
        let tally = |chunk: &[f32]| {
            let mut counts = [0; BINS];
            chunk.iter().for_each(|value| counts[bin.to_host()(*value)] += 1);
            counts
        };
        let add = |a: [usize; BINS], b: [usize; BINS]| std::array::from_fn(|at| a[at] + b[at]);
        out.copy_from_slice(&values.par_chunks(4 * CHUNK).map(tally).reduce(|| [0; BINS], add));
    };
    Row::new(bench, subject, BINS, on_host, same)
        .against_pytorch("histogram", values.len())?
        .run(|out| cl_algorithms::histogram(&bench.queue, &input, out, bin))
}
