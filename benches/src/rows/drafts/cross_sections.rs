//! Monte Carlo look-ups of neutron cross sections, in the manner of XSBench: a binary search for each nuclide.

use super::generator::Generator;
use super::harness::{Input, each, line, starts_of, uint, within};
use crate::bench::Bench;
use crate::opencl::Argument;
use crate::report::{Subject, Work};
use crate::row::Row;
use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use cl_runtime::prelude::*;

const NUCLIDES: usize = 68;
const POINTS_PER_NUCLIDE: usize = 3000;
const MATERIALS: usize = 12;
const REACTIONS: usize = 5;

#[derive(Clone, Copy, DeviceType, Pod, Zeroable)]
#[repr(C)]
struct GridPoint {
    energy: f32,
    sections: [f32; REACTIONS],
}

#[derive(Clone, Copy, DeviceType, Pod, Zeroable)]
#[repr(C)]
struct Ingredient {
    nuclide: u32,
    concentration: f32,
}

#[device]
fn sample(
    mut random: Generator,
    points: usize,
    starts: &[u32],
    ingredients: &[Ingredient],
    grids: &[GridPoint],
) -> [f32; REACTIONS] {
    let energy = random.uniform();
    let material = (random.uniform() * MATERIALS as f32) as usize;
    let mut totals = [0.0; REACTIONS];
    for ingredient in &ingredients[starts[material] as usize..starts[material + 1] as usize] {
        let grid = &grids[ingredient.nuclide as usize * points..][..points];
        let above = grid.partition_point(|point| point.energy <= energy);
        let (low, high) = (&grid[above - 1], &grid[above]);
        let fraction = (energy - low.energy) / (high.energy - low.energy);
        for (k, total) in totals.iter_mut().enumerate() {
            *total += ingredient.concentration * (low.sections[k] + fraction * (high.sections[k] - low.sections[k]));
        }
    }
    totals
}

#[kernel]
fn look_up(
    it: Item,
    seed: u32,
    points: usize,
    starts: &[u32],
    ingredients: &[Ingredient],
    grids: &[GridPoint],
    out: &mut [[f32; REACTIONS]],
) {
    let i = it.global_id(0);
    out[i] = sample(Generator::new(seed, i), points, starts, ingredients, grids);
}

/// The energies rise from 0 to 1, so every sample lies between two of them.
fn random_grid() -> Vec<GridPoint> {
    let point = |_| GridPoint { energy: fastrand::f32(), sections: std::array::from_fn(|_| fastrand::f32()) };
    let mut grid: Vec<_> = (0..POINTS_PER_NUCLIDE).map(point).collect();
    (grid[0].energy, grid[1].energy) = (0.0, 1.0);
    grid.sort_by(|a, b| a.energy.total_cmp(&b.energy));
    grid
}

pub fn run(bench: &Bench) -> Result<()> {
    let (n, seed, points) = (bench.raw.size(1 << 20, 1 << 14), fastrand::u32(..), POINTS_PER_NUCLIDE);
    let grids = Input::new(bench, (0..NUCLIDES).flat_map(|_| random_grid()).collect())?;
    let starts = Input::new(bench, starts_of((1..=MATERIALS as u32).map(|material| 2 * material)))?;
    let ingredients = Input::random(bench, starts.host[MATERIALS] as usize, |random, _| Ingredient {
        nuclide: random.u32(..NUCLIDES as u32),
        concentration: random.f32(),
    })?;
    let on_host = each(|i| sample(Generator::new(seed, i), points, &starts.host, &ingredients.host, &grids.host));
    let source = concat!(include_str!("generator.cl"), include_str!("cross_sections.cl"));
    let inputs = [Argument::Uint(seed), uint(points), starts.for_c(), ingredients.for_c(), grids.for_c()];
    let work = Work::Bytes(n * size_of::<[f32; REACTIONS]>() + size_of_val(&*grids.host));
    Row::new(bench, Subject::new("Cross-section look-ups", format!("2^{}", n.ilog2()), work), n, on_host, within(0.0))
        .against_c(line(source, "look_up", &inputs, n))?
        .run(|out| {
            bench.queue.parallel_for(n, look_up(seed, points, &starts.ours, &ingredients.ours, &grids.ours, out))
        })
}
