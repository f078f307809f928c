//! The net Rusanov flux of the Euler equations out of each cell of an unstructured mesh of tetrahedra.

use super::geometry::{Vec3, point_between};
use super::harness::{Input, between, each, line, within};
use crate::bench::Bench;
use crate::report::{Subject, Work};
use crate::row::Row;
use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use cl_runtime::prelude::*;

const GAMMA: f32 = 1.4;
/// In place of a neighbour.
const WALL: i32 = -1;
/// How far apart the numbers of neighbours may be, as in a mesh with a good numbering.
const REACH: usize = 1024;

#[derive(Clone, Copy, DeviceType, Pod, Zeroable)]
#[repr(C)]
struct State {
    density: f32,
    momentum: Vec3,
    energy: f32,
}

/// The normal is as long as the face is large.
#[derive(Clone, Copy, DeviceType, Pod, Zeroable)]
#[repr(C)]
struct Face {
    normal: Vec3,
    neighbour: i32,
}

#[device]
impl State {
    fn velocity(&self) -> Vec3 {
        self.momentum * (1.0 / self.density)
    }

    fn pressure(&self) -> f32 {
        (GAMMA - 1.0) * (self.energy - 0.5 * self.momentum.dot(self.velocity()))
    }

    fn fastest_wave(&self) -> f32 {
        self.velocity().length() + (GAMMA * self.pressure() / self.density).sqrt()
    }

    fn flux(&self, normal: Vec3) -> State {
        let outflow = self.velocity().dot(normal);
        State {
            density: self.density * outflow,
            momentum: self.momentum * outflow + normal * self.pressure(),
            energy: (self.energy + self.pressure()) * outflow,
        }
    }
}

#[device]
fn net_flux(cell: usize, faces: &[Face], states: &[State]) -> State {
    let inside = states[cell];
    let mut net = State { density: 0.0, momentum: Vec3::new(0.0, 0.0, 0.0), energy: 0.0 };
    for face in &faces[4 * cell..4 * cell + 4] {
        if face.neighbour == WALL {
            net.momentum = net.momentum + face.normal * inside.pressure();
            continue;
        }
        let outside = states[face.neighbour as usize];
        let (a, b) = (inside.flux(face.normal), outside.flux(face.normal));
        let damping = inside.fastest_wave().max(outside.fastest_wave()) * face.normal.length();
        net.density += 0.5 * (a.density + b.density - (outside.density - inside.density) * damping);
        net.momentum = net.momentum + (a.momentum + b.momentum - (outside.momentum - inside.momentum) * damping) * 0.5;
        net.energy += 0.5 * (a.energy + b.energy - (outside.energy - inside.energy) * damping);
    }
    net
}

#[kernel]
fn fluxes(it: Item, faces: &[Face], states: &[State], out: &mut [State]) {
    let cell = it.global_id(0);
    out[cell] = net_flux(cell, faces, states);
}

pub fn run(bench: &Bench) -> Result<()> {
    let n = bench.raw.size(1 << 23, 1 << 18);
    let faces = Input::random(bench, 4 * n, |random, face| {
        let near = random.usize((face / 4).saturating_sub(REACH)..n.min(face / 4 + REACH));
        Face {
            normal: point_between(random, -1.0, 1.0),
            neighbour: if random.f32() < 0.02 { WALL } else { near as i32 },
        }
    })?;
    let states = Input::random(bench, n, |random, _| State {
        density: between(random, 0.8, 1.2),
        momentum: point_between(random, -0.5, 0.5),
        energy: between(random, 2.0, 3.0),
    })?;
    let source = concat!(include_str!("geometry.cl"), include_str!("euler_fluxes.cl"));
    let work = Work::Bytes(n * (4 * size_of::<Face>() + 2 * size_of::<State>()));
    let subject = Subject::new("Finite-volume fluxes", format!("2^{} cells", n.ilog2()), work);
    Row::new(bench, subject, n, each(|cell| net_flux(cell, &faces.host, &states.host)), within(0.0))
        .against_c(line(source, "fluxes", &[faces.for_c(), states.for_c()], n))?
        .run(|out| bench.queue.parallel_for(n, fluxes(&faces.ours, &states.ours, out)))
}
