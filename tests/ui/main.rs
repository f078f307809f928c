//! What the macros say of a mistake, and that they say nothing else. `TRYBUILD=overwrite` records new output.

mod meaning;
pub mod quiet;
#[rustfmt::skip]
mod terse;

use std::fs;
use std::path::{Path, PathBuf};

/// Each case holds one mistake. Those in this folder are the ones that rustc reports twice.
const REPORTED_TWICE: &str = "twice";

#[test]
fn each_mistake_gives_its_recorded_error() {
    // The cases are compiled when this is dropped.
    trybuild::TestCases::new().compile_fail("ui/*/*.rs");

    let folders = entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("ui")).filter(|path| path.is_dir());
    for folder in folders {
        let expected = if folder.ends_with(REPORTED_TWICE) { 2 } else { 1 };
        for record in entries(&folder).filter(|path| path.extension().is_some_and(|extension| extension == "stderr")) {
            let text = fs::read_to_string(&record).unwrap();
            let headlines = text.lines().filter(|line| line.starts_with("error") || line.starts_with("warning"));
            assert_eq!(headlines.count(), expected, "in {}", record.display());
            assert!(!text.contains("$RUST"), "{} would differ where rust-src is installed", record.display());
        }
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}
