use cl_runtime::prelude::*;

#[device]
fn digit(n: usize) -> u8 {
    b"0123456789"[n]
}

fn main() {}
