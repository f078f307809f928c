//! A crate of its own that depends on the libraries, as a user's would, and the CPU time of commands in it.

use crate::process::{cargo, workspace};
use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

const MANIFEST: &str = r#"[package]
name = "compile-time"
edition = "2024"

[dependencies]
cl-algorithms.path = "../../cl-algorithms"
cl-runtime.path = "../../cl-runtime"

[workspace]
"#;

pub struct Project {
    folder: PathBuf,
    device: String,
}

impl Project {
    pub fn create(device: &str) -> Result<Self> {
        let folder = workspace().join("target/compile-time");
        fs::create_dir_all(folder.join("src/bin"))?;
        fs::write(folder.join("Cargo.toml"), MANIFEST)?;
        fs::copy(workspace().join("Cargo.lock"), folder.join("Cargo.lock"))?;
        Ok(Self { folder, device: device.into() })
    }

    pub fn clean(&self) -> Result<()> {
        let built = self.folder.join("target");
        if built.exists() {
            fs::remove_dir_all(built)?;
        }
        Ok(())
    }

    /// Writes a program anew, so that cargo has to look at it again, and runs a command such as `check` on it.
    pub fn build(&self, name: &str, source: &str, command: &[&str]) -> Result<Duration> {
        fs::write(self.folder.join(format!("src/bin/{name}.rs")), source)?;
        cpu_time(self.cargo().args(command).args(["--quiet", "--bin", name]))
    }

    /// Runs the release build of a program, with empty caches of built kernels.
    pub fn run(&self, name: &str, argument: &str) -> Result<Duration> {
        let caches = self.folder.join("caches");
        if caches.exists() {
            fs::remove_dir_all(&caches)?;
        }
        let mut command = Command::new(self.folder.join("target/release").join(name));
        command.arg(argument).stdout(Stdio::null()).env(crate::driver::DEVICE_VARIABLE, &self.device);
        cpu_time(command.env("XDG_CACHE_HOME", &caches).env("CUDA_CACHE_PATH", &caches))
    }

    fn cargo(&self) -> Command {
        let mut command = cargo();
        command.current_dir(&self.folder).env_remove("CARGO_TARGET_DIR").env("CARGO_INCREMENTAL", "0");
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
