//! Writes out each program before it is built. Each variable names a folder, or is `-` for standard error.

use std::io::{self, Write};
use std::path::Path;
use std::{env, fs};
use twox_hash::XxHash3_128;

pub(super) fn source(entry: &str, source: &str, options: &str) {
    dump("CL_RUNTIME_DUMP", entry, "cl", || format!("{source}\n// Build options: {options}\n"));
}

/// `trace` gives the IR after each pass.
pub(crate) fn ir(kernel: &str, trace: impl FnOnce() -> String) {
    dump("CL_RUNTIME_DUMP_IR", kernel, "ir", trace);
}

fn dump(variable: &str, name: &str, extension: &str, text: impl FnOnce() -> String) {
    let Some(target) = env::var_os(variable).filter(|target| !target.is_empty()) else { return };
    let text = text();
    let written = if target == "-" {
        io::stderr().write_all(text.as_bytes())
    } else {
        save(target.as_ref(), name, extension, &text)
    };
    if let Err(error) = written {
        crate::warning::print(format_args!("cannot write to {variable}={}: {error}", target.display()));
    }
}

pub(crate) fn save(folder: &Path, name: &str, extension: &str, text: &str) -> io::Result<()> {
    let name: String = name.chars().filter(|&c| c.is_ascii_alphanumeric() || c == '_').take(100).collect();
    // The hash tells the instances of a generic kernel apart.
    let hash = XxHash3_128::oneshot(text.as_bytes()) as u32;
    fs::create_dir_all(folder)?;
    fs::write(folder.join(format!("{name}-{hash:08x}.{extension}")), text)
}
