use cl_runtime::prelude::*;

#[device]
#[allow(non_snake_case)]
fn Gamma(x: f32) -> f32 {
    x
}

fn main() {}
