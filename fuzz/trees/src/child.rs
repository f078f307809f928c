//! Runs a [worker](crate::worker), and tells its crashes and hangs from its verdicts.

use crate::protocol::{Listing, Message, Order, Problem, Symptom, Target};
use crate::tally::Tally;
use anyhow::{Context, Result, bail};
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

/// Of a crashed worker's standard error.
const LINES_SHOWN: usize = 20;

pub struct Failed {
    pub seed: u64,
    pub listing: Listing,
    pub problem: Problem,
}

/// Checks the seeds in order, up to the first that fails. `timeout` is for each.
pub fn run(target: Target, seeds: &[u64], without: &[usize], timeout: Duration) -> Result<(Tally, Option<Failed>)> {
    let scratch = tempfile::tempdir()?;
    let order = Order { target, seeds: seeds.into(), without: without.into(), log: scratch.path().join("log") };
    let mut child = Command::new(std::env::current_exe()?)
        .args(["--order", &serde_json::to_string(&order)?])
        // No later run builds these kernels, so they stay out of the caches.
        .envs([("CL_RUNTIME_CACHE", "off"), ("CUDA_CACHE_DISABLE", "1"), ("RUST_BACKTRACE", "0")])
        .env("POCL_CACHE_DIR", scratch.path())
        .stdout(Stdio::piped())
        .stderr(File::create(&order.log)?)
        .spawn()
        .context("cannot start a worker")?;
    let outcome = follow(&mut child, &order, timeout);
    child.kill()?;
    child.wait()?;
    outcome
}

fn follow(child: &mut Child, order: &Order, timeout: Duration) -> Result<(Tally, Option<Failed>)> {
    let messages = messages(child)?;
    let mut tally = Tally::default();
    for &seed in &order.seeds {
        let mut listing = None;
        let verdict = loop {
            match messages.recv_timeout(timeout) {
                Ok(Message::Kernel(kernel)) => listing = Some(kernel),
                Ok(Message::Verdict(verdict)) => break verdict,
                Err(RecvTimeoutError::Timeout) => {
                    break Err(Problem::new(Symptom::Hang, format!("no end in {timeout:?}")));
                }
                Err(RecvTimeoutError::Disconnected) => {
                    let details = format!("the worker ended ({}):\n{}", child.wait()?, last_lines(&order.log)?);
                    break Err(Problem::new(Symptom::Crash, details));
                }
            }
        };
        match (verdict, listing) {
            (Ok(checked), _) => tally.add(checked),
            (Err(problem), Some(listing)) => return Ok((tally, Some(Failed { seed, listing, problem }))),
            (Err(problem), None) => bail!("before seed {seed} had a kernel, {}", problem.details),
        }
    }
    Ok((tally, None))
}

/// It passes over any other lines, which a driver may print.
fn messages(child: &mut Child) -> Result<Receiver<Message>> {
    let lines = BufReader::new(child.stdout.take().context("the worker has no pipe")?).split(b'\n');
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut messages = lines.map_while(Result::ok).filter_map(|line| serde_json::from_slice(&line).ok());
        messages.try_for_each(|message| sender.send(message))
    });
    Ok(receiver)
}

fn last_lines(log: &Path) -> Result<String> {
    let text = String::from_utf8_lossy(&fs::read(log)?).into_owned();
    let lines: Vec<_> = text.lines().collect();
    Ok(lines[lines.len().saturating_sub(LINES_SHOWN)..].join("\n"))
}
