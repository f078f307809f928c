//! PyTorch's times, from one `python3` process that runs `pytorch.py` and answers a line for each request.

use crate::opencl::RawDevice;
use anyhow::{Context, Result, bail};
use std::cell::{OnceCell, RefCell};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

/// Started on first use, since importing PyTorch takes seconds.
pub struct PyTorch {
    device_name: &'static str,
    /// The script, or why there is none.
    script: OnceCell<Result<RefCell<Script>, String>>,
}

impl PyTorch {
    pub fn for_device(device: &RawDevice) -> Self {
        let script = if device.is_gpu { OnceCell::new() } else { Err("the device is not a GPU".to_owned()).into() };
        Self { device_name: device.name, script }
    }

    /// The median seconds of the script's `function` at `size`, or `None` where PyTorch cannot use the device.
    pub fn seconds(&self, function: &str, size: usize) -> Result<Option<f64>> {
        let start = || Script::start(self.device_name).map(RefCell::new).map_err(|error| format!("{error:#}"));
        let Ok(script) = self.script.get_or_init(start) else { return Ok(None) };
        let answer = script.borrow_mut().ask(&format!("{function} {size}")).context("PyTorch failed")?;
        Ok(Some(answer.parse()?))
    }

    /// Which PyTorch ran or why none did, if any benchmark asked for it.
    pub fn footnote(&self) -> Option<String> {
        Some(match self.script.get()? {
            Ok(script) => format!("PyTorch is version {}.", script.borrow().version),
            Err(reason) => format!("PyTorch was not timed: {reason}."),
        })
    }
}

struct Script {
    process: Child,
    answers: BufReader<ChildStdout>,
    version: String,
}

impl Script {
    fn start(device_name: &str) -> Result<Self> {
        let mut process = Command::new("python3")
            .args(["-u", "-c", include_str!("pytorch.py"), device_name])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .context("cannot start python3")?;
        let answers = BufReader::new(process.stdout.take().expect("the output is piped"));
        let mut script = Self { process, answers, version: String::new() };
        script.version = script.answer()?;
        Ok(script)
    }

    fn ask(&mut self, request: &str) -> Result<String> {
        writeln!(self.process.stdin.as_ref().expect("the input is piped"), "{request}")?;
        self.answer()
    }

    fn answer(&mut self) -> Result<String> {
        let mut line = String::new();
        self.answers.read_line(&mut line)?;
        match line.trim().split_once(' ') {
            Some(("ok", answer)) => Ok(answer.to_owned()),
            Some(("error", reason)) => bail!("{reason}"),
            _ => bail!("python3 gave no answer"),
        }
    }
}

impl Drop for Script {
    fn drop(&mut self) {
        // Waiting closes the script's input, which ends it. All its answers are in by now.
        let _ = self.process.wait();
    }
}
