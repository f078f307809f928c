//! A step of heat flow on a chip, in the manner of Hotspot: a five-point stencil with a guard for each neighbour.

use super::harness::{Input, between, each_cell, plane, uint, within};
use crate::bench::Bench;
use crate::data::random;
use crate::opencl::Argument;
use crate::report::{Subject, Work};
use crate::row::Row;
use anyhow::Result;
use cl_runtime::prelude::*;

const AMBIENT: f32 = 80.0;

#[derive(Clone, Copy, DeviceType)]
struct Chip {
    n: usize,
    step: f32,
    conductance_x: f32,
    conductance_y: f32,
    conductance_z: f32,
}

#[device]
fn warmed(x: usize, y: usize, chip: Chip, power: &[f32], temperature: &[f32]) -> f32 {
    let (n, i) = (chip.n, y * chip.n + x);
    let here = temperature[i];
    let west = if x > 0 { temperature[i - 1] } else { here };
    let east = if x + 1 < n { temperature[i + 1] } else { here };
    let north = if y > 0 { temperature[i - n] } else { here };
    let south = if y + 1 < n { temperature[i + n] } else { here };
    let inflow = power[i]
        + (west + east - 2.0 * here) * chip.conductance_x
        + (north + south - 2.0 * here) * chip.conductance_y
        + (AMBIENT - here) * chip.conductance_z;
    here + chip.step * inflow
}

#[kernel]
fn advance(it: Item, chip: Chip, power: &[f32], temperature: &[f32], next: &mut [f32]) {
    let (x, y) = (it.global_id(0), it.global_id(1));
    if x >= chip.n || y >= chip.n {
        return;
    }
    next[y * chip.n + x] = warmed(x, y, chip, power, temperature);
}

pub fn run(bench: &Bench) -> Result<()> {
    let n = bench.raw.size(8000, 2400);
    let chip = Chip { n, step: 0.3, conductance_x: 0.5, conductance_y: 0.4, conductance_z: 0.01 };
    let power = Input::new(bench, random(n * n))?;
    let temperature = Input::random(bench, n * n, |random, _| between(random, 60.0, 100.0))?;
    let terms = [chip.step, chip.conductance_x, chip.conductance_y, chip.conductance_z].map(Argument::Float);
    let inputs = [&terms[..], &[uint(n), power.for_c(), temperature.for_c()]].concat();
    let subject = Subject::new("Hotspot stencil", format!("{n}^2"), Work::Bytes(3 * n * n * size_of::<f32>()));
    Row::new(
        bench,
        subject,
        n * n,
        each_cell(n, |x, y| warmed(x, y, chip, &power.host, &temperature.host)),
        within(0.0),
    )
    .against_guarded_c(plane(include_str!("hotspot.cl"), "advance", &inputs, [n, n]))?
    .run(|next| bench.queue.parallel_for([n, n], advance(chip, &power.ours, &temperature.ours, next)))
}
