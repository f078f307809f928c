//! Writes out each program before it is built, if `CL_RUNTIME_DUMP` names a folder, or is `-` for standard error.

use std::io::{self, Write};
use std::path::Path;
use std::{env, fs};
use twox_hash::XxHash3_128;

pub(super) fn source(entry: &str, source: &str, options: &str) {
    let Some(target) = env::var_os("CL_RUNTIME_DUMP").filter(|target| !target.is_empty()) else { return };
    let text = format!("{source}\n// Build options: {options}\n");
    let written =
        if target == "-" { io::stderr().write_all(text.as_bytes()) } else { save(target.as_ref(), entry, &text) };
    if let Err(error) = written {
        let _ = writeln!(io::stderr(), "warning: cannot write to CL_RUNTIME_DUMP={}: {error}", target.display());
    }
}

fn save(folder: &Path, entry: &str, text: &str) -> io::Result<()> {
    let name: String = entry.chars().filter(|&c| c.is_ascii_alphanumeric() || c == '_').take(100).collect();
    // The hash tells the instances of a generic kernel apart.
    let hash = XxHash3_128::oneshot(text.as_bytes()) as u32;
    fs::create_dir_all(folder)?;
    fs::write(folder.join(format!("{name}-{hash:08x}.cl")), text)
}
