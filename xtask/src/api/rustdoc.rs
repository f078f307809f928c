//! Has rustdoc describe the libraries as JSON.

use crate::mpi;
use crate::process::{cargo, run};
use anyhow::{Context, Result, ensure};
use cargo_metadata::MetadataCommand;
use rustdoc_types::{Crate, FORMAT_VERSION};
use std::fs;
use std::path::PathBuf;

/// One of the crates that the API is made of.
pub struct Library {
    pub name: &'static str,
    pub features: Vec<String>,
    pub json: PathBuf,
    pub items: Crate,
}

impl Library {
    /// Whether users depend on it. `cl-lang` is here for the items that `cl-runtime` re-exports.
    pub fn is_entry_point(&self) -> bool {
        self.name != "cl-lang"
    }
}

pub fn with_default_features() -> Result<Vec<Library>> {
    describe(&[])
}

pub fn with_all_features() -> Result<Vec<Library>> {
    describe(&["--all-features"])
}

/// The files last only until the next call.
fn describe(options: &[&str]) -> Result<Vec<Library>> {
    const LIBRARIES: [&str; 4] = ["cl-algorithms", "cl-array", "cl-lang", "cl-runtime"];

    let metadata = MetadataCommand::new().current_dir(env!("CARGO_MANIFEST_DIR")).no_deps().exec()?;
    // Build scripts watch `RUSTC_BOOTSTRAP`, so in the usual folder it would have cargo rebuild the workspace.
    let target = metadata.target_directory.join("api").into_std_path_buf();
    let documents = target.join("doc");
    // Every choice of features writes the same files, and cargo could take another's for fresh.
    if documents.exists() {
        fs::remove_dir_all(&documents)?;
    }
    run(cargo()
        .args(["doc", "--quiet", "--locked", "--no-deps"])
        .args(LIBRARIES.map(|name| format!("--package={name}")))
        .args(options)
        .env("CARGO_TARGET_DIR", &target)
        .env("CARGO_INCREMENTAL", "0")
        // A stable rustdoc writes JSON only with this.
        .env("RUSTC_BOOTSTRAP", "1")
        .env("RUSTDOCFLAGS", "-Zunstable-options --output-format=json --cap-lints=allow")
        .envs(mpi::environment()))?;

    let mut libraries = Vec::new();
    for name in LIBRARIES {
        let package = metadata.packages.iter().find(|package| package.name == name).context(name)?;
        let json = documents.join(name.replace('-', "_")).with_extension("json");
        let items = parse(&fs::read(&json)?).with_context(|| format!("cannot read {}", json.display()))?;
        libraries.push(Library { name, features: package.features.keys().cloned().collect(), json, items });
    }
    Ok(libraries)
}

fn parse(json: &[u8]) -> Result<Crate> {
    const ADVICE: &str = "`public-api` and `rustdoc-types` in xtask/Cargo.toml must be those for this rustdoc's format";

    let items: Crate = serde_json::from_slice(json).context(ADVICE)?;
    ensure!(items.format_version == FORMAT_VERSION, ADVICE);
    Ok(items)
}
