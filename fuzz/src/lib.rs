//! The fixed half of a fuzzing batch. `cargo xtask fuzz` generates the other half and links the two into a program
//! that needs only an OpenCL driver.

mod derivatives;
mod functions;
mod panics;
mod slices;
mod teams;

pub use derivatives::{Derivatives, Point, SmoothFunction, VARIABLES};
pub use functions::{Function, Program};
pub use half::{bf16, f16};
pub use num_traits;
pub use slices::{Numbers, SliceKernel};
pub use teams::{Checksum, TeamKernel};

use cl_runtime::prelude::*;
use std::fmt::{Debug, Display};
use std::process::ExitCode;

/// Everything that one seed generated.
pub struct Batch<'a, S> {
    /// The seed.
    pub seed: u64,
    /// The values that every function is run on.
    pub inputs: &'a [S],
    /// The functions, in groups that share a kernel.
    pub programs: &'a [Program<'a, S>],
    /// The kernels that index slices.
    pub slice_kernels: &'a [SliceKernel],
    /// The kernels whose items work together.
    pub team_kernels: &'a [TeamKernel],
    /// The functions whose derivatives are checked.
    pub smooth_functions: &'a [SmoothFunction],
}

/// How many runs agreed with the host, by how they ended.
#[derive(Default)]
struct Tally {
    finished: usize,
    faulted: usize,
}

impl<S: DeviceType + Debug> Batch<'_, S> {
    /// Compares device and host, prints each mismatch with its source, and fails if there was one.
    ///
    /// The argument `--no-functions` leaves those out.
    pub fn run(&self) -> ExitCode {
        let queue = Queue::new().unwrap();
        assert_ne!(queue.device().kind(), DeviceKind::Host, "the fuzzer needs an OpenCL device");
        panics::install_hook();
        let (mut tally, mut mismatches) = (Tally::default(), 0);
        let mut report = |source: &str, mismatch: &dyn Display| {
            println!("MISMATCH with seed {}: {mismatch}\n{source}\n", self.seed);
            mismatches += 1;
        };
        let has_functions = std::env::args().all(|argument| argument != "--no-functions");
        let (programs, smooth_functions) =
            if has_functions { (self.programs, self.smooth_functions) } else { Default::default() };
        for program in programs {
            for (index, function) in program.functions.iter().enumerate() {
                match program.compare(index, self.inputs, &queue, &mut tally) {
                    Ok(()) => {}
                    Err(Failure::Mismatch(mismatch)) => report(function.source, &mismatch),
                    Err(Failure::Runtime(error)) => {
                        report("(no function of this kernel could run)", &error);
                        break;
                    }
                }
            }
        }
        let mut judge = |source, outcome| match outcome {
            Ok(()) => {}
            Err(Failure::Mismatch(mismatch)) => report(source, &mismatch),
            Err(Failure::Runtime(error)) => report(source, &error),
        };
        self.slice_kernels.iter().for_each(|kernel| judge(kernel.source, kernel.compare(&queue, &mut tally)));
        self.team_kernels.iter().for_each(|kernel| judge(kernel.source, kernel.compare(&queue, &mut tally)));
        smooth_functions.iter().for_each(|function| judge(function.source, function.compare(&queue, &mut tally)));
        println!(
            "seed {} on {}: {} functions, {} kernels, {} equal results, {} equal panics, {mismatches} mismatches",
            self.seed,
            queue.device().name(),
            programs.iter().map(|program| program.functions.len()).sum::<usize>() + smooth_functions.len(),
            self.slice_kernels.len() + self.team_kernels.len(),
            tally.finished,
            tally.faulted,
        );
        if mismatches == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }
}

enum Failure {
    Mismatch(String),
    Runtime(cl_runtime::Error),
}

impl From<cl_runtime::Error> for Failure {
    fn from(error: cl_runtime::Error) -> Self {
        Self::Runtime(error)
    }
}

/// Separates a launch's fault from its other errors.
fn fault_of(event: &Event) -> cl_runtime::Result<Option<cl_runtime::Fault>> {
    match event.wait() {
        Ok(()) => Ok(None),
        Err(cl_runtime::Error::Fault(fault)) => Ok(Some(fault)),
        Err(error) => Err(error),
    }
}
