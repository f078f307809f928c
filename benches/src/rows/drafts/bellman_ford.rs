//! One round of Bellman-Ford over a graph in CSR form: each vertex relaxes the edges that lead to it.

use super::harness::{Input, each, identical, line, starts_of};
use crate::bench::Bench;
use crate::report::{Subject, Work};
use crate::row::Row;
use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use cl_runtime::prelude::*;

const UNREACHED: u32 = u32::MAX;

#[derive(Clone, Copy, DeviceType, Pod, Zeroable)]
#[repr(C)]
struct Edge {
    source: u32,
    weight: u32,
}

#[device]
fn relaxed(vertex: usize, starts: &[u32], edges: &[Edge], distances: &[u32]) -> u32 {
    edges[starts[vertex] as usize..starts[vertex + 1] as usize]
        .iter()
        .filter(|edge| distances[edge.source as usize] != UNREACHED)
        .map(|edge| distances[edge.source as usize] + edge.weight)
        .fold(distances[vertex], |best, distance| best.min(distance))
}

#[kernel]
fn relax(it: Item, starts: &[u32], edges: &[Edge], distances: &[u32], next: &mut [u32]) {
    let vertex = it.global_id(0);
    next[vertex] = relaxed(vertex, starts, edges, distances);
}

pub fn run(bench: &Bench) -> Result<()> {
    let n = bench.raw.size(1 << 22, 1 << 18);
    let starts = Input::new(bench, starts_of((0..n).map(|_| fastrand::u32(..=16))))?;
    let edges = Input::random(bench, starts.host[n] as usize, |random, _| Edge {
        source: random.u32(..n as u32),
        weight: random.u32(1..100),
    })?;
    let distances =
        Input::random(bench, n, |random, _| if random.u8(..4) == 0 { UNREACHED } else { random.u32(..1000) })?;
    let work = Work::Bytes(size_of_val(&*edges.host) + 3 * n * size_of::<u32>());
    let subject = Subject::new("Bellman-Ford round", format!("2^{} vertices", n.ilog2()), work);
    Row::new(bench, subject, n, each(|vertex| relaxed(vertex, &starts.host, &edges.host, &distances.host)), identical)
        .against_c(line(
            include_str!("bellman_ford.cl"),
            "relax",
            &[starts.for_c(), edges.for_c(), distances.for_c()],
            n,
        ))?
        .run(|next| bench.queue.parallel_for(n, relax(&starts.ours, &edges.ours, &distances.ours, next)))
}
