//! A peer that runs as a program of its own, and answers each line of its input with `ok ANSWER` or `error REASON`.

use crate::opencl::RawDevice;
use anyhow::{Context, Result, bail};
use std::cell::{OnceCell, RefCell};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

/// A library for NVIDIA's GPUs. It is started on first use, since that takes seconds.
pub struct Library {
    name: &'static str,
    device_name: &'static str,
    start: fn(&str) -> Result<Process>,
    /// The process, or why there is none.
    process: OnceCell<Result<RefCell<Process>, String>>,
}

impl Library {
    /// `start` gets the name of the GPU.
    pub fn new(name: &'static str, device: &RawDevice, start: fn(&str) -> Result<Process>) -> Self {
        let process = if device.is_gpu { OnceCell::new() } else { Err("the device is not a GPU".to_owned()).into() };
        Self { name, device_name: device.name, start, process }
    }

    /// The median seconds of `function` at `size`, or `None` where the library cannot use the device.
    pub fn seconds(&self, function: &str, size: usize) -> Result<Option<f64>> {
        let start = || (self.start)(self.device_name).map(RefCell::new).map_err(|error| format!("{error:#}"));
        let Ok(process) = self.process.get_or_init(start) else { return Ok(None) };
        let answer = process.borrow_mut().ask(&format!("{function} {size}"));
        Ok(Some(answer.with_context(|| format!("{} failed", self.name))?.parse()?))
    }

    /// Which version ran or why none did, if any benchmark asked for it.
    pub fn footnote(&self) -> Option<String> {
        Some(match self.process.get()? {
            Ok(process) => format!("{} is version {}.", self.name, process.borrow().version),
            Err(reason) => format!("{} was not timed: {reason}.", self.name),
        })
    }
}

pub struct Process {
    child: Child,
    answers: BufReader<ChildStdout>,
    version: String,
}

impl Process {
    /// The program's first answer, which it gives unasked, is its version.
    pub fn start(command: &mut Command) -> Result<Self> {
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = child.with_context(|| format!("cannot start {}", command.get_program().display()))?;
        let answers = BufReader::new(child.stdout.take().expect("the output is piped"));
        let mut process = Self { child, answers, version: String::new() };
        process.version = process.answer()?;
        Ok(process)
    }

    fn ask(&mut self, request: &str) -> Result<String> {
        writeln!(self.child.stdin.as_ref().expect("the input is piped"), "{request}")?;
        self.answer()
    }

    fn answer(&mut self) -> Result<String> {
        let mut line = String::new();
        self.answers.read_line(&mut line)?;
        match line.trim().split_once(' ') {
            Some(("ok", answer)) => Ok(answer.to_owned()),
            Some(("error", reason)) => bail!("{reason}"),
            _ => bail!("it gave no answer"),
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Waiting closes the program's input, which ends it. All its answers are in by now.
        let _ = self.child.wait();
    }
}
