use cl_runtime::prelude::*;

#[device]
fn convert(x: f32) -> u32 {
    x + 1.0
}

fn main() {}
