//! A five-point stencil, with the edge cells repeated outwards.

use crate::bench::Bench;
use crate::data::{agree, random};
use crate::opencl::{Argument, CKernel, Floats, PLANE_GROUPS};
use crate::report::{Subject, Work};
use crate::row::Row;
use anyhow::Result;
use cl_runtime::prelude::*;
use rayon::prelude::*;

#[kernel]
fn stencil(it: Item, n: usize, grid: &[f32], out: &mut [f32]) {
    let (x, y) = (it.global_id(0), it.global_id(1));
    let (west, east) = (x.max(1) - 1, (x + 1).min(n - 1));
    let (north, south) = (y.max(1) - 1, (y + 1).min(n - 1));
    let around = grid[y * n + west] + grid[y * n + east] + grid[north * n + x] + grid[south * n + x];
    out[y * n + x] = 0.5 * grid[y * n + x] + 0.125 * around;
}

fn stencil_on_host(n: usize, grid: &[f32], out: &mut [f32]) {
    out.par_chunks_mut(n).enumerate().for_each(|(y, out)| {
        let [north, here, south] = [y.max(1) - 1, y, (y + 1).min(n - 1)].map(|y| &grid[y * n..][..n]);
        let cell = |west: usize, x: usize, east: usize| {
            0.5 * here[x] + 0.125 * (here[west] + here[east] + north[x] + south[x])
        };
        (out[0], out[n - 1]) = (cell(0, 0, 1), cell(n - 2, n - 1, n - 1));
        (1..n - 1).for_each(|x| out[x] = cell(x - 1, x, x + 1));
    });
}

pub fn run(bench: &Bench) -> Result<()> {
    let n = bench.raw.size(8192, 4096);
    let grid = random(n * n);
    let (raw_grid, device_grid) = (bench.raw.buffer(&grid)?, bench.queue.buffer(&grid)?);
    let subject = Subject::new("5-point stencil", format!("{n}^2"), Work::Bytes(2 * n * n * size_of::<f32>()));
    Row::new(bench, subject, n * n, |out| stencil_on_host(n, &grid, out), |found, expected| agree(found, expected, 0.0))
        .against_c(CKernel {
            source: include_str!("stencil.cl"),
            name: "stencil",
            floats: Floats::Exact,
            inputs: &[Argument::Uint(n as u32), Argument::Buffer(&raw_grid)],
            range: [n, n],
            groups: PLANE_GROUPS,
        })?
        .run(|out| bench.queue.parallel_for([n, n], stencil(n, &device_grid, out)))
}
