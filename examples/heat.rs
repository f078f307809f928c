//! Heat spreads over a plate whose rows are split over every device and, with the feature `mpi`, over MPI ranks.

use anyhow::{Context, Result};
use cl_runtime::distributed::{self, Partition};
use cl_runtime::prelude::*;
use clap::Parser;
use indicatif::ProgressIterator;
use std::path::{Path, PathBuf};

/// The temperature of the plate at the start, and of its surroundings for good.
const AIR: f32 = 20.0;

/// Simulates two burners under a square plate. The checksum is the same for any number of devices or ranks.
#[derive(Parser)]
#[command(
    name = "heat",
    after_help = "Set CL_RUNTIME_DEVICE to gpu, cpu, host or part of a name to use fewer devices."
)]
pub struct Options {
    /// The number of cells along each side
    #[arg(long, default_value_t = 512, value_parser = clap::value_parser!(u32).range(1..))]
    size: u32,

    /// The number of time steps
    #[arg(long, default_value_t = 5000)]
    steps: usize,

    /// Split this process's rows into so many parts, which its devices take in turn [default: one for each device]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..))]
    parts: Option<u16>,

    /// Draw the final temperatures in this PNG file
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
}

/// What the burners add to a cell in one step. Their centres and radii are in tenths of the plate.
#[device]
fn heating(x: usize, y: usize, size: usize) -> f32 {
    let within = |centre_x: usize, centre_y: usize, radius: usize| {
        let (dx, dy) = ((10 * x).abs_diff(centre_x * size), (10 * y).abs_diff(centre_y * size));
        dx * dx + dy * dy < (radius * size) * (radius * size)
    };
    if within(3, 4, 2) || within(7, 7, 1) { 0.1 } else { 0.0 }
}

/// One step for the rows from `first_row` on. `now` also has the row above them and the row below.
#[kernel]
fn diffuse(it: Item, first_row: usize, now: View<f32, 2>, mut next: ViewMut<f32, 2>) {
    let (x, y, size) = (it.global_id(0), it.global_id(1), now.shape()[0]);
    let (above, here, below) = (now[[x, y]], now[[x, y + 1]], now[[x, y + 2]]);
    let left = if x > 0 { now[[x - 1, y + 1]] } else { AIR };
    let right = if x + 1 < size { now[[x + 1, y + 1]] } else { AIR };
    next[[x, y]] = here + 0.2 * (above + below + left + right - 4.0 * here) + heating(x, first_row + y, size);
}

/// The temperatures after `steps`, row by row. Only the first rank gets them.
pub fn simulate(partition: &Partition, steps: usize) -> Result<Option<Vec<f32>>> {
    let (size, halo) = (partition.rows(), 1);
    let (mut now, mut next) = (partition.filled(size, halo, AIR)?, partition.filled(size, halo, AIR)?);
    for _ in (0..steps).progress() {
        for part in next.edges_first() {
            let (rows, from, mut to) = (part.rows(), now.with_halos(&part)?, next.part_mut(&part)?);
            let (shape, with_halos) = ([size, rows.len()], [size, rows.len() + 2 * halo]);
            part.queue().parallel_for(shape, diffuse(rows.start, from.shaped(with_halos), to.shaped_mut(shape)))?;
        }
        // This waits for the edges alone, so they travel while the devices compute the rest.
        next.exchange()?;
        std::mem::swap(&mut now, &mut next);
    }
    Ok(now.gather()?)
}

/// Colours the plate from black through red and yellow to white.
fn draw(plate: &[f32], size: u32, hottest: f32, path: &Path) -> Result<()> {
    let picture = image::RgbImage::from_fn(size, size, |x, y| {
        let glow = 3.0 * (plate[y as usize * size as usize + x as usize] - AIR) / (hottest - AIR);
        image::Rgb([0.0, 1.0, 2.0].map(|start| (255.0 * (glow - start)) as u8))
    });
    picture.save_with_format(path, image::ImageFormat::Png).with_context(|| format!("cannot write {path:?}"))
}

fn report(options: &Options, partition: &Partition) -> Result<()> {
    for part in partition.parts() {
        eprintln!("rows {:?} on {}", part.rows(), part.queue().device());
    }
    let Some(plate) = simulate(partition, options.steps)? else { return Ok(()) };
    let checksum = plate.iter().fold(0u64, |sum, cell| sum.wrapping_mul(1_000_003).wrapping_add(cell.to_bits().into()));
    let hottest = plate.iter().copied().fold(AIR, f32::max);
    println!("checksum {checksum:016x}\nhottest cell {hottest:.3}");
    options.picture.as_ref().map_or(Ok(()), |path| draw(&plate, options.size, hottest, path))
}

fn repeated(queues: Vec<Queue>, parts: Option<u16>) -> impl Iterator<Item = Queue> {
    let count = parts.map_or(queues.len(), usize::from);
    queues.into_iter().cycle().take(count)
}

/// Runs on the devices of this machine.
#[cfg(not(feature = "mpi"))]
pub fn run(options: &Options) -> Result<()> {
    report(options, &Partition::new(repeated(distributed::queues()?, options.parts), options.size as usize)?)
}

/// Runs as one rank, which has a device to itself unless it is alone. An error on any rank ends them all.
#[cfg(feature = "mpi")]
pub fn run(options: &Options) -> Result<()> {
    Ok(distributed::Job::run(|job| {
        let queues = match job.size() {
            1 => distributed::queues()?,
            _ => vec![Queue::builder().device(&job.device()?).build()?],
        };
        Ok(report(options, &job.partition(repeated(queues, options.parts), options.size as usize)?)?)
    })?)
}

fn main() -> Result<()> {
    run(&Options::parse())
}
