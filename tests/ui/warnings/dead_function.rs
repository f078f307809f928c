use cl_runtime::prelude::*;

#[device]
#[deny(dead_code)]
fn square(x: f32) -> f32 {
    x * x
}

fn main() {}
