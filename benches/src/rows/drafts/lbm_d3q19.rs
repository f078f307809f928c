//! A lattice Boltzmann step in a closed cube, through views. The 19 directions are stacked along z.

use super::harness::{uint, volume, within};
use super::lattice::{RELAXATION, each_site, random_populations};
use crate::bench::Bench;
use crate::opencl::Argument;
use crate::report::{Subject, Work};
use crate::row::Row;
use anyhow::Result;
use cl_runtime::prelude::*;

const Q: usize = 19;
#[rustfmt::skip]
const DIRECTIONS: [[isize; 3]; Q] = [
    [0, 0, 0],
    [1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1],
    [1, 1, 0], [-1, -1, 0], [1, 0, 1], [-1, 0, -1], [0, 1, 1], [0, -1, -1],
    [1, -1, 0], [-1, 1, 0], [1, 0, -1], [-1, 0, 1], [0, 1, -1], [0, -1, 1],
];
const OPPOSITE: [usize; Q] = [0, 2, 1, 4, 3, 6, 5, 8, 7, 10, 9, 12, 11, 14, 13, 16, 15, 18, 17];

#[device]
fn weight(q: usize) -> f32 {
    match q {
        0 => 1.0 / 3.0,
        1..=6 => 1.0 / 18.0,
        _ => 1.0 / 36.0,
    }
}

/// Where the population that arrives in direction `q` comes from.
#[device]
fn upstream([x, y, z]: [usize; 3], q: usize, n: usize) -> [usize; 3] {
    let [dx, dy, dz] = DIRECTIONS[q];
    let from = [x as isize - dx, y as isize - dy, z as isize - dz];
    if from.iter().all(|coordinate| (0..n as isize).contains(coordinate)) {
        [from[0] as usize, from[1] as usize, q * n + from[2] as usize]
    } else {
        [x, y, OPPOSITE[q] * n + z]
    }
}

#[device]
fn collide(mut f: [f32; Q], omega: f32) -> [f32; Q] {
    let (mut density, mut momentum) = (0.0, [0.0f32; 3]);
    for q in 0..Q {
        density += f[q];
        for axis in 0..3 {
            momentum[axis] += DIRECTIONS[q][axis] as f32 * f[q];
        }
    }
    let [ux, uy, uz] = momentum.map(|component| component / density);
    let speed_squared = ux * ux + uy * uy + uz * uz;
    for q in 0..Q {
        let [cx, cy, cz] = DIRECTIONS[q].map(|component| component as f32);
        let cu = cx * ux + cy * uy + cz * uz;
        let equilibrium = weight(q) * density * (1.0 + 3.0 * cu + 4.5 * cu * cu - 1.5 * speed_squared);
        f[q] += omega * (equilibrium - f[q]);
    }
    f
}

#[kernel]
fn advance(it: Item, omega: f32, now: View<f32, 3>, mut next: ViewMut<f32, 3>) {
    let [x, y, z] = it.global_ids();
    let n = now.shape()[0];
    let f = collide(std::array::from_fn(|q| now[upstream([x, y, z], q, n)]), omega);
    for q in 0..Q {
        next[[x, y, q * n + z]] = f[q];
    }
}

pub fn run(bench: &Bench) -> Result<()> {
    let n = bench.raw.size(256, 64);
    let (cells, shape) = (n * n * n, [n, n, Q * n]);
    let now = random_populations(bench, &std::array::from_fn::<_, Q, _>(weight), cells)?;
    let at = |[x, y, z]: [usize; 3]| now.host[(z * n + y) * n + x];
    let on_host = each_site(n, |x, row| {
        let cell = [x, row % n, row / n];
        collide(std::array::from_fn(|q| at(upstream(cell, q, n))), RELAXATION)
    });
    let source = concat!(include_str!("lattice.cl"), include_str!("lbm_d3q19.cl"));
    let inputs = [uint(n), Argument::Float(RELAXATION), now.for_c()];
    let subject = Subject::new("Lattice Boltzmann D3Q19", format!("{cells} cells"), Work::Bytes(152 * cells));
    Row::new(bench, subject, Q * cells, on_host, within(0.0))
        .against_c(volume(source, "advance", &inputs, [n; 3]))?
        .run(|next| {
            bench.queue.parallel_for([n; 3], advance(RELAXATION, now.ours.shaped(shape), next.shaped_mut(shape)))
        })
}
