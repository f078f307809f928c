use cl_runtime::prelude::*;

#[device]
fn f32(x: u32) -> f32 {
    x as f32
}

fn main() {}
