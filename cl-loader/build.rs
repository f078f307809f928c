//! Satisfies `-lOpenCL` with an empty archive, so that linking needs no OpenCL package.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(forwarders)");
    let linux = env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux");
    if linux && env::var_os("CARGO_FEATURE_LINK_OPENCL").is_none() {
        let folder = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
        fs::write(folder.join("libOpenCL.a"), "!<arch>\n")?;
        println!("cargo::rustc-link-search=native={}", folder.display());
        println!("cargo::rustc-cfg=forwarders");
    }
    Ok(())
}
