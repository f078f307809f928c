//! Lennard-Jones forces in molecular dynamics, with the atoms sorted into cells as wide as the cutoff.

use super::geometry::{Vec3, jittered_site};
use super::harness::{Input, each, line, starts_of, uint, within};
use crate::bench::Bench;
use crate::report::{Subject, Work};
use crate::row::Row;
use anyhow::Result;
use cl_runtime::prelude::*;

const CUTOFF: f32 = 2.5;
const SPACING: f32 = 1.1;

#[device]
fn cell_of(position: Vec3) -> [i32; 3] {
    [(position.x / CUTOFF) as i32, (position.y / CUTOFF) as i32, (position.z / CUTOFF) as i32]
}

#[device]
fn force_on(i: usize, side: i32, starts: &[u32], positions: &[Vec3]) -> Vec3 {
    let [cx, cy, cz] = cell_of(positions[i]);
    let mut force = Vec3::new(0.0, 0.0, 0.0);
    for z in cz - 1..=cz + 1 {
        for y in cy - 1..=cy + 1 {
            for x in cx - 1..=cx + 1 {
                if x < 0 || y < 0 || z < 0 || x >= side || y >= side || z >= side {
                    continue;
                }
                let cell = ((z * side + y) * side + x) as usize;
                for j in starts[cell] as usize..starts[cell + 1] as usize {
                    let apart = positions[i] - positions[j];
                    let r2 = apart.dot(apart);
                    if j != i && r2 < CUTOFF * CUTOFF {
                        let inverse2 = 1.0 / r2;
                        let inverse6 = inverse2 * inverse2 * inverse2;
                        force = force + apart * (48.0 * inverse2 * inverse6 * (inverse6 - 0.5));
                    }
                }
            }
        }
    }
    force
}

#[kernel]
fn forces(it: Item, side: i32, starts: &[u32], positions: &[Vec3], out: &mut [Vec3]) {
    let i = it.global_id(0);
    out[i] = force_on(i, side, starts, positions);
}

/// The cells along each axis, where each cell's atoms start, and the atoms.
fn sorted_liquid(atoms_across: usize) -> (i32, Vec<u32>, Vec<Vec3>) {
    let side = (atoms_across as f32 * SPACING / CUTOFF).ceil() as i32;
    let mut random = fastrand::Rng::new();
    let mut cells = vec![Vec::new(); side.pow(3) as usize];
    for i in 0..atoms_across.pow(3) {
        let position = jittered_site(&mut random, i, atoms_across, 0.2) * SPACING;
        let [x, y, z] = cell_of(position);
        cells[((z * side + y) * side + x) as usize].push(position);
    }
    (side, starts_of(cells.iter().map(|cell| cell.len() as u32)), cells.concat())
}

pub fn run(bench: &Bench) -> Result<()> {
    let (side, starts, positions) = sorted_liquid(bench.raw.size(100, 25));
    let n = positions.len();
    let (starts, positions) = (Input::new(bench, starts)?, Input::new(bench, positions)?);
    let source = concat!(include_str!("geometry.cl"), include_str!("cell_lists.cl"));
    let inputs = [uint(n), uint(side as usize), starts.for_c(), positions.for_c()];
    let subject = Subject::new("MD with cell lists", format!("{n} atoms"), Work::Bytes(2 * n * size_of::<Vec3>()));
    Row::new(bench, subject, n, each(|i| force_on(i, side, &starts.host, &positions.host)), within(0.0))
        .against_guarded_c(line(source, "forces", &inputs, n))?
        .run(|out| bench.queue.parallel_for(n, forces(side, &starts.ours, &positions.ours, out)))
}
