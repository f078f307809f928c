//! Measures the fuzzer's power: how many deliberately unsound compilers its quick run tells from the real one.
//!
//! A copy of the workspace gets all the [mutants](list) at once, each behind a test of an environment variable, so one
//! build serves them all.

mod list;

use crate::driver::DEVICE_VARIABLE;
use crate::process::{cargo, output_of, run as run_command, workspace};
use anyhow::{Context, Result, bail, ensure};
use list::{MUTANTS, Mutant};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

const VARIABLE: &str = "CL_MUTANT";
/// The fuzzer's exit code if a kernel failed.
const FOUND_FAULT: i32 = 3;

#[derive(clap::Args)]
pub struct Options {
    /// Try only the mutants whose names contain one of these
    names: Vec<String>,
}

pub fn run(options: &Options, device: &str) -> Result<()> {
    let is_chosen = |mutant: &Mutant| {
        options.names.is_empty() || options.names.iter().any(|name| mutant.name.contains(name.as_str()))
    };
    let chosen: Vec<_> = MUTANTS.iter().filter(|mutant| is_chosen(mutant)).collect();
    ensure!(!chosen.is_empty(), "no mutant has such a name");

    let fuzzer = build_fuzzer()?;
    if let Some(report) = first_failure(&fuzzer, None, device)? {
        bail!("the quick run fails without a mutant: {report}");
    }
    let mut survivors = Vec::new();
    for mutant in &chosen {
        let start = Instant::now();
        match first_failure(&fuzzer, Some(mutant), device)? {
            Some(report) => println!("caught in {:.0?}: {}\n    {report:.150}", start.elapsed(), mutant.name),
            None => {
                println!("SURVIVED: {}", mutant.name);
                survivors.push(mutant.name);
            }
        }
    }
    println!("The quick run caught {} of {} mutants.", chosen.len() - survivors.len(), chosen.len());
    ensure!(survivors.is_empty(), "the fuzzer must learn to catch these: {survivors:#?}");
    Ok(())
}

/// Builds the fuzzer in a mutated copy of the workspace.
fn build_fuzzer() -> Result<PathBuf> {
    let copy = workspace().join("target/mutants");
    let listing = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
    let files = output_of(Command::new("git").args(listing).current_dir(workspace()))?;
    for file in files.split_terminator('\0').filter(|file| workspace().join(file).exists()) {
        let contents = match file.strip_prefix("cl-codegen/src/") {
            Some(source) => mutated(source)?.into_bytes(),
            None => fs::read(workspace().join(file))?,
        };
        write_if_changed(&copy.join(file), &contents)?;
    }
    let target = copy.join("target");
    run_command(
        cargo()
            .current_dir(&copy)
            .args(["build", "--release", "--package", "cl-fuzz-trees", "--target-dir"])
            .arg(&target)
            .env("RUSTFLAGS", "--cap-lints=allow"),
    )?;
    Ok(target.join("release/fuzz-trees").with_extension(env::consts::EXE_EXTENSION))
}

/// An untouched file costs no rebuild.
fn write_if_changed(path: &Path, contents: &[u8]) -> Result<()> {
    if fs::read(path).ok().as_deref() != Some(contents) {
        fs::create_dir_all(path.parent().context("a file is in no folder")?)?;
        fs::write(path, contents)?;
    }
    Ok(())
}

/// A file of `cl-codegen/src` with its mutants.
fn mutated(file: &str) -> Result<String> {
    let mut source = fs::read_to_string(workspace().join("cl-codegen/src").join(file))?;
    let mut sites = Vec::new();
    for mutant in MUTANTS.iter().filter(|mutant| mutant.file == file) {
        let text = format!("{}{}", mutant.lead, mutant.sound);
        let starts: Vec<_> = source.match_indices(&text).map(|(start, _)| start + mutant.lead.len()).collect();
        ensure!(starts.len() == 1, "{file} has `{text}` {} times, and the mutant needs it once", starts.len());
        sites.push((starts[0], mutant));
    }
    sites.sort_by_key(|(start, _)| *start);
    for (start, Mutant { name, sound, unsound, .. }) in sites.into_iter().rev() {
        let choice = format!("(if *crate::MUTANT == {name:?} {{ {unsound} }} else {{ {sound} }})");
        source.replace_range(start..start + sound.len(), &choice);
    }
    if file == "lib.rs" {
        source += &format!(
            "static MUTANT: std::sync::LazyLock<String> =
                std::sync::LazyLock::new(|| std::env::var({VARIABLE:?}).unwrap_or_default());"
        );
    }
    Ok(source)
}

/// The first line of the fuzzer's report, if its quick run finds a fault in the interpreter or on the device.
fn first_failure(fuzzer: &Path, mutant: Option<&Mutant>, device: &str) -> Result<Option<String>> {
    for target in [None, Some("--device")] {
        let output = Command::new(fuzzer)
            .args(["--quick", "--max-failures=1", "--shrink=0"])
            .args(target)
            .env(VARIABLE, mutant.map_or("", |mutant| mutant.name))
            .env(DEVICE_VARIABLE, device)
            .output()
            .context("cannot start the fuzzer")?;
        if output.status.code() == Some(FOUND_FAULT) {
            return Ok(Some(String::from_utf8_lossy(&output.stdout).lines().next().unwrap_or_default().to_owned()));
        }
        ensure!(output.status.success(), "the fuzzer broke down: {}", String::from_utf8_lossy(&output.stderr));
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_mutant_has_its_place_in_the_compiler() {
        for mutant in MUTANTS {
            let source = mutated(mutant.file).unwrap();
            assert_eq!(source.matches(&format!("== {:?}", mutant.name)).count(), 1, "{}", mutant.name);
        }
    }
}
