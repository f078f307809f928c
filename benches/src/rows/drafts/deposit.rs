//! Particle-in-cell charge deposit: each particle adds to the four nodes around it, atomically.

use super::harness::{Input, between, line, uint, within};
use crate::bench::Bench;
use crate::report::{Subject, Work};
use crate::row::Row;
use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use cl_runtime::prelude::*;
use rayon::prelude::*;
use std::sync::atomic::Ordering;

const CELLS: usize = 256;
const NODES: usize = CELLS + 1;

/// Its position is measured in cells.
#[derive(Clone, Copy, DeviceType, Pod, Zeroable)]
#[repr(C)]
struct Particle {
    x: f32,
    y: f32,
    charge: f32,
}

/// Each node around a particle, with its share of the charge.
#[device]
fn shares(particle: Particle, width: usize) -> [(usize, f32); 4] {
    let (left, bottom) = (particle.x.floor(), particle.y.floor());
    let (fx, fy) = (particle.x - left, particle.y - bottom);
    let node = bottom as usize * width + left as usize;
    [
        (node, particle.charge * (1.0 - fx) * (1.0 - fy)),
        (node + 1, particle.charge * fx * (1.0 - fy)),
        (node + width, particle.charge * (1.0 - fx) * fy),
        (node + width + 1, particle.charge * fx * fy),
    ]
}

#[kernel]
fn deposit(it: Item, width: usize, particles: &[Particle], density: &[Atomic<f32>]) {
    for (node, share) in shares(particles[it.global_id(0)], width) {
        density[node].fetch_add(share, Ordering::Relaxed);
    }
}

/// Each thread fills a grid of its own, as suits a CPU.
fn deposit_on_host(particles: &[Particle], density: &mut [f32]) {
    let grid_of = |particles: &[Particle]| {
        let mut grid = vec![0.0; NODES * NODES];
        particles.iter().flat_map(|&particle| shares(particle, NODES)).for_each(|(node, share)| grid[node] += share);
        grid
    };
    let grids: Vec<_> =
        particles.par_chunks(particles.len().div_ceil(rayon::current_num_threads())).map(grid_of).collect();
    density.par_iter_mut().enumerate().for_each(|(node, total)| *total = grids.iter().map(|grid| grid[node]).sum());
}

pub fn run(bench: &Bench) -> Result<()> {
    let n = bench.raw.size(1 << 23, 1 << 18);
    let particles = Input::random(bench, n, |random, _| Particle {
        x: CELLS as f32 * random.f32(),
        y: CELLS as f32 * random.f32(),
        charge: between(random, 0.5, 1.5),
    })?;
    let subject =
        Subject::new("Particle-in-cell deposit", format!("2^{}", n.ilog2()), Work::Bytes(n * size_of::<Particle>()));
    Row::new(bench, subject, NODES * NODES, |density| deposit_on_host(&particles.host, density), within(1e-4))
        .accumulating()
        .against_c(line(include_str!("deposit.cl"), "deposit", &[uint(NODES), particles.for_c()], n))?
        .run(|density| bench.queue.parallel_for(n, deposit(NODES, &particles.ours, density)))
}
