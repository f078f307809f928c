//! Running tests on Oclgrind, a simulated device that reports data races and invalid accesses.

use crate::binaries::TestBinaries;
use crate::driver::{DEVICE_VARIABLE, TUNING_VARIABLE};
use crate::install::Software;
use crate::process::{self, is_on_path};
use anyhow::{Context, Result, ensure};
use std::thread;

/// Tests that run on Oclgrind as well as on the real device.
struct Suite {
    /// The name of an integration test binary of the workspace.
    binary: &'static str,
    /// Arguments for its test harness, such as a name filter or `--skip`.
    filter: &'static [&'static str],
    /// The profile whose tuning it gets. Oclgrind needs no workarounds in the C, so it runs what that profile really does.
    tuning: &'static str,
}

/// Optimisation can yield LLVM intrinsics that Oclgrind does not have.
pub const UNOPTIMISED: &[&str] = &["oclgrind", "--build-options", "-cl-opt-disable"];
/// The tests that fail because Oclgrind rounds a 64-bit integer twice on its way to `float`, or multiplies by π before it
/// reduces the angle of `sinpi` and `cospi`.
pub const FAILING_TESTS: [&str; 3] =
    ["wide_integers_round_once", "functions_agree_at_the_edges", "math::double::functions_are_within_their_bounds"];
const WITHOUT_FAILING_TESTS: &[&str] =
    &["--skip", FAILING_TESTS[0], "--skip", FAILING_TESTS[1], "--skip", FAILING_TESTS[2]];

const SUITES: &[Suite] = &[
    Suite { binary: "language", filter: WITHOUT_FAILING_TESTS, tuning: "cpu" },
    Suite { binary: "language", filter: &["proofs::", "wide::", "groups::"], tuning: "gpu" },
    // The tests of scale would only run on the real driver again.
    Suite { binary: "runtime", filter: &["--skip", "scale::"], tuning: "cpu" },
    Suite { binary: "apps", filter: &["gabor::bank::a_single_pixel"], tuning: "cpu" },
];

/// One racy kernel yields a report for each pair of work-items.
const MAX_LINES_SHOWN: usize = 100;

pub fn missing() -> Option<Software> {
    (!is_on_path("oclgrind")).then_some(Software::Oclgrind)
}

pub fn run_suites(binaries: &TestBinaries) -> Result<()> {
    // Each suite can use only one core.
    thread::scope(|scope| {
        let running: Vec<_> = SUITES.iter().map(|suite| scope.spawn(|| run_suite(suite, binaries))).collect();
        running.into_iter().try_for_each(process::join)
    })
}

fn run_suite(suite: &Suite, binaries: &TestBinaries) -> Result<()> {
    // Oclgrind is not thread-safe. Its `--log` is no use here: each new context empties the file.
    let output = binaries
        .command(suite.binary, &[UNOPTIMISED, &["--data-races"]].concat())?
        // The runtime's cache cannot know of the launcher's option.
        .env("CL_RUNTIME_CACHE", "off")
        .arg("--test-threads=1")
        .args(suite.filter)
        .env(DEVICE_VARIABLE, "oclgrind")
        .env(TUNING_VARIABLE, suite.tuning)
        .output()
        .context("cannot start `oclgrind`")?;
    println!("`{}` on Oclgrind:{}", suite.binary, String::from_utf8_lossy(&output.stdout));
    let diagnostics = String::from_utf8_lossy(&output.stderr);
    diagnostics.lines().take(MAX_LINES_SHOWN).for_each(|line| eprintln!("{line}"));
    ensure!(!has_findings(&diagnostics), "Oclgrind found errors in the kernels of `{}`", suite.binary);
    ensure!(output.status.success(), "`{}` failed on Oclgrind ({})", suite.binary, output.status);
    Ok(())
}

/// Oclgrind exits with 0 whatever it finds, but every report about a kernel names it on an indented line.
fn has_findings(diagnostics: &str) -> bool {
    diagnostics.lines().any(|line| line.starts_with("\tKernel:") || line.contains("OCLGRIND FATAL ERROR"))
}

#[cfg(test)]
mod tests {
    use super::has_findings;

    #[test]
    fn reports_are_told_from_other_output() {
        assert!(has_findings("\nWrite-write data race at global memory address 0x1000000000000\n\tKernel: k\n\t\n"));
        assert!(has_findings("\nOCLGRIND FATAL ERROR (WorkItem.cpp:1)\nUnsupported instruction\n"));
        assert!(!has_findings("thread 'faults' panicked at src/lib.rs:1:1:\nKernel: as expected\n"));
    }
}
