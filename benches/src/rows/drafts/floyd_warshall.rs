//! One step of Floyd-Warshall: every path may now also go through one more vertex.

use super::harness::{Input, each_cell, identical, plane, uint};
use crate::bench::Bench;
use crate::report::{Subject, Work};
use crate::row::Row;
use anyhow::Result;
use cl_runtime::prelude::*;

/// Small enough that two of them add up without overflow.
const NO_PATH: i32 = i32::MAX / 2;

#[kernel]
fn relax(it: Item, via: usize, lengths: View<i32, 2>, mut shorter: ViewMut<i32, 2>) {
    let [to, from] = it.global_ids();
    let detour = lengths[[via, from]] + lengths[[to, via]];
    if detour < lengths[[to, from]] {
        shorter[[to, from]] = detour;
    } else {
        shorter[[to, from]] = lengths[[to, from]];
    }
}

pub fn run(bench: &Bench) -> Result<()> {
    let n = bench.raw.size(8192, 4096);
    let (via, shape) = (fastrand::usize(..n), [n, n]);
    let lengths =
        Input::random(bench, n * n, |random, _| if random.u8(..4) == 0 { NO_PATH } else { random.i32(1..1000) })?;
    let length = |from: usize, to: usize| lengths.host[from * n + to];
    let on_host = each_cell(n, |to, from| length(from, to).min(length(from, via) + length(via, to)));
    let subject = Subject::new("Floyd-Warshall step", format!("{n}^2"), Work::Bytes(2 * n * n * size_of::<i32>()));
    Row::new(bench, subject, n * n, on_host, identical)
        .against_c(plane(include_str!("floyd_warshall.cl"), "relax", &[uint(n), uint(via), lengths.for_c()], shape))?
        .run(|out| bench.queue.parallel_for(shape, relax(via, lengths.ours.shaped(shape), out.shaped_mut(shape))))
}
