use cl_runtime::prelude::*;

#[device(fast_math)]
fn double(x: f32) -> f32 {
    x + x
}

fn main() {}
