//! Holds the public API to that of each release. `docs/stability.md` says what is promised.
//!
//! An API is a set of lines, each of which states one fact that a program can rely on. A release keeps its lines in a
//! file, and all of them must still be true. So an addition needs no update, and no command can approve a removal.

mod comparison;
mod imports;
mod listing;
mod rustdoc;
mod shapes;

use crate::{install, mpi};
use anyhow::{Context, Result, ensure};
use comparison::{Api, Widenings};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

const RELEASES: &str = "tests/releases";
const LISTING: &str = "api.txt";
const WIDENINGS: &str = "widened.txt";

#[derive(clap::Args)]
pub struct Options {
    /// After the check, keep today's API as that of a new release
    #[arg(long, value_name = "COMMIT")]
    record: Option<String>,
}

pub fn run(options: &Options) -> Result<()> {
    install::ensure(mpi::missing())?;
    let releases = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(RELEASES);
    let api =
        Api::new(listing::lines(&rustdoc::with_default_features()?)?, listing::lines(&rustdoc::with_all_features()?)?);
    check(&api, &releases)?;
    match &options.record {
        Some(commit) => record(&api, &releases.join(commit)),
        None => Ok(()),
    }
}

fn check(api: &Api, releases: &Path) -> Result<()> {
    let widenings = Widenings::parse(&read(&releases.join(WIDENINGS))?).context(WIDENINGS)?;
    let listings = listings(releases)?;
    ensure!(!listings.is_empty(), "no folder in {RELEASES} has an {LISTING}");
    for path in listings {
        let released = read(&path)?;
        let lost = api.lost_from(&released, &widenings);
        if !lost.is_empty() {
            lost.iter().for_each(|line| eprintln!("- {line}"));
            api.added_to(&released).iter().for_each(|line| eprintln!("+ {line}"));
        }
        ensure!(lost.is_empty(), "the lines marked `-` in {} no longer hold; see docs/stability.md", path.display());
        eprintln!("All {} lines of {} hold.", released.lines().count(), path.display());
    }
    Ok(())
}

fn listings(releases: &Path) -> Result<Vec<PathBuf>> {
    let mut listings = Vec::new();
    for entry in fs::read_dir(releases)? {
        let path = entry?.path().join(LISTING);
        if path.is_file() {
            listings.push(path);
        }
    }
    listings.sort();
    Ok(listings)
}

fn record(api: &Api, release: &Path) -> Result<()> {
    fs::create_dir_all(release)?;
    let path = release.join(LISTING);
    let mut file = File::create_new(&path).with_context(|| format!("cannot create {}", path.display()))?;
    for line in api.lines() {
        writeln!(file, "{line}")?;
    }
    Ok(())
}

fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}
