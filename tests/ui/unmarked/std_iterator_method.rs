use cl_runtime::prelude::*;

#[device]
fn tenth(x: &[u32]) -> u32 {
    x.iter().copied().cycle().nth(10).unwrap()
}

fn main() {}
