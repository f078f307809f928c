//! FT: diffusion in a periodic box, solved with three-dimensional Fourier transforms.

use super::generator::Generator;
use anyhow::{Result, ensure};
use cl_algorithms::Fft;
use cl_runtime::prelude::*;
use clap::{Parser, ValueEnum};
use std::f64::consts::PI;
use std::fmt;

const SEED: u64 = 314_159_265;
const DIFFUSIVITY: f64 = 1e-6;
const TOLERANCE: f64 = 1e-12;
const STEPS: usize = 6;

/// The points that a checksum adds up.
const SAMPLES: usize = 1024;
/// Enough that the jump to an item's share costs little beside it.
const POINTS_PER_ITEM: usize = 32;

/// Runs the FT kernel of the NAS Parallel Benchmarks, and checks its six checksums against the published ones.
#[derive(Parser)]
#[command(
    name = "nas_ft",
    after_help = "\
The exit status is 0 only if every checksum verifies, to 1e-12 relative.
Set CL_RUNTIME_DEVICE to gpu, cpu, host or part of a device's name to choose the device, which needs f64."
)]
pub struct Options {
    /// The size of the problem
    #[arg(value_enum, ignore_case = true, default_value = "S")]
    pub class: Class,
}

/// A size of the problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
#[value(rename_all = "UPPER")]
pub enum Class {
    /// 64 x 64 x 64 points
    S,
    /// 128 x 128 x 32 points
    W,
    /// 256 x 256 x 128 points
    A,
}

impl Class {
    /// The points along x, y and z.
    pub fn shape(self) -> [usize; 3] {
        match self {
            Self::S => [64, 64, 64],
            Self::W => [128, 128, 32],
            Self::A => [256, 256, 128],
        }
    }

    /// The checksums that the benchmark's sources give.
    pub fn published(self) -> Checksums {
        let (re, im) = match self {
            Self::S => (
                [554.6087004964, 554.6385409189, 554.6148406171, 554.5423607415, 554.4255039624, 554.2683411902],
                [484.5363331978, 486.5304269511, 488.3910722336, 490.1273169046, 491.7475857993, 493.2597244941],
            ),
            Self::W => (
                [567.3612178944, 563.1436885271, 559.4024089970, 556.0698047020, 553.0898991250, 550.4159734538],
                [529.3246849175, 528.2149986629, 527.0996558037, 526.0027904925, 524.9400845633, 523.9212247086],
            ),
            Self::A => (
                [504.6735008193, 505.9412319734, 506.9376896287, 507.7892868474, 508.5233095391, 509.1487099959],
                [511.4047905510, 509.8809666433, 509.8144042213, 510.1336130759, 510.4914655194, 510.7917842803],
            ),
        };
        Checksums(std::array::from_fn(|step| Complex::new(re[step], im[step])))
    }

    /// Refuses checksums that are not the benchmark's.
    pub fn verify(self, found: Checksums) -> Result<()> {
        for (step, (found, published)) in (1..).zip(found.0.into_iter().zip(self.published().0)) {
            ensure!(
                (found - published).norm() <= TOLERANCE * published.norm(),
                "class {self:?} does not verify: the published checksum of step {step} is {published:.10}"
            );
        }
        Ok(())
    }
}

/// The checksum of each step. They display a line each, to ten places.
#[derive(Clone, Copy, Debug)]
pub struct Checksums(pub [Complex<f64>; STEPS]);

impl fmt::Display for Checksums {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (1..)
            .zip(self.0)
            .try_for_each(|(step, sum)| writeln!(f, "step {step}: re = {:.10}  im = {:.10}", sum.re, sum.im))
    }
}

#[kernel]
fn randomise(it: Item, mut generator: Generator, field: &mut [Complex<f64>]) {
    let first = it.global_id(0) * POINTS_PER_ITEM;
    generator.skip(2 * first as u64);
    for point in &mut field[first..first + POINTS_PER_ITEM] {
        *point = Complex::new(generator.next_f64(), generator.next_f64());
    }
}

/// Damps each wave as diffusion would in `time`.
#[kernel]
fn evolve(it: Item, time: f64, spectrum: View<Complex<f64>, 3>, mut damped: ViewMut<Complex<f64>, 3>) {
    let at = [it.global_id(0), it.global_id(1), it.global_id(2)];
    let squared = |k: usize, len: usize| k.min(len - k).pow(2);
    let k_squared =
        squared(at[0], it.global_size(0)) + squared(at[1], it.global_size(1)) + squared(at[2], it.global_size(2));
    damped[at] = spectrum[at] * (-4.0 * DIFFUSIVITY * PI * PI * k_squared as f64 * time).exp();
}

#[kernel]
fn sample(it: Item, [width, height, depth]: [usize; 3], field: View<Complex<f64>, 3>, samples: &mut [Complex<f64>]) {
    let j = it.global_id(0) + 1;
    samples[it.global_id(0)] = field[[j % width, 3 * j % height, 5 * j % depth]];
}

/// Computes a class's checksums on the queue's device.
pub fn checksums(queue: &Queue, class: Class) -> Result<Checksums> {
    let shape = class.shape();
    let (plan, points) = (Fft::<f64>::new(queue, shape)?, shape.iter().product());
    let (mut spectrum, mut field) = (queue.scratch(points)?, queue.scratch(points)?);
    let mut samples = queue.scratch(STEPS * SAMPLES)?;

    queue.parallel_for(points / POINTS_PER_ITEM, randomise(Generator::new(SEED), &mut spectrum))?;
    plan.forward(&mut spectrum)?;
    for step in 0..STEPS {
        queue.parallel_for(shape, evolve((step + 1) as f64, spectrum.shaped(shape), field.shaped_mut(shape)))?;
        plan.inverse(&mut field)?;
        let mut own = samples.slice_mut(step * SAMPLES..(step + 1) * SAMPLES)?;
        queue.parallel_for(SAMPLES, sample(shape, field.shaped(shape), &mut own))?;
    }
    let samples = samples.to_vec()?;
    Ok(Checksums(std::array::from_fn(|step| samples[step * SAMPLES..][..SAMPLES].iter().sum())))
}
