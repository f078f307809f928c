//! The benchmark program. It needs nothing beside it but an OpenCL driver; `docs/measurements.md` has the method.

mod bench;
mod chart;
mod clblast;
mod cub;
mod data;
mod limits;
mod openblas;
mod opencl;
mod peer_process;
mod pytorch;
mod report;
mod row;
mod rows;
mod timing;

use anyhow::{Context, Result, ensure};
use bench::Bench;
use clap::Parser;
use rows::BENCHMARKS;
use std::path::PathBuf;
use std::process::ExitCode;

/// Checks and times kernels written in safe Rust against hand-written OpenCL C, PyTorch and rayon.
///
/// Set CL_RUNTIME_DEVICE to gpu, cpu or part of a device's name to choose the device.
#[derive(Parser)]
struct Options {
    /// Run only the benchmarks whose names contain one of these words
    words: Vec<String>,

    /// List the benchmarks
    #[arg(long)]
    list: bool,

    /// Also draw the speeds, into this SVG file
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
}

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(Options { words, list, chart }: &Options) -> Result<()> {
    let names: Vec<_> = BENCHMARKS.iter().map(|(name, _)| *name).collect();
    if *list {
        println!("{}", names.join("\n"));
        return Ok(());
    }
    for word in words {
        ensure!(names.iter().any(|name| name.contains(word)), "no benchmark matches {word:?}: {}", names.join(", "));
    }

    let bench = Bench::new()?;
    report::print_heading(&bench);
    let mut failed = Vec::new();
    for (name, benchmark) in BENCHMARKS {
        let wanted = words.is_empty() || words.iter().any(|word| name.contains(word));
        if wanted && let Err(error) = benchmark(&bench) {
            eprintln!("{name}: {error:#}");
            failed.push(*name);
        }
    }
    report::print_footnotes(&bench);
    if let Some(path) = chart {
        let saved = chart::save(path, bench.raw.name, &bench.bars.borrow());
        saved.with_context(|| format!("cannot write {}", path.display()))?;
    }
    ensure!(failed.is_empty(), "these benchmarks failed: {}", failed.join(", "));
    Ok(())
}
