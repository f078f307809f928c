//! CUB's times, from `cub.cu`, which `nvcc` compiles for the machine's GPUs.

use crate::peer_process::Process;
use anyhow::{Context, Result, ensure};
use std::process::Command;

pub fn start(device_name: &str) -> Result<Process> {
    let folder = tempfile::tempdir()?;
    let (source, program) = (folder.path().join("cub.cu"), folder.path().join("cub"));
    std::fs::write(&source, include_str!("cub.cu"))?;
    let built = Command::new("nvcc")
        .args(["-O3", "-std=c++17", "-arch=native", "-o"])
        .args([&program, &source])
        .output()
        .context("cannot start nvcc")?;
    ensure!(built.status.success(), "nvcc failed: {}", String::from_utf8_lossy(&built.stderr).trim());
    Process::start(Command::new(program).arg(device_name))
}
