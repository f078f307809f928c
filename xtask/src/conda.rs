//! Fetching packages from conda-forge into folders under `target`, which leaves the system as it is.

use crate::process::{is_on_path, run, workspace};
use anyhow::{Result, bail};
use std::path::PathBuf;
use std::process::Command;

/// Installs the packages in `target/conda/<name>`, unless they are there already, and gives that folder.
pub fn fetch(name: &str, packages: &[&str]) -> Result<PathBuf> {
    let prefix = workspace().canonicalize()?.join("target/conda").join(name);
    // It is written last, so a download that was cut short or a changed list is fetched again.
    let receipt = prefix.join("packages.txt");
    let wanted = packages.join(" ");
    if std::fs::read_to_string(&receipt).is_ok_and(|installed| installed == wanted) {
        return Ok(prefix);
    }
    let Some(installer) = ["micromamba", "mamba", "conda"].into_iter().find(|program| is_on_path(program)) else {
        bail!("`{wanted}` comes from conda-forge; install micromamba, mamba or conda, then try again");
    };
    let mut create = Command::new(installer);
    create.args(["create", "--yes", "--quiet", "--channel", "conda-forge"]).args(packages);
    run(create.arg("--prefix").arg(&prefix))?;
    std::fs::write(receipt, wanted)?;
    Ok(prefix)
}
