//! A sparse matrix in CSR form times a vector. The indices come from memory, so their checks must stay.

use crate::bench::Bench;
use crate::data::{agree, random};
use crate::opencl::{Argument, CKernel, Floats, LINE_GROUPS};
use crate::report::{Subject, Work};
use crate::row::Row;
use anyhow::Result;
use cl_runtime::prelude::*;
use rayon::prelude::*;

const ENTRIES_PER_ROW: std::ops::RangeInclusive<usize> = 4..=28;
/// How far from the diagonal an entry may lie, as in a mesh with a good numbering.
const REACH: usize = 2048;

#[device]
fn row_product(row: usize, starts: &[u32], columns: &[u32], values: &[f32], x: &[f32]) -> f32 {
    let mut sum = 0.0;
    for k in starts[row] as usize..starts[row + 1] as usize {
        sum += values[k] * x[columns[k] as usize];
    }
    sum
}

#[kernel]
fn spmv(it: Item, starts: &[u32], columns: &[u32], values: &[f32], x: &[f32], y: &mut [f32]) {
    let row = it.global_id(0);
    y[row] = row_product(row, starts, columns, values, x);
}

/// Where each row starts, and the column of each entry.
fn random_pattern(n: usize) -> (Vec<u32>, Vec<u32>) {
    let mut random = fastrand::Rng::new();
    let (mut starts, mut columns) = (vec![0], Vec::new());
    for row in 0..n {
        let start = columns.len();
        for _ in 0..random.usize(ENTRIES_PER_ROW) {
            columns.push(random.usize(row.saturating_sub(REACH)..n.min(row + REACH)) as u32);
        }
        columns[start..].sort_unstable();
        starts.push(columns.len() as u32);
    }
    (starts, columns)
}

pub fn run(bench: &Bench) -> Result<()> {
    let Bench { queue, raw, .. } = bench;
    let n = raw.size(1 << 22, 1 << 20);
    let (starts, columns) = random_pattern(n);
    let (values, x) = (random(columns.len()), random(n));
    let on_host = |y: &mut [f32]| {
        y.par_iter_mut().enumerate().for_each(|(row, y)| *y = row_product(row, &starts, &columns, &values, &x));
    };

    let raw_inputs = [raw.buffer(&starts)?, raw.buffer(&columns)?, raw.buffer(&values)?, raw.buffer(&x)?];
    let (device_starts, device_columns) = (queue.buffer(&starts)?, queue.buffer(&columns)?);
    let (device_values, device_x) = (queue.buffer(&values)?, queue.buffer(&x)?);
    let work = Work::Bytes((2 * values.len() + 3 * n) * size_of::<f32>());
    let subject = Subject::new("CSR SpMV", format!("2^{} rows", n.ilog2()), work);
    Row::new(bench, subject, n, on_host, |found, expected| agree(found, expected, 0.0))
        .against_c(CKernel {
            source: include_str!("spmv.cl"),
            name: "spmv",
            floats: Floats::Exact,
            inputs: &raw_inputs.each_ref().map(Argument::Buffer),
            range: [n, 1],
            groups: LINE_GROUPS,
        })?
        .run(|y| queue.parallel_for(n, spmv(&device_starts, &device_columns, &device_values, &device_x, y)))
}
