//! The assignment step of k-means: the nearest centre to each point.

use super::harness::{Input, each, identical, line, uint};
use crate::bench::Bench;
use crate::report::{Subject, Work};
use crate::row::Row;
use anyhow::Result;
use cl_runtime::prelude::*;

const CENTRES: usize = 32;

type Point = [f32; 8];

#[device]
fn nearest(point: &Point, centres: &[Point]) -> u32 {
    let (mut best, mut best_distance) = (0, f32::INFINITY);
    for (k, centre) in centres.iter().enumerate() {
        let distance: f32 = point.iter().zip(centre).map(|(a, b)| (a - b) * (a - b)).sum();
        if distance < best_distance {
            (best, best_distance) = (k, distance);
        }
    }
    best as u32
}

#[kernel]
fn assign(it: Item, points: &[Point], centres: &[Point], labels: &mut [u32]) {
    let i = it.global_id(0);
    labels[i] = nearest(&points[i], centres);
}

pub fn run(bench: &Bench) -> Result<()> {
    let n = bench.raw.size(1 << 23, 1 << 17);
    let cloud = |count| Input::<Point>::random(bench, count, |random, _| std::array::from_fn(|_| random.f32()));
    let (points, centres) = (cloud(n)?, cloud(CENTRES)?);
    let subject = Subject::new("k-means assignment", format!("2^{} points", n.ilog2()), Work::Flops(23 * CENTRES * n));
    Row::new(bench, subject, n, each(|i| nearest(&points.host[i], &centres.host)), identical)
        .against_c(line(include_str!("kmeans.cl"), "assign", &[uint(CENTRES), points.for_c(), centres.for_c()], n))?
        .run(|labels| bench.queue.parallel_for(n, assign(&points.ours, &centres.ours, labels)))
}
