//! Compiling the tests' kernels for GPUs that are not at hand. Nothing is run on them.

use crate::binaries::TestBinaries;
use crate::conda;
use crate::driver::DEVICE_VARIABLE;
use crate::process::{run, workspace};
use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The `ptxas` of CUDA 13 no longer knows Maxwell.
const PACKAGES: [&str; 2] = ["clang=19", "cuda-nvcc-tools=12"];

/// Each test binary, with parts of the names of the tests to run. On a simulated GPU the algorithms choose their kernels
/// for GPUs.
const SUITES: [(&str, &[&str]); 3] = [("language", &[]), ("runtime", &["cooperation::"]), ("simulated", &["amd"])];

#[derive(Clone, Copy, Debug)]
enum Target {
    /// Machine code for the AMD GPU of this name.
    Amd(&'static str),
    /// Standard OpenCL C, with pointers of 32 bits.
    Spir32,
    /// Machine code for one of NVIDIA's generations, through PTX of some version.
    Nvidia { generation: &'static str, architecture: &'static str, ptx: &'static str },
}

const TARGETS: [Target; 5] = [
    // These two differ in the width of their waves: 64 and 32.
    Target::Amd("gfx906"),
    Target::Amd("gfx1030"),
    Target::Spir32,
    // Shuffles that name their lanes came with PTX 6.0.
    Target::Nvidia { generation: "maxwell", architecture: "sm_50", ptx: "+ptx60" },
    Target::Nvidia { generation: "hopper", architecture: "sm_90", ptx: "+ptx78" },
];

impl Target {
    /// Where the runtime exports its programs to.
    fn subfolder(self) -> &'static str {
        match self {
            Self::Amd(_) => "amd",
            Self::Spir32 => "gpu",
            Self::Nvidia { generation, .. } => generation,
        }
    }

    /// The built-in functions stay undefined, since they are in each driver's own library.
    fn compile(self, tools: &Path, program: &Path) -> Result<()> {
        let scratch = tempfile::tempdir()?;
        let output = scratch.path().join("output");
        let mut clang = Command::new(tools.join("clang"));
        clang.args(["--no-default-config", "-cl-std=CL1.2"]).arg(program).arg("-o").arg(&output);
        match self {
            Self::Amd(gpu) => {
                quietly(clang.args(["--target=amdgcn-amd-amdhsa", "-nogpulib", "-w", "-c"]).arg(format!("-mcpu={gpu}")))
            }
            Self::Spir32 => quietly(clang.args(["--target=spir", "-pedantic-errors", "-O0", "-emit-llvm", "-c"])),
            Self::Nvidia { architecture, ptx, .. } => {
                // For OpenCL's own target, the PTX would not mark the built-in functions as external.
                clang.args(["--target=nvptx64-nvidia-cuda", "-nogpulib"]);
                clang.args(["-Xclang", "-target-feature", "-Xclang", ptx]);
                // NVIDIA's driver has these, though clang does not know it.
                clang.args(["-Xclang", "-cl-ext=+cl_khr_int64_base_atomics,+cl_khr_int64_extended_atomics"]);
                quietly(clang.args(["-w", "-S"]).arg(format!("-march={architecture}")))?;
                let mut ptxas = Command::new(tools.join("ptxas"));
                ptxas.args(["--compile-only", "--gpu-name", architecture]).arg(&output);
                quietly(ptxas.arg("--output-file").arg(scratch.path().join("cubin")))
            }
        }
    }
}

/// Shows what a compiler prints only if it fails.
fn quietly(command: &mut Command) -> Result<()> {
    let output = command.output().with_context(|| format!("cannot start {:?}", command.get_program()))?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}

pub fn check(device: &str) -> Result<()> {
    let tools = conda::fetch("compilers", &PACKAGES)?.join("bin");
    let folder = export_programs(device)?;
    let mut failures = 0;
    for target in TARGETS {
        let programs = files_in(&folder.join(target.subfolder()))?;
        let compile = |program: &PathBuf| target.compile(&tools, program).with_context(|| format!("{program:?}"));
        let errors: Vec<_> = programs.par_iter().filter_map(|program| compile(program).err()).collect();
        let compiled = programs.len() - errors.len();
        let (too_large, failed): (Vec<_>, Vec<_>) = errors.into_iter().partition(lacks_private_memory);
        for error in &failed {
            println!("{error:#}");
        }
        let total = programs.len();
        println!(
            "{target:?}: {compiled} of {total} programs compile, and {} need more private memory.",
            too_large.len()
        );
        failures += failed.len();
    }
    ensure!(failures == 0, "{failures} compilations failed");
    Ok(())
}

/// The runtime turns this refusal into an `Error::TooLarge`.
fn lacks_private_memory(error: &anyhow::Error) -> bool {
    error.root_cause().to_string().contains("stack frame size (")
}

/// Runs the tests, and gives the folder with their programs.
fn export_programs(device: &str) -> Result<PathBuf> {
    let folder = workspace().canonicalize()?.join("target/exported");
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    let binaries = TestBinaries::find()?;
    for (binary, parts) in SUITES {
        let mut tests = binaries.command(binary, &[])?;
        run(tests.arg("--quiet").args(parts).env(DEVICE_VARIABLE, device).env("CL_RUNTIME_EXPORT", &folder))?;
    }
    Ok(folder)
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries =
        fs::read_dir(folder).with_context(|| format!("the tests left no programs in {}", folder.display()))?;
    entries.map(|entry| Ok(entry?.path())).collect()
}
