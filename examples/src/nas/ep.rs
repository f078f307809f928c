//! EP, the "embarrassingly parallel" benchmark: the sums of many Gaussian pairs, made by the polar method.

use super::generator::Generator;
use anyhow::{Result, ensure};
use cl_runtime::prelude::*;
use clap::{Parser, ValueEnum};
use std::fmt;

const SEED: u64 = 271_828_183;
const TOLERANCE: f64 = 1e-8;

/// Enough that the jump to an item's share costs little beside it.
const PAIRS_PER_ITEM: usize = 256;
const GROUP_SIZE: usize = 64;

/// Runs the EP kernel of the NAS Parallel Benchmarks, and checks its sums against the published ones.
#[derive(Parser)]
#[command(
    name = "nas_ep",
    after_help = "\
The exit status is 0 only if both sums verify, to 1e-8 relative.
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
    /// 2^24 pairs
    S,
    /// 2^25 pairs
    W,
    /// 2^28 pairs
    A,
}

impl Class {
    /// How many pairs are drawn.
    pub fn pairs(self) -> usize {
        match self {
            Self::S => 1 << 24,
            Self::W => 1 << 25,
            Self::A => 1 << 28,
        }
    }

    /// Refuses sums that are not the benchmark's.
    pub fn verify(self, found: Sums) -> Result<()> {
        let published = match self {
            Self::S => Sums { sx: -3.247_834_652_034_74e3, sy: -6.958_407_078_382_297e3 },
            Self::W => Sums { sx: -2.863_319_731_645_753e3, sy: -6.320_053_679_109_499e3 },
            Self::A => Sums { sx: -4.295_875_165_629_892e3, sy: -1.580_732_573_678_431e4 },
        };
        let close = |found: f64, published: f64| ((found - published) / published).abs() <= TOLERANCE;
        ensure!(
            close(found.sx, published.sx) && close(found.sy, published.sy),
            "class {self:?} does not verify: the published sums are {published}"
        );
        Ok(())
    }
}

/// The sums of the pairs' two members. They display on one line, to ten places.
#[derive(Clone, Copy, Debug, Default, DeviceType)]
pub struct Sums {
    /// Of the first members.
    pub sx: f64,
    /// Of the second members.
    pub sy: f64,
}

#[device]
impl Sums {
    fn plus(self, other: Self) -> Self {
        Self { sx: self.sx + other.sx, sy: self.sy + other.sy }
    }
}

impl fmt::Display for Sums {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "sx = {:.10}  sy = {:.10}", self.sx, self.sy)
    }
}

#[kernel]
fn sum_pairs(it: NdItem, mut generator: Generator, group_sums: &mut [Sums]) {
    generator.skip((2 * PAIRS_PER_ITEM * it.global_id(0)) as u64);
    let mut sums = Sums::default();
    for _ in 0..PAIRS_PER_ITEM {
        let (u, v) = (2.0 * generator.next_f64() - 1.0, 2.0 * generator.next_f64() - 1.0);
        let t = u * u + v * v;
        if t <= 1.0 {
            let scale = (-2.0 * t.ln() / t).sqrt();
            sums = sums.plus(Sums { sx: u * scale, sy: v * scale });
        }
    }
    let total = it.group_reduce(sums, Sums::plus);
    if it.local_id(0) == 0 {
        group_sums[it.group_id(0)] = total;
    }
}

/// Computes a class's sums on the queue's device. They are the same on every run.
pub fn sums(queue: &Queue, class: Class) -> Result<Sums> {
    let items = class.pairs() / PAIRS_PER_ITEM;
    let mut group_sums = queue.scratch(items / GROUP_SIZE)?;
    queue.parallel_for(NdRange::new(items, GROUP_SIZE), sum_pairs(Generator::new(SEED), &mut group_sums))?;
    Ok(group_sums.to_vec()?.into_iter().fold(Sums::default(), Sums::plus))
}
