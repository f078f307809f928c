//! The EP kernel of the NAS Parallel Benchmarks. The kernel is in `src/nas/ep.rs`.

use cl_examples::nas::ep::{Options, sums};
use cl_runtime::Queue;
use clap::Parser;
use std::process::ExitCode;

fn run(Options { class }: Options) -> anyhow::Result<()> {
    let queue = Queue::new()?;
    let sums = sums(&queue, class)?;
    println!("{sums}");
    class.verify(sums)?;
    println!("Class {class:?} verified on {}.", queue.device().name());
    Ok(())
}

fn main() -> ExitCode {
    match run(Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
