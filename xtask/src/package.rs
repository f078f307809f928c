//! The library as a user gets it: how many crates it pulls, and whether it works from its packages and from git.

use crate::process::{cargo, output_of, run};
use anyhow::{Context, Result, ensure};
use cargo_metadata::{Metadata, MetadataCommand, Package};
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

const MAX_CRATES: usize = 60;

/// The crates that a user names.
const ENTRY_POINTS: [&str; 3] = ["cl-runtime", "cl-algorithms", "cl-array"];

const PROGRAM: &str = "
use cl_runtime::prelude::*;

#[kernel]
fn square(it: Item, values: &mut [u32]) {
    values[it.global_id(0)] *= values[it.global_id(0)];
}

fn main() -> cl_runtime::Result<()> {
    let queue = Queue::new()?;
    let mut values = queue.buffer(&[1, 2, 3])?;
    queue.parallel_for(3, square(&mut values))?;
    assert_eq!(values.to_vec()?, [1, 4, 9]);
    println!(\"The kernel ran on {}.\", queue.device());
    Ok(())
}
";

/// Counts our own crates and the build's tools too.
pub fn count_crates() -> Result<()> {
    let packages = ENTRY_POINTS.map(|name| format!("--package={name}"));
    let tree = output_of(cargo().args(["tree", "--locked", "--edges=normal,build", "--prefix=none"]).args(packages))?;
    let names_and_versions = tree.lines().map(|line| Vec::from_iter(line.split_whitespace().take(2)));
    let count = BTreeSet::from_iter(names_and_versions.filter(|words| !words.is_empty())).len();
    eprintln!("A default build of {} pulls {count} crates.", ENTRY_POINTS.join(", "));
    ensure!(count <= MAX_CRATES, "that is more than {MAX_CRATES}; `cargo tree` shows where they come from");
    Ok(())
}

/// Packages every library, and runs a kernel from a crate outside the checkout, in both ways of depending on them.
pub fn check() -> Result<()> {
    let metadata = MetadataCommand::new().current_dir(env!("CARGO_MANIFEST_DIR")).no_deps().exec()?;
    let libraries: Vec<_> = metadata.packages.iter().filter(|package| package.publish.is_none()).collect();
    let names = libraries.iter().map(|library| format!("--package={}", library.name));
    // Cargo's own check would reuse its copies of an earlier run's packages. The first user below builds them all.
    run(cargo().args(["package", "--locked", "--allow-dirty", "--no-verify"]).args(names))?;

    let folder = tempfile::tempdir()?;
    let patches = libraries.iter().map(|library| unpack(&metadata, library, folder.path()));
    let patches = format!("[patch.crates-io]\n{}", patches.collect::<Result<String>>()?);
    run_user(
        &metadata,
        &folder.path().join("from-packages"),
        &format!("version = \"{}\"", libraries[0].version),
        &patches,
    )?;
    run_user(&metadata, &folder.path().join("from-git"), &format!("git = 'file://{}'", metadata.workspace_root), "")
}

/// Returns the line that makes cargo take the library from there.
fn unpack(metadata: &Metadata, library: &Package, folder: &Path) -> Result<String> {
    let name = format!("{}-{}", library.name, library.version);
    let archive = metadata.target_directory.join(format!("package/{name}.crate"));
    run(Command::new("tar").args(["-xzf", archive.as_str(), "-C"]).arg(folder))?;
    let unpacked = folder.join(&name);
    for file in ["README.md", "LICENSE-MIT", "LICENSE-APACHE"] {
        ensure!(unpacked.join(file).is_file(), "the package {name} lacks {file}");
    }
    Ok(format!("{} = {{ path = '{}' }}\n", library.name, unpacked.display()))
}

fn run_user(metadata: &Metadata, folder: &Path, source: &str, patches: &str) -> Result<()> {
    let dependencies = ENTRY_POINTS.map(|name| format!("{name} = {{ {source} }}\n")).concat();
    let manifest = format!("[package]\nname = 'user'\nedition = '2024'\n[dependencies]\n{dependencies}{patches}");
    fs::create_dir_all(folder.join("src")).with_context(|| format!("cannot create {folder:?}"))?;
    fs::write(folder.join("Cargo.toml"), manifest)?;
    fs::write(folder.join("src/main.rs"), PROGRAM)?;
    // Both users share the builds of other people's crates.
    run(cargo().arg("run").current_dir(folder).env("CARGO_TARGET_DIR", metadata.target_directory.join("user")))
}
