//! The lattice Boltzmann method in two dimensions, with nine directions and one relaxation time.
//!
//! Lengths are in cells and times in steps. Each population is stored as its difference from a fluid at rest, so that
//! `f32` keeps the digits of a slow flow.

use cl_runtime::prelude::*;

pub const DIRECTIONS: usize = 9;
const STEPS: [[i32; 2]; DIRECTIONS] = [[0, 0], [1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];
const OPPOSITE: [usize; DIRECTIONS] = [0, 3, 4, 1, 2, 7, 8, 5, 6];
const WEIGHTS: [f32; DIRECTIONS] =
    [4.0 / 9.0, 1.0 / 9.0, 1.0 / 9.0, 1.0 / 9.0, 1.0 / 9.0, 1.0 / 36.0, 1.0 / 36.0, 1.0 / 36.0, 1.0 / 36.0];

#[derive(Clone, Copy, DeviceType)]
pub struct Fluid {
    pub viscosity: f32,
    pub lid_speed: f32,
}

/// The population that comes into a cell in direction `q`. A wall sends back what went towards it.
#[device]
fn arriving(x: usize, y: usize, q: usize, lid_speed: f32, populations: View<f32, 3>) -> f32 {
    let size = populations.shape()[0] as i32;
    let [dx, dy] = STEPS[q];
    let (from_x, from_y) = (x as i32 - dx, y as i32 - dy);
    if (0..size).contains(&from_x) && (0..size).contains(&from_y) {
        return populations[[from_x as usize, from_y as usize, q]];
    }
    let drag = if from_y == size { 6.0 * WEIGHTS[q] * dx as f32 * lid_speed } else { 0.0 };
    populations[[x, y, OPPOSITE[q]]] + drag
}

/// A cell's density less 1, and its velocity.
#[device]
fn moments(cell: &[f32; DIRECTIONS]) -> (f32, [f32; 2]) {
    let excess: f32 = cell.iter().sum();
    let momentum = |axis: usize| (0..DIRECTIONS).map(|q| STEPS[q][axis] as f32 * cell[q]).sum::<f32>();
    (excess, [momentum(0) / (1.0 + excess), momentum(1) / (1.0 + excess)])
}

#[kernel]
pub fn stream_and_collide(it: Item, fluid: Fluid, now: View<f32, 3>, mut next: ViewMut<f32, 3>) {
    let [x, y] = it.global_ids();
    let cell = std::array::from_fn(|q| arriving(x, y, q, fluid.lid_speed, now));
    let (excess, [u, v]) = moments(&cell);
    let relaxation = 1.0 / (0.5 + 3.0 * fluid.viscosity);
    for q in 0..DIRECTIONS {
        let along = STEPS[q][0] as f32 * u + STEPS[q][1] as f32 * v;
        let motion = 3.0 * along + 4.5 * along * along - 1.5 * (u * u + v * v);
        let equilibrium = WEIGHTS[q] * (excess + (1.0 + excess) * motion);
        next[[x, y, q]] = cell[q] + relaxation * (equilibrium - cell[q]);
    }
}

/// Each cell's velocity, over the speed of the lid.
#[kernel]
pub fn measure(it: Item, fluid: Fluid, populations: View<f32, 3>, mut velocities: ViewMut<[f32; 2], 2>) {
    let [x, y] = it.global_ids();
    let (_, velocity) = moments(&std::array::from_fn(|q| populations[[x, y, q]]));
    velocities[[x, y]] = velocity.map(|component| component / fluid.lid_speed);
}
