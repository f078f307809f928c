//! Measures what a kernel adds to `cargo check`, and how long it takes to become OpenCL C.

mod kernel;

use crate::process::cargo;
use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

/// The first is the baseline, which the others are measured against.
const LINES: [usize; 3] = [0, 200, 2000];
/// A run of the built program is short, and so noisier than a check.
const RUNS_PER_CHECK: usize = 5;

pub fn measure(checks: usize) -> Result<()> {
    ensure!(checks > 0, "there must be at least one run");
    let project = Project::create()?;
    eprintln!("building in {}", project.folder.display());
    cpu_time(project.cargo("check").args(["--bin", &name(LINES[0])]))?;
    let check = added_times(checks, |lines| {
        // Written anew, so that cargo checks it again.
        project.write_program(lines)?;
        cpu_time(project.cargo("check").args(["--bin", &name(lines)]))
    })?;
    report("cargo check", check);

    cpu_time(project.cargo("build").arg("--release"))?;
    let source = added_times(checks * RUNS_PER_CHECK, |lines| {
        cpu_time(&mut Command::new(project.target.join("release").join(name(lines))))
    })?;
    report("to OpenCL C", source);
    Ok(())
}

fn report(what: &str, [short, long]: [Duration; 2]) {
    let ([_, few, many], ratio) = (LINES, long.div_duration_f64(short));
    println!("{what}: {few} lines add {short:.2?}, {many} lines add {long:.2?} ({ratio:.1} times as much)");
}

/// The median time of each size, less the baseline's. The sizes take turns, so that a change in load affects them all.
fn added_times(runs: usize, time: impl Fn(usize) -> Result<Duration>) -> Result<[Duration; 2]> {
    let mut samples = LINES.map(|_| Vec::new());
    for _ in 0..runs {
        for (samples, lines) in samples.iter_mut().zip(LINES) {
            samples.push(time(lines)?);
        }
    }
    let [baseline, short, long] = samples.map(|mut samples| {
        samples.sort();
        samples[runs / 2]
    });
    Ok([short, long].map(|time| time.saturating_sub(baseline)))
}

fn name(lines: usize) -> String {
    format!("lines_{lines}")
}

/// A crate of its own that depends on `cl-runtime`, as a user's would.
struct Project {
    folder: PathBuf,
    target: PathBuf,
}

impl Project {
    fn create() -> Result<Self> {
        let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).parent().context("xtask is not in a workspace")?;
        let project = Self { folder: workspace.join("target/compile-time"), target: workspace.join("target") };
        fs::create_dir_all(project.folder.join("src/bin"))?;
        let manifest = "[package]\nname = \"compile-time\"\nedition = \"2024\"\n\n\
                        [dependencies]\ncl-runtime.path = \"../../cl-runtime\"\n\n\
                        [profile.dev]\ndebug = \"line-tables-only\"\n\n[workspace]\n";
        fs::write(project.folder.join("Cargo.toml"), manifest)?;
        fs::copy(workspace.join("Cargo.lock"), project.folder.join("Cargo.lock"))?;
        LINES.into_iter().try_for_each(|lines| project.write_program(lines))?;
        Ok(project)
    }

    fn write_program(&self, lines: usize) -> Result<()> {
        Ok(fs::write(self.folder.join(format!("src/bin/{}.rs", name(lines))), kernel::program(lines))?)
    }

    fn cargo(&self, subcommand: &str) -> Command {
        let mut command = cargo();
        command.current_dir(&self.folder).env("CARGO_TARGET_DIR", &self.target).env("CARGO_INCREMENTAL", "0");
        command.args([subcommand, "--quiet"]);
        command
    }
}

/// Runs a command. CPU time depends less than wall time on what else the machine is doing.
fn cpu_time(command: &mut Command) -> Result<Duration> {
    let before = cpu_time_of_children()?;
    let status = command.status().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(status.success(), "{command:?} failed ({status})");
    Ok(cpu_time_of_children()? - before)
}

#[cfg(unix)]
fn cpu_time_of_children() -> Result<Duration> {
    // SAFETY: `rusage` holds only integers.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: the pointer is to a whole `rusage`.
    let status = unsafe { libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage) };
    ensure!(status == 0, std::io::Error::last_os_error());
    let duration = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    Ok(duration(usage.ru_utime) + duration(usage.ru_stime))
}

#[cfg(not(unix))]
fn cpu_time_of_children() -> Result<Duration> {
    anyhow::bail!("measuring CPU time needs a Unix")
}
