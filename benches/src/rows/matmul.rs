//! Products of square matrices: one output for each work-item, and with tiles in local memory and registers.

use crate::bench::Bench;
use crate::data::{agree, random};
use crate::opencl::{Argument, CKernel, Floats, PLANE_GROUPS};
use crate::report::{Subject, Work};
use crate::row::Row;
use anyhow::Result;
use cl_runtime::prelude::*;
use rayon::prelude::*;

exact_and_fast! {
    fn naive | naive_fast(it: Item, n: usize, a: &[f32], b: &[f32], c: &mut [f32]) {
        let (column, row) = (it.global_id(0), it.global_id(1));
        let mut sum = 0.0;
        for k in 0..n {
            sum += a[row * n + k] * b[k * n + column];
        }
        c[row * n + column] = sum;
    }
}

/// A group of `SIDE` x `SIDE` items computes `TILE` x `TILE` outputs, taking `DEPTH` terms of each at a time.
const TILE: usize = 128;
const SIDE: usize = 16;
const DEPTH: usize = 16;
const BLOCK: usize = TILE / SIDE;

/// The place in a tile of an item's `index`th row or column. Runs of four allow wide loads from local memory.
#[device]
fn spread(item: usize, index: usize) -> usize {
    index / 4 * (4 * SIDE) + item * 4 + index % 4
}

exact_and_fast! {
    fn tiled | tiled_fast(
        it: NdItem,
        n: usize,
        a: &[f32],
        b: &[f32],
        c: &mut [f32],
        mut a_tile: Local<[[f32; TILE + 4]; DEPTH]>,
        mut b_tile: Local<[[f32; TILE]; DEPTH]>,
    ) {
        let (x, y) = (it.local_id(0), it.local_id(1));
        let (left, top) = (it.group_id(0) * TILE, it.group_id(1) * TILE);
        let mut sums = [[0.0f32; BLOCK]; BLOCK];
        for start in (0..n).step_by(DEPTH) {
            #[unroll]
            for i in 0..BLOCK {
                a_tile[x][y + i * SIDE] = a[(top + y + i * SIDE) * n + start + x];
                b_tile[y][x + i * SIDE] = b[(start + y) * n + left + x + i * SIDE];
            }
            it.barrier();
            #[unroll]
            for k in 0..DEPTH {
                #[unroll]
                for i in 0..BLOCK {
                    #[unroll]
                    for j in 0..BLOCK {
                        sums[i][j] += a_tile[k][spread(y, i)] * b_tile[k][spread(x, j)];
                    }
                }
            }
            it.barrier();
        }
        #[unroll]
        for i in 0..BLOCK {
            #[unroll]
            for j in 0..BLOCK {
                c[(top + spread(y, i)) * n + left + spread(x, j)] = sums[i][j];
            }
        }
    }
}

pub fn run_naive(bench: &Bench) -> Result<()> {
    let n = bench.raw.size(2048, 512);
    run(bench, "naive", n, n, PLANE_GROUPS, |floats, a, b, c| match floats {
        Floats::Exact => bench.queue.parallel_for([n, n], naive(n, a, b, c)),
        Floats::Fast => bench.queue.parallel_for([n, n], naive_fast(n, a, b, c)),
    })
}

pub fn run_tiled(bench: &Bench) -> Result<()> {
    let n = bench.raw.size(4096, 1024);
    let range = || NdRange::new([n / BLOCK, n / BLOCK], [SIDE, SIDE]);
    run(bench, "tiled", n, n / BLOCK, &[[SIDE, SIDE]], |floats, a, b, c| match floats {
        Floats::Exact => bench.queue.parallel_for(range(), tiled(n, a, b, c)),
        Floats::Fast => bench.queue.parallel_for(range(), tiled_fast(n, a, b, c)),
    })
}

/// The C kernel called `name` runs over `items` x `items`.
fn run(
    bench: &Bench,
    name: &str,
    n: usize,
    items: usize,
    groups: &[[usize; 2]],
    launch: impl Fn(Floats, &Buffer<f32>, &Buffer<f32>, &mut Buffer<f32>) -> cl_runtime::Result<Event>,
) -> Result<()> {
    let (a, b) = (random(n * n), random(n * n));
    let on_host = |c: &mut [f32]| {
        c.par_chunks_mut(n).zip(a.par_chunks(n)).for_each(|(c_row, a_row)| {
            c_row.fill(0.0);
            for (a, b_row) in a_row.iter().zip(b.chunks(n)) {
                c_row.iter_mut().zip(b_row).for_each(|(c, b)| *c += a * b);
            }
        });
    };

    let (raw_a, raw_b) = (bench.raw.buffer(&a)?, bench.raw.buffer(&b)?);
    let inputs = &[Argument::Uint(n as u32), Argument::Buffer(&raw_a), Argument::Buffer(&raw_b)];
    let (device_a, device_b) = (bench.queue.buffer(&a)?, bench.queue.buffer(&b)?);
    for floats in Floats::BOTH {
        let subject = Subject::new(format!("{name} matmul, {floats}"), format!("{n}^2"), Work::Flops(2 * n * n * n));
        Row::new(bench, subject, n * n, on_host, |found, expected| agree(found, expected, 1e-4))
            .against_c(CKernel { source: include_str!("matmul.cl"), name, floats, inputs, range: [items; 2], groups })?
            .run(|c| launch(floats, &device_a, &device_b, c))?;
    }
    Ok(())
}
