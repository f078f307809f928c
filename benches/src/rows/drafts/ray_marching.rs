//! Ray marching of a distance field: balls that melt into each other, above a floor.

use super::geometry::{Vec3, point_between};
use super::harness::{Input, between, each_cell, plane, uint, within};
use crate::bench::Bench;
use crate::report::{Subject, Work};
use crate::row::Row;
use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use cl_runtime::prelude::*;

const BALLS: usize = 6;
const MAX_STEPS: usize = 64;
const NEAR: f32 = 0.002;
const FAR: f32 = 20.0;
const BLEND: f32 = 0.5;
const SKY: f32 = 0.8;
const LIGHT: Vec3 = Vec3 { x: 0.48, y: 0.8, z: -0.36 };

#[derive(Clone, Copy, DeviceType, Pod, Zeroable)]
#[repr(C)]
struct Ball {
    centre: Vec3,
    radius: f32,
}

#[device]
fn smooth_min(a: f32, b: f32) -> f32 {
    let overlap = (BLEND - (a - b).abs()).max(0.0) / BLEND;
    a.min(b) - overlap * overlap * BLEND / 4.0
}

#[device]
fn clearance(point: Vec3, balls: &[Ball]) -> f32 {
    let floor = point.y + 1.5;
    balls.iter().map(|ball| (point - ball.centre).length() - ball.radius).fold(floor, smooth_min)
}

#[device]
fn brightness(x: usize, y: usize, width: usize, height: usize, balls: &[Ball]) -> f32 {
    let (w, h) = (width as f32, height as f32);
    let towards = Vec3::new((x as f32 - 0.5 * w) / h, (0.5 * h - y as f32) / h, 1.0);
    let (eye, direction) = (Vec3::new(0.0, 0.0, -5.0), towards * (1.0 / towards.length()));
    let mut travelled = 0.0;
    for _ in 0..MAX_STEPS {
        let point = eye + direction * travelled;
        let distance = clearance(point, balls);
        if distance < NEAR {
            // The field's slope towards the light is the cosine of the angle of incidence.
            let slope = (clearance(point + LIGHT * 0.01, balls) - distance) * 100.0;
            return 0.1 + 0.9 * slope.max(0.0);
        }
        travelled += distance;
        if travelled > FAR {
            break;
        }
    }
    SKY
}

#[kernel]
fn render(it: Item, balls: &[Ball], mut image: ViewMut<f32, 2>) {
    let [x, y] = it.global_ids();
    let [width, height] = image.shape();
    image[[x, y]] = brightness(x, y, width, height, balls);
}

pub fn run(bench: &Bench) -> Result<()> {
    let shape @ [width, height] = [bench.raw.size(2560, 240), bench.raw.size(1440, 135)];
    // The balls stay near their places in a row, so that every scene costs about the same.
    let balls = Input::random(bench, BALLS, |random, k| Ball {
        centre: Vec3::new(k as f32 - 2.5, (k % 2) as f32 - 0.5, 0.0) + point_between(random, -0.1, 0.1),
        radius: between(random, 0.55, 0.65),
    })?;
    let on_host = each_cell(width, |x, y| brightness(x, y, width, height, &balls.host));
    let source = concat!(include_str!("geometry.cl"), include_str!("ray_marching.cl"));
    let work = Work::Bytes(width * height * size_of::<f32>());
    Row::new(
        bench,
        Subject::new("Ray marching", format!("{width} x {height}"), work),
        width * height,
        on_host,
        within(0.0),
    )
    .against_guarded_c(plane(source, "render", &[uint(width), uint(height), uint(BALLS), balls.for_c()], shape))?
    .run(|image| bench.queue.parallel_for(shape, render(&balls.ours, image.shaped_mut(shape))))
}
