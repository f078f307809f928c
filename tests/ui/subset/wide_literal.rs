use cl_runtime::prelude::*;

#[device]
fn high() -> u64 {
    (1u128 << 70 >> 64) as u64
}

fn main() {}
