//! Brief runs of the fuzzer. The whole quick run in the interpreter, which `cargo xtask mutants` measures, takes too long.

use std::process::Command;

fn fuzz(arguments: &[&str]) {
    let output = Command::new(env!("CARGO_BIN_EXE_fuzz-trees")).args(arguments).output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{report}{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn every_pass_keeps_what_generated_kernels_do() {
    fuzz(&["--count=600"]);
}

#[test]
fn the_device_agrees_with_the_interpreter() {
    fuzz(&["--quick", "--device"]);
}
