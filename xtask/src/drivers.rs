//! Running the suites and the fuzzer on one driver after another.
//!
//! Each test gets a process of its own, so that a driver that crashes takes only that test with it.

use crate::binaries::TestBinaries;
use crate::driver::DEVICE_VARIABLE;
use crate::process::{cargo, is_on_path, output_of, run as run_command};
use crate::{conda, oclgrind};
use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use std::ffi::OsString;

#[derive(clap::Args)]
pub struct Options {
    /// The drivers to try [default: all]
    #[arg(value_enum)]
    drivers: Vec<Driver>,
    /// Run only the tests that have shown a driver's fault before, as CI does
    #[arg(long)]
    quick: bool,
    /// How many generated kernels to check on each driver, unless the run is quick
    #[arg(long, default_value_t = 1000)]
    kernels: usize,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Driver {
    /// The system's PoCL
    Pocl,
    /// PoCL 7.1, from conda-forge
    Pocl7,
    /// Intel's runtime for CPUs, from conda-forge
    Intel,
    /// The same, with the code that it makes for a CPU without AVX-512
    IntelAvx2,
    /// Mesa's Rusticl on the CPU, which must be installed
    Rusticl,
    /// The simulator Oclgrind, which must be installed
    Oclgrind,
}

/// A test binary, and parts of the names of the tests to run. No parts stand for all.
type Selection = (&'static str, &'static [&'static str]);

const EVERYTHING: &[Selection] =
    &[("language", &[]), ("runtime", &[]), ("algorithms", &[]), ("array", &[]), ("apps", &[])];

const QUICK: &[Selection] = &[
    // The second is also a part of `sub_groups::`.
    ("language", &["drivers::", "groups::", "vectors::"]),
    ("runtime", &["a_fault_beside_barriers", "a_process_may_exit"]),
    ("algorithms", &["a_zero_hides_what_it_multiplies"]),
];

/// These take minutes, need no driver, or need PoCL's two devices.
const LEFT_OUT: [&str; 3] = ["scale::", "snapshots::", "heat::it_uses_every_device"];

/// Oclgrind would take too long over these.
const LEFT_OUT_ON_OCLGRIND: &[&str] = &[
    "cavity::the_published",
    "fft::axes_too_long",
    "fft::impulses",
    "fft::long_primes",
    "folds::elements_may_be_wide",
    "matrix::sums_are_chains",
    "sort::structs_sort_stably",
    "gabor::app::a_long_flat",
    "gabor::app::an_image_taller",
    "gabor::app::an_image_wider",
    "gabor::app::small_images",
    "gabor::app::the_contact_sheet",
    "gabor::bank::a_region_sees",
    "gabor::bank::images_smaller",
    "gabor::bank::sizes_at",
    "nas_ep::class_s",
    "nas_ft::classes",
    "nbody::a_cloud",
];

type Environment = Vec<(&'static str, OsString)>;

impl Driver {
    /// Fetches the driver if it can, and gives the variables that make the runtime use it.
    fn prepare(self) -> Result<Environment> {
        match self {
            Self::Pocl => Ok(vec![(DEVICE_VARIABLE, "Portable Computing".into())]),
            Self::Pocl7 => from_conda_forge("pocl7", "pocl=7.1"),
            Self::Intel => from_conda_forge("intel", "intel-opencl-rt"),
            Self::IntelAvx2 => {
                Ok([Self::Intel.prepare()?, vec![("CL_CONFIG_CPU_TARGET_ARCH", "core-avx2".into())]].concat())
            }
            Self::Rusticl => rusticl(),
            Self::Oclgrind => {
                ensure!(is_on_path("oclgrind"), "Oclgrind is not installed; `cargo xtask setup` installs it");
                // The runtime's cache cannot know of the launcher's option.
                Ok(vec![(DEVICE_VARIABLE, "oclgrind".into()), ("CL_RUNTIME_CACHE", "off".into())])
            }
        }
    }

    /// The command that programs must be started through.
    fn launcher(self) -> &'static [&'static str] {
        match self {
            Self::Oclgrind => oclgrind::UNOPTIMISED,
            _ => &[],
        }
    }

    fn leaves_out(self, test: &str) -> bool {
        let mut parts = LEFT_OUT_ON_OCLGRIND.iter().chain(&oclgrind::FAILING_TESTS);
        matches!(self, Self::Oclgrind) && parts.any(|part| test.contains(part))
    }
}

fn from_conda_forge(name: &str, package: &str) -> Result<Environment> {
    let vendors = conda::fetch(name, &[package])?.join("etc/OpenCL/vendors");
    Ok(vec![("OCL_ICD_VENDORS", vendors.into()), (DEVICE_VARIABLE, "cpu".into())])
}

/// It reports a GPU, so it runs the code that AMD's, Intel's and Apple's get.
fn rusticl() -> Result<Environment> {
    ensure!(
        std::path::Path::new("/etc/OpenCL/vendors/rusticl.icd").is_file(),
        "Rusticl is not installed; it is in `mesa-opencl-icd` from Debian 13 and Ubuntu 24.04 on"
    );
    let settings = [
        ("RUSTICL_ENABLE", "llvmpipe"),
        ("RUSTICL_DEVICE_TYPE", "gpu"),
        ("RUSTICL_FEATURES", "fp64"),
        (DEVICE_VARIABLE, "rusticl"),
    ];
    Ok(settings.map(|(variable, value)| (variable, value.into())).into())
}

pub fn run(options: &Options) -> Result<()> {
    let all = <Driver as clap::ValueEnum>::value_variants();
    let drivers = if options.drivers.is_empty() { all } else { &options.drivers };
    let binaries = TestBinaries::find()?;
    let mut problems = Vec::new();
    for &driver in drivers {
        if let Err(error) = try_driver(driver, options, &binaries) {
            problems.push(format!("{driver:?}: {error:#}"));
        }
    }
    ensure!(problems.is_empty(), "{}", problems.join("\n"));
    Ok(())
}

fn try_driver(driver: Driver, options: &Options, binaries: &TestBinaries) -> Result<()> {
    let environment = driver.prepare()?;
    let mut tests = Vec::new();
    for &(binary, parts) in if options.quick { QUICK } else { EVERYTHING } {
        let names = list(binaries, binary, parts)?;
        ensure!(!names.is_empty(), "`{binary}` has no test like {parts:?}");
        tests.extend(names.into_iter().filter(|name| !driver.leaves_out(name)).map(|name| (binary, name)));
    }
    let failed = run_each(driver, binaries, &tests, &environment)?;
    println!("{driver:?} passed {} of {} tests.", tests.len() - failed.len(), tests.len());
    ensure!(failed.is_empty(), "these failed: {failed:#?}");
    if options.quick {
        return Ok(());
    }
    let mut fuzzer = cargo();
    if !driver.launcher().is_empty() {
        fuzzer.arg("--config").arg(format!("target.'cfg(all())'.runner = {:?}", driver.launcher()));
    }
    fuzzer.args(["run", "--release", "--package", "cl-fuzz-trees", "--", "--device"]);
    run_command(fuzzer.arg(format!("--count={}", options.kernels)).envs(environment))
}

fn list(binaries: &TestBinaries, binary: &str, parts: &[&str]) -> Result<Vec<String>> {
    let skips = LEFT_OUT.iter().flat_map(|part| ["--skip", part]);
    let listing = output_of(binaries.command(binary, &[])?.arg("--list").args(parts).args(skips))?;
    Ok(listing.lines().filter_map(|line| line.strip_suffix(": test")).map(String::from).collect())
}

/// Gives the names of the tests that fail.
fn run_each(
    driver: Driver,
    binaries: &TestBinaries,
    tests: &[(&str, String)],
    environment: &Environment,
) -> Result<Vec<String>> {
    let run_one = |(binary, name): &(&str, String)| -> Result<Option<String>> {
        let mut command = binaries.command(binary, driver.launcher())?;
        command.args(["--exact", name]).envs(environment.iter().cloned());
        let output = command.output().context("cannot start a test")?;
        if output.status.success() {
            return Ok(None);
        }
        println!("{name} ({}):{}", output.status, String::from_utf8_lossy(&output.stdout));
        Ok(Some(format!("{binary} {name}")))
    };
    // Tests differ so much in length that each core should take one at a time.
    tests.iter().par_bridge().filter_map(|test| run_one(test).transpose()).collect()
}
