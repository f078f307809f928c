//! Gravity between bodies: structs with overloaded operators, and tiles in local memory.

use anyhow::{Context, Result};
use cl_algorithms::random::Philox;
use cl_examples::limits::name_what_is_missing;
use cl_runtime::prelude::*;
use clap::Parser;
use indicatif::ProgressIterator;
use std::f64::consts::PI;
use std::ops::{Add, Mul, Sub};
use std::path::{Path, PathBuf};

const TIME_STEP: f64 = 0.01;
const TILE: usize = 128;

/// Simulates the Sun and the four giant planets, or a cloud of stars, and prints the energy before and after.
#[derive(Parser)]
#[command(name = "nbody")]
pub struct Options {
    /// The number of time steps [default: 1000 for the planets, 100 for a cloud]
    #[arg(long)]
    steps: Option<usize>,

    /// Simulate a cloud of this many stars
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    bodies: Option<u32>,

    /// Draw the final positions in this PNG file
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
}

#[derive(Clone, Copy, DeviceType)]
struct Vec3 {
    x: f64,
    y: f64,
    z: f64,
}

#[device]
impl Vec3 {
    const ZERO: Self = Self { x: 0.0, y: 0.0, z: 0.0 };

    fn squared(self) -> f64 {
        self.x * self.x + self.y * self.y + self.z * self.z
    }
}

#[device]
impl Add for Vec3 {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

#[device]
impl Sub for Vec3 {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

#[device]
impl Mul<f64> for Vec3 {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self { x: self.x * factor, y: self.y * factor, z: self.z * factor }
    }
}

#[derive(Clone, Copy, DeviceType)]
struct Body {
    position: Vec3,
    velocity: Vec3,
    mass: f64,
}

/// One step. A group reads each tile of bodies once, and all its work-items use it.
#[kernel(fused)]
fn advance(it: NdItem, softening: f64, now: &[Body], next: &mut [Body], mut tile: Local<[(Vec3, f64); TILE]>) {
    let (i, last) = (it.global_id(0), now.len() - 1);
    let (body, mut pull) = (now[i.min(last)], Vec3::ZERO);
    for start in (0..now.len()).step_by(TILE) {
        let other = now[(start + it.local_id(0)).min(last)];
        tile[it.local_id(0)] = (other.position, other.mass);
        it.barrier();
        for j in 0..TILE.min(now.len() - start) {
            let (position, mass) = tile[j];
            let towards = position - body.position;
            let squared = towards.squared() + softening;
            pull = pull + towards * if start + j == i { 0.0 } else { mass / (squared * squared.sqrt()) };
        }
        it.barrier();
    }
    if i <= last {
        let velocity = body.velocity + pull * TIME_STEP;
        next[i] = Body { position: body.position + velocity * TIME_STEP, velocity, ..body };
    }
}

#[kernel]
fn energies(it: Item, softening: f64, bodies: &[Body], shares: &mut [f64]) {
    let (i, body) = (it.global_id(0), bodies[it.global_id(0)]);
    let depth = |other: &Body| other.mass / ((other.position - body.position).squared() + softening).sqrt();
    shares[i] = body.mass * (0.5 * body.velocity.squared() - bodies[..i].iter().map(depth).sum::<f64>());
}

fn energy(queue: &Queue, softening: f64, bodies: &Slice<Body>) -> Result<f64> {
    let mut shares = queue.scratch(bodies.len())?;
    queue.parallel_for(bodies.len(), energies(softening, bodies, &mut shares))?;
    Ok(cl_algorithms::sum(queue, &shares)?.get(0)?)
}

/// The bodies of the Benchmarks Game, in astronomical units and years.
fn planets() -> Vec<Body> {
    const SUN: f64 = 4.0 * PI * PI;
    let vector = |[x, y, z]: [f64; 3]| Vec3 { x, y, z };
    let planet = |position, per_day, suns: f64| Body {
        position: vector(position),
        velocity: vector(per_day) * 365.24,
        mass: suns * SUN,
    };
    let mut bodies = vec![
        planet(
            [4.841431442464721, -1.1603200440274284, -0.10362204447112311],
            [1.660076642744037e-3, 7.699011184197404e-3, -6.90460016972063e-5],
            9.547919384243266e-4,
        ),
        planet(
            [8.34336671824458, 4.124798564124305, -0.4035234171143214],
            [-2.767425107268624e-3, 4.998528012349172e-3, 2.3041729757376393e-5],
            2.858859806661308e-4,
        ),
        planet(
            [12.894369562139131, -15.111151401698631, -0.22330757889265573],
            [2.964601375647616e-3, 2.3784717395948095e-3, -2.9658956854023756e-5],
            4.366244043351563e-5,
        ),
        planet(
            [15.379697114850917, -25.919314609987964, 0.17925877295037118],
            [2.680677724903893e-3, 1.628241700382423e-3, -9.515922545197159e-5],
            5.1513890204661145e-5,
        ),
    ];
    let momentum = bodies.iter().fold(Vec3::ZERO, |sum, body| sum + body.velocity * body.mass);
    bodies.push(Body { position: Vec3::ZERO, velocity: momentum * (-1.0 / SUN), mass: SUN });
    bodies
}

/// A flat, turning cloud of total mass 1.
fn cloud(stars: u32) -> Vec<Body> {
    let star = |index: u32| {
        let mut random = Philox::new(0, index.into());
        let [x, y] = random.normal_pair::<f64>();
        let velocity = Vec3 { x: -y, y: x, z: 0.0 } * (1.0 + x * x + y * y).powf(-0.75) * 0.8;
        Body { position: Vec3 { x, y, z: 0.1 * random.normal::<f64>() }, velocity, mass: 1.0 / f64::from(stars) }
    };
    (0..stars).map(star).collect()
}

fn draw(bodies: &[Body], reach: f64, path: &Path) -> Result<()> {
    let (mut picture, pixel) = (image::GrayImage::new(800, 800), |at: f64| (400.0 + 400.0 * at / reach) as i64);
    for Body { position, .. } in bodies {
        let dot = image::GrayImage::from_pixel(2, 2, image::Luma([255]));
        image::imageops::overlay(&mut picture, &dot, pixel(position.x), pixel(-position.y));
    }
    picture.save_with_format(path, image::ImageFormat::Png).with_context(|| format!("cannot write {path:?}"))
}

/// The energy before and after.
pub fn run(options: &Options) -> Result<[f64; 2]> {
    let (bodies, softening, steps, reach) = match options.bodies {
        None => (planets(), 0.0, 1000, 35.0),
        Some(stars) => (cloud(stars), 0.01, 100, 4.0),
    };
    let (queue, range) = (Queue::new()?, NdRange::covering(bodies.len(), TILE));
    let (mut now, mut next) = (queue.buffer(&bodies)?, queue.buffer(&bodies)?);
    let before = energy(&queue, softening, &now)?;
    for _ in (0..options.steps.unwrap_or(steps)).progress() {
        // Waiting keeps the progress bar honest.
        queue.parallel_for(range, advance(softening, &now, &mut next)).map_err(name_what_is_missing)?.wait()?;
        std::mem::swap(&mut now, &mut next);
    }
    if let Some(path) = &options.picture {
        draw(&now.to_vec()?, reach, path)?;
    }
    Ok([before, energy(&queue, softening, &now)?])
}

fn main() -> Result<()> {
    let [before, after] = run(&Options::parse())?;
    println!("{before:.9}\n{after:.9}");
    Ok(())
}
