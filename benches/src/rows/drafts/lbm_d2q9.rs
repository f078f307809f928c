//! A lattice Boltzmann step in a closed square: each cell pulls from its neighbours, and bounces back at walls.

use super::harness::{plane, uint, within};
use super::lattice::{RELAXATION, each_site, random_populations};
use crate::bench::Bench;
use crate::opencl::Argument;
use crate::report::{Subject, Work};
use crate::row::Row;
use anyhow::Result;
use cl_runtime::prelude::*;

const CX: [i32; 9] = [0, 1, 0, -1, 0, 1, -1, -1, 1];
const CY: [i32; 9] = [0, 0, 1, 0, -1, 1, 1, -1, -1];
const BACK: [usize; 9] = [0, 3, 4, 1, 2, 7, 8, 5, 6];
const WEIGHTS: [f32; 9] =
    [4.0 / 9.0, 1.0 / 9.0, 1.0 / 9.0, 1.0 / 9.0, 1.0 / 9.0, 1.0 / 36.0, 1.0 / 36.0, 1.0 / 36.0, 1.0 / 36.0];

#[device]
fn stream_and_collide(column: usize, row: usize, n: usize, omega: f32, x: &[f32]) -> [f32; 9] {
    let (cells, i) = (n * n, row * n + column);
    let f: [f32; 9] = std::array::from_fn(|q| {
        let (from_column, from_row) = (column as i32 - CX[q], row as i32 - CY[q]);
        if from_column < 0 || from_row < 0 || from_column >= n as i32 || from_row >= n as i32 {
            x[BACK[q] * cells + i]
        } else {
            x[q * cells + from_row as usize * n + from_column as usize]
        }
    });
    let density: f32 = f.iter().sum();
    let ux = (0..9).map(|q| CX[q] as f32 * f[q]).sum::<f32>() / density;
    let uy = (0..9).map(|q| CY[q] as f32 * f[q]).sum::<f32>() / density;
    std::array::from_fn(|q| {
        let cu = CX[q] as f32 * ux + CY[q] as f32 * uy;
        let equilibrium = WEIGHTS[q] * density * (1.0 + 3.0 * cu + 4.5 * cu * cu - 1.5 * (ux * ux + uy * uy));
        f[q] + omega * (equilibrium - f[q])
    })
}

#[kernel]
fn advance(it: Item, n: usize, omega: f32, x: &[f32], y: &mut [f32]) {
    let (column, row) = (it.global_id(0), it.global_id(1));
    for (q, population) in stream_and_collide(column, row, n, omega, x).into_iter().enumerate() {
        y[q * n * n + row * n + column] = population;
    }
}

pub fn run(bench: &Bench) -> Result<()> {
    let n = bench.raw.size(4000, 800);
    let x = random_populations(bench, &WEIGHTS, n * n)?;
    let on_host = each_site(n, |column, row| stream_and_collide(column, row, n, RELAXATION, &x.host));
    let source = concat!(include_str!("lattice.cl"), include_str!("lbm_d2q9.cl"));
    let inputs = [uint(n), Argument::Float(RELAXATION), x.for_c()];
    let subject = Subject::new("Lattice Boltzmann D2Q9", format!("{n}^2"), Work::Bytes(72 * n * n));
    Row::new(bench, subject, 9 * n * n, on_host, within(0.0))
        .against_guarded_c(plane(source, "advance", &inputs, [n, n]))?
        .run(|y| bench.queue.parallel_for([n, n], advance(n, RELAXATION, &x.ours, y)))
}
