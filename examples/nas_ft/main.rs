//! The FT kernel of the NAS Parallel Benchmarks. The kernel is in `src/nas/ft.rs`.

use cl_examples::nas::ft::{Options, checksums};
use cl_runtime::Queue;
use clap::Parser;
use std::process::ExitCode;

fn run(Options { class }: Options) -> anyhow::Result<()> {
    let queue = Queue::new()?;
    let sums = checksums(&queue, class)?;
    print!("{sums}");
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
