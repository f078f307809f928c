use cl_runtime::prelude::*;

#[device]
fn order(x: &mut [u32]) {
    x.select_nth_unstable(0);
}

fn main() {}
