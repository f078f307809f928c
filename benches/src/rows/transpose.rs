//! A transpose through local memory, so that both reads and writes run along rows.

use crate::bench::Bench;
use crate::data::{agree, random};
use crate::opencl::{Argument, CKernel, Floats};
use crate::report::{Subject, Work};
use crate::row::Row;
use anyhow::Result;
use cl_runtime::prelude::*;
use rayon::prelude::*;

const TILE: usize = 32;
const GROUP_HEIGHT: usize = 8;
const PER_ITEM: usize = TILE / GROUP_HEIGHT;

#[kernel]
fn transpose(it: NdItem, n: usize, matrix: &[f32], out: &mut [f32], mut tile: Local<[[f32; TILE + 1]; TILE]>) {
    let (x, y) = (it.local_id(0), it.local_id(1));
    let (left, top) = (it.group_id(0) * TILE, it.group_id(1) * TILE);
    #[unroll]
    for k in 0..PER_ITEM {
        let row = y + k * GROUP_HEIGHT;
        tile[row][x] = matrix[(top + row) * n + left + x];
    }
    it.barrier();
    #[unroll]
    for k in 0..PER_ITEM {
        let row = y + k * GROUP_HEIGHT;
        out[(left + row) * n + top + x] = tile[x][row];
    }
}

fn transpose_on_host(n: usize, matrix: &[f32], out: &mut [f32]) {
    out.par_chunks_mut(TILE * n).enumerate().for_each(|(band, out)| {
        let mut tile = [[0.0; TILE]; TILE];
        for top in (0..n).step_by(TILE) {
            for (y, row) in tile.iter_mut().enumerate() {
                row.copy_from_slice(&matrix[(top + y) * n + band * TILE..][..TILE]);
            }
            for (x, out) in out.chunks_mut(n).enumerate() {
                out[top..top + TILE].iter_mut().zip(&tile).for_each(|(out, row)| *out = row[x]);
            }
        }
    });
}

pub fn run(bench: &Bench) -> Result<()> {
    let n = bench.raw.size(8192, 4096);
    let matrix = random(n * n);
    let on_host = |out: &mut [f32]| transpose_on_host(n, &matrix, out);
    let (raw_matrix, device_matrix) = (bench.raw.buffer(&matrix)?, bench.queue.buffer(&matrix)?);
    let (range, group) = ([n, n / PER_ITEM], [TILE, GROUP_HEIGHT]);
    let subject = Subject::new("transpose", format!("{n}^2"), Work::Bytes(2 * n * n * size_of::<f32>()));
    Row::new(bench, subject, n * n, on_host, |found, expected| agree(found, expected, 0.0))
        .against_c(CKernel {
            source: include_str!("transpose.cl"),
            name: "transpose",
            floats: Floats::Exact,
            inputs: &[Argument::Uint(n as u32), Argument::Buffer(&raw_matrix)],
            range,
            groups: &[group],
        })?
        .run(|out| bench.queue.parallel_for(NdRange::new(range, group), transpose(n, &device_matrix, out)))
}
