//! The workspace's test binaries, for running again under other settings.
//!
//! `cargo test --test NAME` would unify features differently, and so build much of the workspace anew.

use crate::process::{cargo_test, output_of};
use anyhow::{Context, Result};
use cargo_metadata::{Artifact, Message};
use std::process::Command;

pub struct TestBinaries(Vec<Artifact>);

impl TestBinaries {
    pub fn find() -> Result<Self> {
        let messages = output_of(cargo_test().args(["--no-run", "--quiet", "--message-format=json"]))?;
        let mut binaries = Vec::new();
        for message in Message::parse_stream(messages.as_bytes()) {
            if let Message::CompilerArtifact(artifact) = message?
                && artifact.target.is_test()
            {
                binaries.push(artifact);
            }
        }
        Ok(Self(binaries))
    }

    /// Runs a binary as cargo would. `launcher` is a program to run it with and that program's options, or nothing.
    pub fn command(&self, name: &str, launcher: &[&str]) -> Result<Command> {
        let artifact = self.0.iter().find(|artifact| artifact.target.name == name);
        let artifact = artifact.with_context(|| format!("the workspace has no test binary `{name}`"))?;
        let executable = artifact.executable.as_ref().context("cargo did not say where the test binary is")?;
        let package = artifact.manifest_path.parent().context("the test's manifest is in no folder")?;
        let words = [launcher, &[executable.as_str()]].concat();
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).current_dir(package).env("CARGO_MANIFEST_DIR", package);
        Ok(command)
    }
}
