//! Type-checking the libraries for the systems that the tests do not run on.

use crate::conda;
use crate::process::{cargo, run};
use anyhow::Result;

/// The oldest version that we support for which conda-forge has the standard library of every target.
const RUST_VERSION: &str = "1.96.0";

const TARGETS: [&str; 2] = ["x86_64-pc-windows-msvc", "aarch64-apple-darwin"];

pub fn check() -> Result<()> {
    let mut packages = vec![format!("rust={RUST_VERSION}")];
    packages.extend(TARGETS.map(|target| format!("rust-std-{target}={RUST_VERSION}")));
    let toolchain = conda::fetch("rust", &Vec::from_iter(packages.iter().map(String::as_str)))?;

    let mut command = cargo();
    command.args([
        "check",
        "--locked",
        "--package",
        "cl-runtime",
        "--package",
        "cl-algorithms",
        "--package",
        "cl-array",
    ]);
    command.args(["--features", "cl-runtime/ocl-0_19"]);
    // Another compiler's output would displace the usual one's.
    command.args(["--target-dir", "target/systems"]);
    for target in TARGETS {
        command.args(["--target", target]);
    }
    run(command.env("RUSTC", toolchain.join("bin/rustc")).env("RUSTFLAGS", "-D warnings"))
}
