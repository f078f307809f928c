use cl_runtime::prelude::*;

type Wide = u128;

#[device]
fn truncate(a: u64) -> u64 {
    a as Wide as u64
}

fn main() {}
