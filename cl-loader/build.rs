//! Satisfies the request for the OpenCL library with an empty archive, so that linking needs no OpenCL package.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(forwarders)");
    let can_forward = match variable("CARGO_CFG_TARGET_OS")?.as_str() {
        "linux" | "android" => true,
        // 32-bit Windows decorates the names of its imports.
        "windows" => variable("CARGO_CFG_TARGET_POINTER_WIDTH")? == "64",
        _ => false,
    };
    if !can_forward || env::var_os("CARGO_FEATURE_LINK_OPENCL").is_some() {
        return Ok(());
    }
    let folder = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    if variable("CARGO_CFG_TARGET_ENV")? == "msvc" {
        write_msvc_archive(&folder)?;
    } else {
        fs::write(folder.join("libOpenCL.a"), "!<arch>\n")?;
    }
    println!("cargo::rustc-link-search=native={}", folder.display());
    println!("cargo::rustc-cfg=forwarders");
    Ok(())
}

fn variable(name: &str) -> io::Result<String> {
    env::var(name).map_err(io::Error::other)
}

/// Microsoft's format of archives asks for an index even when there is nothing in it. An empty crate has one.
fn write_msvc_archive(folder: &Path) -> io::Result<()> {
    let source = folder.join("nothing.rs");
    fs::write(&source, "#![no_std]")?;
    let flags = variable("CARGO_ENCODED_RUSTFLAGS")?;
    let status = Command::new(variable("RUSTC")?)
        .args(flags.split_terminator('\x1f'))
        .args(["--crate-type=rlib", "--cap-lints=allow", "--target", &variable("TARGET")?, "-o"])
        .args([folder.join("OpenCL.lib"), source])
        .status()?;
    if status.success() { Ok(()) } else { Err(io::Error::other("rustc could not make an empty OpenCL.lib")) }
}
