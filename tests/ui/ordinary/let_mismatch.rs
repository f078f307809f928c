use cl_runtime::prelude::*;

#[device]
fn convert(x: f32) -> u32 {
    let n: u32 = x;
    n
}

fn main() {}
