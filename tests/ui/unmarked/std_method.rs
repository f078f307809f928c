use cl_runtime::prelude::*;

#[device]
fn order(x: &mut [u32]) {
    x.sort();
}

fn main() {}
