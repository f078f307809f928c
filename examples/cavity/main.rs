//! The flow in a square box whose lid slides to the right, run until it is steady.

mod flow;
mod lattice;

use anyhow::{Context, Result, ensure};
use cl_runtime::prelude::*;
use clap::Parser;
use flow::Flow;
use indicatif::{ProgressBar, ProgressStyle};
use lattice::{DIRECTIONS, Fluid, measure, stream_and_collide};
use std::fs;
use std::path::PathBuf;

/// The method's error grows with the lid's speed and with the viscosity, both in cells and steps.
const MAX_LID_SPEED: f64 = 0.1;
const MAX_VISCOSITY: f64 = 1.0 / 6.0;
/// With fewer cells for a Reynolds number, the method is unstable.
const MAX_REYNOLDS_PER_CELL: f64 = 12.0;
/// From about 8000 on, the real flow never becomes steady.
const REYNOLDS: std::ops::RangeInclusive<f64> = 0.001..=7500.0;
/// The flow is steady once no velocity changes by more than this in a round, over the lid's speed.
const TOLERANCE: f32 = 5e-5;

/// Computes the steady flow in a lid-driven cavity, by the lattice Boltzmann method.
#[derive(Parser)]
#[command(name = "cavity", allow_negative_numbers = true, after_help = OUTPUT)]
pub struct Options {
    /// The lid's speed times the side of the box, over the viscosity; from 0.001 to 7500
    #[arg(long, value_name = "R", default_value_t = 100.0)]
    reynolds: f64,

    /// The number of cells along each side
    #[arg(long, value_name = "N", default_value_t = 96, value_parser = clap::value_parser!(u16).range(4..=4096))]
    size: u16,

    /// The folder to write to, which is made if need be
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

const OUTPUT: &str = "\
It writes two files:
  centre.csv  each cell's position from 0 to 1, u on the vertical centre line, and v on the horizontal one
  flow.png    the speed, with streamlines
Velocities are over the speed of the lid, which lies at y = 1 and moves towards +x.";

struct Simulation {
    queue: Queue,
    size: usize,
    fluid: Fluid,
    now: Buffer<f32>,
    next: Buffer<f32>,
}

impl Simulation {
    fn new(reynolds: f64, size: usize) -> Result<Self> {
        let lid_speed = MAX_LID_SPEED.min(MAX_VISCOSITY * reynolds / size as f64);
        let fluid = Fluid { viscosity: (lid_speed * size as f64 / reynolds) as f32, lid_speed: lid_speed as f32 };
        let queue = Queue::new()?;
        let (now, next) = (queue.zeroed(size * size * DIRECTIONS)?, queue.zeroed(size * size * DIRECTIONS)?);
        Ok(Self { queue, size, fluid, now, next })
    }

    /// The steps in which the lid crosses the box, or in which friction reaches across it if that is sooner.
    fn steps_in_round(&self) -> usize {
        let side = self.size as f32;
        (side / self.fluid.lid_speed).min(side * side / (16.0 * self.fluid.viscosity)).ceil() as usize
    }

    fn run_round(&mut self) -> Result<Flow> {
        let size = self.size;
        let shape = [size, size, DIRECTIONS];
        // The populations flicker a little from one step to the next, so rounds are compared at even steps.
        for _ in 0..self.steps_in_round().next_multiple_of(2) {
            let step = stream_and_collide(self.fluid, self.now.shaped(shape), self.next.shaped_mut(shape));
            self.queue.parallel_for([size, size], step)?;
            std::mem::swap(&mut self.now, &mut self.next);
        }
        let mut velocities = self.queue.zeroed(size * size)?;
        let measuring = measure(self.fluid, self.now.shaped(shape), velocities.shaped_mut([size, size]));
        self.queue.parallel_for([size, size], measuring)?;
        Ok(Flow { size, velocities: velocities.to_vec()? })
    }
}

/// The last flow, and how much it has changed in its round.
fn settle(reynolds: f64, size: usize) -> Result<(Flow, f32)> {
    let mut simulation = Simulation::new(reynolds, size)?;
    let progress = ProgressBar::new(100).with_style(ProgressStyle::with_template("{wide_bar} {percent}% {elapsed}")?);
    let mut flow = simulation.run_round()?;
    let mut change = 1.0;
    // The time to settle grows with the Reynolds number. This allows several times as long.
    for _ in 0..200 + reynolds as usize / 2 {
        let later = simulation.run_round()?;
        change = later.change_from(&flow);
        flow = later;
        ensure!(change.is_finite(), "the simulation is unstable; raise --size or lower --reynolds");
        // The change dies away exponentially.
        progress.set_position((100.0 * change.ln() / TOLERANCE.ln()) as u64);
        if change <= TOLERANCE {
            break;
        }
    }
    progress.finish_and_clear();
    Ok((flow, change))
}

/// Runs the flow until it is steady, and writes the files.
pub fn run(Options { reynolds, size, out }: &Options) -> Result<()> {
    ensure!(REYNOLDS.contains(reynolds), "--reynolds must be from {} to {}", REYNOLDS.start(), REYNOLDS.end());
    let least_size = (reynolds / MAX_REYNOLDS_PER_CELL).ceil();
    ensure!(f64::from(*size) >= least_size, "--reynolds {reynolds} needs a --size of at least {least_size}");
    fs::create_dir_all(out).with_context(|| format!("cannot make the folder {out:?}"))?;

    let (flow, change) = settle(*reynolds, usize::from(*size))?;
    let (table, picture) = (out.join("centre.csv"), out.join("flow.png"));
    fs::write(&table, flow.centre_csv()).with_context(|| format!("cannot write {table:?}"))?;
    flow.picture().save(&picture).with_context(|| format!("cannot write {picture:?}"))?;
    ensure!(change <= TOLERANCE, "the flow in {out:?} is not steady: it still changes by {change:.1e}; raise --size");
    println!("wrote {} and {}", table.display(), picture.display());
    Ok(())
}

fn main() -> Result<()> {
    run(&Options::parse())
}
