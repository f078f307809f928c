use cl_runtime::prelude::*;

#[device]
fn digits(n: u32) -> usize {
    format!("{n}").len()
}

fn main() {}
