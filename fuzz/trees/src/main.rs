//! The fuzzer of the compiler's passes and proofs.
//!
//! It [generates](generate) a kernel as a syntax tree, so it needs no rustc, and finds [launches] for it at the edges
//! of its checks. What the kernel does before any pass, by the compiler's interpreter, is then [compared](check) with
//! what it does after them, or on a device. A seed fixes a kernel and its launches.

mod case;
mod check;
mod child;
mod constant;
mod definition;
mod element;
mod generate;
mod launches;
mod library;
mod number;
mod program;
mod protocol;
mod random;
mod shrink;
mod supervisor;
mod tally;
mod worker;

use anyhow::{Result, ensure};
use clap::Parser;
use protocol::Target;
use std::num::NonZero;
use std::process::ExitCode;
use std::time::Duration;
use supervisor::Campaign;

const QUICK_ON_INTERPRETER: u64 = 3000;
const QUICK_ON_DEVICE: u64 = 64;
/// The exit code if a kernel failed, and not the fuzzer itself.
const FOUND_FAULT: u8 = 3;

/// Generates kernels, and checks that the compiler's passes keep what each one does.
#[derive(Parser)]
struct Options {
    /// Run the kernels on the OpenCL device that CL_RUNTIME_DEVICE names, and not in the interpreter
    #[arg(long)]
    device: bool,
    /// The seed of the first kernel; the others count up from it
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many kernels to check
    #[arg(long, default_value_t = 1000)]
    count: u64,
    /// Check as many as `cargo xtask mutants` does. In the interpreter, it is a failure if some pass never fires
    #[arg(long, conflicts_with = "count")]
    quick: bool,
    /// How many kernels to check at a time [default: the number of cores]
    #[arg(long)]
    jobs: Option<NonZero<usize>>,
    /// Stop after this many failures
    #[arg(long, default_value = "5")]
    max_failures: NonZero<usize>,
    /// How long to spend on making each failing kernel smaller
    #[arg(long, default_value_t = 30, value_name = "SECONDS")]
    shrink: u64,
    /// A kernel that takes longer than this counts as a hang
    #[arg(long, default_value_t = 120, value_name = "SECONDS")]
    timeout: u64,
    /// Print the kernel of this seed and its launches, and check nothing
    #[arg(long, value_name = "SEED")]
    show: Option<u64>,
    /// What this process must do as a worker of another
    #[arg(long, hide = true)]
    order: Option<String>,
}

fn main() -> ExitCode {
    match run(Options::parse()) {
        Ok(code) => code,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: Options) -> Result<ExitCode> {
    if let Some(order) = options.order {
        worker::run(&serde_json::from_str(&order)?)?;
        return Ok(ExitCode::SUCCESS);
    }
    let target = if options.device { Target::Device } else { Target::Interpreter };
    if let Some(seed) = options.show {
        worker::show(seed, target)?;
        return Ok(ExitCode::SUCCESS);
    }
    let count = match (options.quick, target) {
        (true, Target::Interpreter) => QUICK_ON_INTERPRETER,
        (true, Target::Device) => QUICK_ON_DEVICE,
        (false, _) => options.count,
    };
    let campaign = Campaign {
        target,
        seeds: options.seed..options.seed.saturating_add(count),
        jobs: options.jobs.map_or_else(std::thread::available_parallelism, Ok)?.get(),
        max_failures: options.max_failures.get(),
        time_to_shrink: Duration::from_secs(options.shrink),
        timeout: Duration::from_secs(options.timeout),
    };
    let summary = campaign.run()?;
    print!("{summary}");
    if !summary.failed_seeds.is_empty() {
        eprintln!("error: the kernels of these seeds failed: {:?}", summary.failed_seeds);
        return Ok(ExitCode::from(FOUND_FAULT));
    }
    if options.quick && target == Target::Interpreter {
        let idle = summary.tally.idle_passes();
        ensure!(idle.is_empty(), "these passes changed no kernel, so the generator must learn their shapes: {idle:?}");
    }
    Ok(ExitCode::SUCCESS)
}
