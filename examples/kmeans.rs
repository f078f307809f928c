//! Lloyd's algorithm for k-means, written with array expressions alone.

use anyhow::{Result, bail, ensure};
use cl_array::NpyElement;
use cl_array::prelude::*;
use cl_runtime::prelude::*;
use clap::Parser;
use std::path::PathBuf;
use std::process::ExitCode;

/// Rounding can make labels go round in a circle, which exact arithmetic never does.
const MOST_ROUNDS: usize = 10_000;

/// Clusters the rows of a matrix, starting from the first K of them, until no row changes its cluster.
#[derive(Parser)]
#[command(name = "kmeans")]
pub struct Options {
    /// A NumPy file with a row of floats for each point
    #[arg(value_name = "FILE.npy")]
    file: PathBuf,

    /// The number of clusters
    #[arg(long, value_name = "K")]
    clusters: usize,
}

/// What the algorithm ends with.
pub struct Clusters {
    /// The sum of the squared distances of the points from their centres.
    pub inertia: f64,
    /// The number of points in each cluster.
    pub sizes: Vec<usize>,
}

/// It computes in `f64` where the device can.
pub fn run(options: &Options) -> Result<Clusters> {
    let queue = Queue::new()?;
    if queue.device().has(Aspect::Fp64) { cluster::<f64>(&queue, options) } else { cluster::<f32>(&queue, options) }
}

fn read_points<T: DeviceFloat + NpyElement>(queue: &Queue, Options { file, clusters }: &Options) -> Result<Array<T>> {
    let (points, name) = (Array::<T>::read_npy(queue, file)?, file.display());
    let &[count, _] = points.shape() else { bail!("{name} needs two axes, but has the shape {:?}", points.shape()) };
    ensure!(*clusters > 0, "there must be at least one cluster");
    ensure!(*clusters <= count, "{name} has only {count} points, which is too few for {clusters} clusters");
    let is_bad = !points.is_finite();
    if is_bad.any()? {
        let index = is_bad.argmax()?;
        bail!("{name} has {} at {index:?}, where a finite number is needed", points.get(&index[..])?);
    }
    Ok(points)
}

fn cluster<T: DeviceFloat + NpyElement>(queue: &Queue, options: &Options) -> Result<Clusters> {
    let points = read_points::<T>(queue, options)?;
    let mut centres = points.slice(s![..options.clusters, ..])?.to_owned()?;
    let numbers = Array::from_shape_fn(queue, [options.clusters, 1], closure!(|[cluster, _]: [usize; 2]| cluster))?;
    // The axes of these expressions are the point, the cluster and the coordinate.
    let (count, points) = (points.shape()[0], points.slice(s![.., NewAxis, ..])?);
    let mut labels = Array::from_elem(queue, [count, 1, 1], usize::MAX)?;

    for _ in 0..MOST_ROUNDS {
        let distances =
            (points - &centres).pow2().fold_axis(Axis(2), T::zero(), closure!(|sum: T, term: T| sum + term));
        let nearest = distances.argmin_axis(Axis(1))?.into_shape([count, 1, 1])?;
        let is_member = nearest.eq(&numbers);
        let sizes = is_member.cast::<usize>().sum_axis(Axis(0))?;
        if nearest.eq(&labels).all()? {
            let inertia = distances.min_axis(Axis(1))?.sum()?.to_f64().unwrap_or(f64::NAN);
            ensure!(inertia.is_finite(), "{} has numbers too large to square", options.file.display());
            return Ok(Clusters { inertia, sizes: sizes.to_vec()? });
        }
        let sums = is_member.if_else(points, T::zero()).sum_axis(Axis(0))?;
        let means = sums.zip(&sizes, closure!(|sum: T, size: usize| sum / T::from(size).unwrap()));
        // A cluster without points keeps its centre.
        centres = sizes.gt(0).if_else(means, &centres).eval()?;
        labels = nearest;
    }
    bail!("the labels still change after {MOST_ROUNDS} rounds")
}

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(Clusters { inertia, sizes }) => {
            println!("inertia {inertia}");
            println!("sizes {sizes:?}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
