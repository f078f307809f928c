//! The differential fuzzer: generates well-typed device code, builds it, and compares the device with the host.
//!
//! A seed fixes a batch. Even seeds are built with overflow checks and odd ones without, as in a release build.

mod batch;
mod expressions;
mod patterns;
mod random;
mod scalars;
mod scope;
mod slices;
mod smooth;
mod statements;
mod teams;
mod types;

use crate::driver::DEVICE_VARIABLE;
use crate::process::{cargo, output_of};
use anyhow::{Context, Result, ensure};
use batch::Batch;
use cargo_metadata::Message;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

#[derive(clap::Args)]
pub struct Options {
    /// The seed of the first batch; the others count up from it
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many batches to run
    #[arg(long, default_value_t = 4)]
    batches: u64,
    /// How many functions a batch has
    #[arg(long, default_value_t = 250)]
    functions: usize,
    /// How many kernels over slices a batch has
    #[arg(long, default_value_t = 3)]
    slice_kernels: usize,
    /// How many kernels with loops and barriers a batch has
    #[arg(long, default_value_t = 3)]
    team_kernels: usize,
    /// How many functions a batch checks the derivatives of
    #[arg(long, default_value_t = 3)]
    smooth_functions: usize,
    /// Keep only the function or kernel of this name, such as function17, kernel2, team0 or smooth1
    #[arg(long)]
    only: Option<String>,
    /// Do not run the batches, but leave them in this folder as programs that need no cargo
    #[arg(long, value_name = "FOLDER")]
    export: Option<PathBuf>,
}

impl Options {
    /// What `cargo xtask test` runs.
    pub const QUICK: Self = Self {
        seed: 0,
        batches: 2,
        functions: 75,
        slice_kernels: 4,
        team_kernels: 2,
        smooth_functions: 2,
        only: None,
        export: None,
    };
}

pub fn run(options: &Options, device: &str) -> Result<()> {
    let libraries = Libraries::build()?;
    let mut failed = Vec::new();
    for seed in (options.seed..).take(options.batches as usize) {
        let Options { functions, slice_kernels, team_kernels, smooth_functions, .. } = *options;
        let folder = libraries.folder.with_file_name("fuzz").join(seed.to_string());
        let program =
            options.export.as_ref().unwrap_or(&folder).join(format!("batch{seed}{}", env::consts::EXE_SUFFIX));
        let source = folder.join("batch.rs");
        options.export.iter().chain([&folder]).try_for_each(fs::create_dir_all)?;
        fs::write(
            &source,
            Batch { seed, functions, slice_kernels, team_kernels, smooth_functions, only: options.only.clone() }
                .source(),
        )?;

        let built = libraries.rustc(seed % 2 == 0).arg(&source).arg("-o").arg(&program).status();
        let built = built.context("cannot start `rustc`")?.success();
        if built && (options.export.is_some() || agrees(&program, seed, device, &folder)?) {
            fs::remove_dir_all(&folder)?;
        } else {
            eprintln!("Seed {seed} failed; its source is {}", source.display());
            failed.push(seed);
        }
    }
    ensure!(failed.is_empty(), "seeds {failed:?} failed; narrow one down with `--seed N --batches 1 --only NAME`");
    Ok(())
}

/// Runs the kernels in each of the runtime's three modes, and the functions, which cost more, in one.
fn agrees(program: &Path, seed: u64, device: &str, scratch: &Path) -> Result<bool> {
    let mut agreed = true;
    for (number, mode) in (0..).zip(["", "gpu", "0"]) {
        let mut command = Command::new(program);
        command.args((seed / 2 % 2 != number).then_some("--no-functions"));
        command.env("CL_RUNTIME_OPTIMISE", mode).env(DEVICE_VARIABLE, device).env("RUST_BACKTRACE", "0");
        // No later run builds these kernels, so they stay out of the caches.
        command.env("CL_RUNTIME_CACHE", "off").env("POCL_CACHE_DIR", scratch.join("pocl"));
        print!("CL_RUNTIME_OPTIMISE={mode:3} ");
        io::stdout().flush()?;
        agreed &= command.status().context("cannot start the batch")?.success();
    }
    Ok(agreed)
}

/// What a batch links to. Calling rustc directly lets both kinds of batch share one build of them.
struct Libraries {
    folder: PathBuf,
    externs: Vec<String>,
}

impl Libraries {
    fn build() -> Result<Self> {
        let messages =
            output_of(cargo().args(["build", "--package", "cl-fuzz", "--message-format=json-render-diagnostics"]))?;
        let (mut folder, mut externs) = (None, Vec::new());
        for message in Message::parse_stream(messages.as_bytes()) {
            let Message::CompilerArtifact(artifact) = message? else { continue };
            let name = &artifact.target.name;
            if let ("cl_fuzz" | "cl_runtime", Some(library)) = (&name[..], artifact.filenames.first()) {
                externs.push(format!("--extern={name}={library}"));
                // cargo moves only the package that was asked for away from its dependencies.
                folder = folder.or(library.parent().filter(|_| name == "cl_runtime").map(PathBuf::from));
            }
        }
        Ok(Self { folder: folder.context("cargo did not say where cl-runtime is")?, externs })
    }

    fn rustc(&self, overflow_checks: bool) -> Command {
        let mut command = Command::new(env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()));
        command.args([
            "--edition=2024",
            "--cap-lints=allow",
            "-Cstrip=symbols",
            "-Ccodegen-units=1",
            "--error-format=short",
        ]);
        command.arg(format!("-Cdebug-assertions={overflow_checks}")).arg("-L").arg(&self.folder).args(&self.externs);
        command
    }
}
