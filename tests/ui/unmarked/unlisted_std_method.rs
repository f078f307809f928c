use cl_runtime::prelude::*;

#[device]
fn is_odd(x: u32) -> bool {
    x.to_le() % 2 == 1
}

fn main() {}
