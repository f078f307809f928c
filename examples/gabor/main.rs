//! Filters an image with a bank of 40 Gabor filters. The kernels are in `src/gabor/kernels.rs`.

use cl_examples::gabor::app::{Options, run};
use clap::Parser;
use std::process::ExitCode;

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(outcome) => {
            println!("{outcome}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
