//! PyTorch's times, from `pytorch.py`.

use crate::peer_process::Process;
use anyhow::Result;
use std::process::Command;

pub fn start(device_name: &str) -> Result<Process> {
    Process::start(Command::new("python3").args(["-u", "-c", include_str!("pytorch.py"), device_name]))
}
