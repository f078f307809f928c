//! Developer commands, run as `cargo xtask <command>`.

mod api;
mod binaries;
mod compile_time;
mod compilers;
mod conda;
mod driver;
mod drivers;
mod fuzz;
mod install;
mod mpi;
mod mutants;
mod oclgrind;
mod package;
mod process;
mod systems;

use anyhow::Result;
use binaries::TestBinaries;
use clap::Parser;
use driver::{DEVICE_VARIABLE, TUNING_VARIABLE};
use process::{cargo, cargo_test, run};
use std::process::ExitCode;

/// Each command first installs the OpenCL driver that it needs, if that is missing.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run the Gabor filter bank on a generated picture; the results go to target/demo
    Demo,
    /// Install what the tests need: an OpenCL driver, Oclgrind and MPICH
    Setup,
    /// Run every test on an OpenCL CPU device (or on CL_RUNTIME_DEVICE), fuzz briefly, then look for data races with Oclgrind
    Test,
    /// Fetch other OpenCL drivers into target/conda, and run the tests and the fuzzer on each
    Drivers(drivers::Options),
    /// Fetch clang and ptxas into target/conda, and compile the tests' kernels for AMD, 32-bit SPIR and an old NVIDIA GPU
    Compilers,
    /// Fetch a compiler into target/conda, and type-check the libraries for Windows and macOS
    Systems,
    /// Check that the public API still has all that each release had
    Api(api::Options),
    /// Package the libraries, and run a kernel from a crate outside the checkout, from the packages and from git
    Package,
    /// Measure how long large kernels take to build, and a small program to rebuild
    CompileTime(compile_time::Options),
    /// Generate random device code, and compare what it does on the device and on the host
    Fuzz(fuzz::Options),
    /// Generate kernels as syntax trees, and check the compiler's passes on them in its interpreter or on the device
    #[command(disable_help_flag = true)]
    FuzzTrees {
        /// Passed on to the fuzzer; try --help
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Put unsound changes into the compiler one at a time, and count those that the quick run of fuzz-trees catches
    Mutants(mutants::Options),
    /// Build the benchmark program and run it
    #[command(disable_help_flag = true)]
    Bench {
        /// Passed on to the benchmark program; try --help
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Demo => demo(),
        Task::Setup => setup().map(drop),
        Task::Test => test(),
        Task::Drivers(options) => setup().and_then(|_| drivers::run(&options)),
        Task::Compilers => setup().and_then(|device| compilers::check(&device)),
        Task::Systems => systems::check(),
        Task::Api(options) => api::run(&options),
        Task::Package => package(),
        Task::CompileTime(options) => installed_device().and_then(|device| compile_time::measure(&options, &device)),
        Task::Fuzz(options) => installed_device().and_then(|device| fuzz::run(&options, &device)),
        Task::FuzzTrees { arguments } => fuzz_trees(&arguments),
        Task::Mutants(options) => installed_device().and_then(|device| mutants::run(&options, &device)),
        Task::Bench { arguments } => bench(&arguments),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn demo() -> Result<()> {
    install::ensure(driver::missing(driver::chosen_device().as_deref()))?;
    run(cargo().args(["run", "--release", "--example", "gabor", "--", "--demo", "--out", "target/demo"]))
}

/// Returns the device to test on.
fn setup() -> Result<String> {
    let device = driver::chosen_device().unwrap_or_else(|| "cpu".to_owned());
    install::ensure(driver::missing(Some(&device)).into_iter().chain(oclgrind::missing()).chain(mpi::missing()))?;
    Ok(device)
}

fn test() -> Result<()> {
    let device = setup()?;
    package::count_crates()?;
    run(cargo_test().env(DEVICE_VARIABLE, &device))?;
    let binaries = TestBinaries::find()?;
    let rerun = |binary: &str, settings: &[(&str, &str)], filter: &[&str]| {
        run(binaries.command(binary, &[])?.args(filter).env(DEVICE_VARIABLE, &device).envs(settings.iter().copied()))
    };
    // Unoptimised, the host takes minutes over 2^32 items.
    rerun("runtime", &[(DEVICE_VARIABLE, "host")], &["--skip", "a_range_may_pass_32_bits"])?;
    // The device runs the code that is tuned for a GPU, and the oracle runs that of every profile, PTX included.
    let as_gpu = [(TUNING_VARIABLE, "nvidia"), ("CL_RUNTIME_ORACLE", "1")];
    rerun(
        "language",
        &as_gpu,
        &["proofs::", "wide::", "groups::", "lanes::", "fragments::", "async_copies::", "termination::a_check"],
    )?;
    rerun(
        "algorithms",
        &[(TUNING_VARIABLE, "nvidia")],
        &["folds::", "selection::", "segments::runs", "segments::a_panic", "--skip", "elements_may_be_wide"],
    )?;
    rerun("array", &[(TUNING_VARIABLE, "nvidia")], &["lines::", "programs::", "reductions::sums_"])?;
    rerun("language", &[(TUNING_VARIABLE, "cpu")], &["proofs::", "lanes::"])?;
    rerun("language", &[(TUNING_VARIABLE, "0"), ("TEST_WITHOUT_REWRITES", "1")], &["groups::"])?;
    let operations = ["floats::", "math::", "integers::", "control::", "layouts::", "faults::"];
    rerun("language", &[("TEST_WITH_VECTORS", "1")], &operations)?;
    let with_helpers = ["references::", "closures::", "options::", "slices::", "layouts::", "faults::", "printing::"];
    rerun("language", &[("CL_RUNTIME_INLINE", "0")], &with_helpers)?;
    // Each of these keeps only one core busy.
    std::thread::scope(|scope| {
        let fuzzing = scope.spawn(|| fuzz::run(&fuzz::Options::QUICK, &device));
        let simulated = oclgrind::run_suites(&binaries);
        process::join(fuzzing).and(simulated)
    })
}

fn package() -> Result<()> {
    install::ensure(driver::missing(driver::chosen_device().as_deref()))?;
    package::check()
}

/// Installs its driver if that is missing.
fn installed_device() -> Result<String> {
    let device = driver::chosen_device().unwrap_or_else(|| "cpu".to_owned());
    install::ensure(driver::missing(Some(&device)))?;
    Ok(device)
}

fn fuzz_trees(arguments: &[String]) -> Result<()> {
    let mut command = cargo();
    command.args(["run", "--release", "--package", "cl-fuzz-trees", "--"]).args(arguments);
    if arguments.iter().any(|argument| argument == "--device") {
        command.env(DEVICE_VARIABLE, installed_device()?);
    }
    run(&mut command)
}

fn bench(arguments: &[String]) -> Result<()> {
    install::ensure(driver::missing(driver::chosen_device().as_deref()))?;
    // The program runs without this peer, and then says so.
    if let Err(error) = install::ensure(driver::missing_clblast()) {
        eprintln!("warning: {error:#}");
    }
    run(cargo().args(["run", "--release", "--package", "cl-benches", "--"]).args(arguments))
}
