//! Programs with a kernel of a given length.

const PRELUDE: &str = "\
#![allow(unused)]

use cl_runtime::prelude::*;

#[derive(Clone, Copy, DeviceType)]
struct Particle {
    position: [f32; 3],
    mass: f32,
    kind: u32,
}

#[device]
fn soften(distance: f32, radius: f32) -> f32 {
    1.0 / (distance * distance + radius * radius).sqrt()
}

#[kernel]
fn step(it: Item, dt: f32, particles: &[Particle], table: &[f32], out: &mut [f32]) {
    let i = it.global_id(0);
    let (mut energy, mut hash) = (0.0f32, i as u32);
";

/// `NTH` stands for the stage's number, so that no two stages compute the same.
const STAGE: &str = "\
    let p = particles[(i + NTH) % particles.len()];
    let mut force = [0.0f32; 3];
    for j in 0..table.len().min(NTH + 8) {
        let q = &particles[j];
        let dx = q.position[0] - p.position[0];
        let dy = q.position[1] - p.position[1];
        let pull = q.mass * soften(dx.hypot(dy), NTH.5);
        force[j % 3] += pull * table[j];
    }
    hash = (hash ^ p.kind).wrapping_mul(2_654_435_761) >> 3;
    let drag = match hash % 4 {
        0 => 0.25,
        1 | 2 => dt * NTH.0,
        _ => p.mass.max(1.0),
    };
    let speed: f32 = force.iter().map(|f| f * f).sum();
    if speed > drag && p.kind != NTH {
        energy += 0.5 * p.mass * speed - drag;
    }
    out[i] = energy.mul_add(dt, out[i]);
";

/// A program that turns a kernel of `lines` lines, in whole stages, into OpenCL C.
pub fn program(lines: usize) -> String {
    let stages: String =
        (1..=lines / STAGE.lines().count()).map(|nth| STAGE.replace("NTH", &nth.to_string())).collect();
    format!("{PRELUDE}{stages}}}\n\nfn main() {{\n    std::hint::black_box(step::source().unwrap());\n}}\n")
}
