//! The gravitational pull of all bodies on each, written with structs and operators.

use crate::bench::Bench;
use crate::data::{agree, random};
use crate::opencl::{Argument, CKernel, Floats, LINE_GROUPS};
use crate::report::{Subject, Work};
use crate::row::Row;
use anyhow::Result;
use bytemuck::{Pod, Zeroable, cast_slice};
use cl_runtime::prelude::*;
use rayon::prelude::*;
use std::ops::{Add, Mul, Sub};

const SOFTENING: f32 = 0.01;
/// The customary count for one pair of bodies.
const FLOPS_PER_PAIR: usize = 20;

#[derive(Clone, Copy, DeviceType, Pod, Zeroable)]
#[repr(C)]
struct Vector {
    x: f32,
    y: f32,
    z: f32,
}

#[derive(Clone, Copy, DeviceType, Pod, Zeroable)]
#[repr(C)]
struct Body {
    position: Vector,
    mass: f32,
}

#[device]
impl Add for Vector {
    type Output = Vector;

    fn add(self, other: Vector) -> Vector {
        Vector { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

#[device]
impl Sub for Vector {
    type Output = Vector;

    fn sub(self, other: Vector) -> Vector {
        Vector { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

#[device]
impl Mul<f32> for Vector {
    type Output = Vector;

    fn mul(self, factor: f32) -> Vector {
        Vector { x: self.x * factor, y: self.y * factor, z: self.z * factor }
    }
}

#[device]
fn acceleration(position: Vector, bodies: &[Body]) -> Vector {
    let mut total = Vector { x: 0.0, y: 0.0, z: 0.0 };
    for body in bodies {
        let offset = body.position - position;
        let closeness = 1.0 / (offset.x * offset.x + offset.y * offset.y + offset.z * offset.z + SOFTENING).sqrt();
        total = total + offset * (body.mass * closeness * closeness * closeness);
    }
    total
}

exact_and_fast! {
    fn accelerate | accelerate_fast(it: Item, bodies: &[Body], out: &mut [Vector]) {
        let i = it.global_id(0);
        out[i] = acceleration(bodies[i].position, bodies);
    }
}

pub fn run(bench: &Bench) -> Result<()> {
    let n = bench.raw.size(1 << 17, 1 << 12);
    let body = |&[x, y, z, mass]: &[f32; 4]| Body { position: Vector { x, y, z }, mass: mass / n as f32 };
    let bodies: Vec<_> = random(4 * n).as_chunks().0.iter().map(body).collect();
    let on_host = |out: &mut [Vector]| {
        (out, &bodies).into_par_iter().for_each(|(out, body)| *out = acceleration(body.position, &bodies));
    };
    let check = |found: &[Vector], expected: &[Vector]| agree(cast_slice(found), cast_slice(expected), 1e-4);

    let (raw_bodies, device_bodies) = (bench.raw.buffer(&bodies)?, bench.queue.buffer(&bodies)?);
    for floats in Floats::BOTH {
        let subject = Subject::new(format!("n-body, {floats}"), n, Work::Flops(FLOPS_PER_PAIR * n * n));
        Row::new(bench, subject, n, on_host, check)
            .against_c(CKernel {
                source: include_str!("nbody.cl"),
                name: "accelerate",
                floats,
                inputs: &[Argument::Uint(n as u32), Argument::Buffer(&raw_bodies)],
                range: [n, 1],
                groups: LINE_GROUPS,
            })?
            .run(|out| match floats {
                Floats::Exact => bench.queue.parallel_for(n, accelerate(&device_bodies, out)),
                Floats::Fast => bench.queue.parallel_for(n, accelerate_fast(&device_bodies, out)),
            })?;
    }
    Ok(())
}
