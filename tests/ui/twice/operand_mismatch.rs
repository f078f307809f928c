use cl_runtime::prelude::*;

#[device]
fn double(x: f32) -> f32 {
    x * 2
}

fn main() {}
