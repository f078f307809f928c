use cl_runtime::prelude::*;

#[device]
fn digits(n: u32) -> usize {
    n.to_string().len()
}

fn main() {}
