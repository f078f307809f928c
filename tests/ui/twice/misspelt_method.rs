use cl_runtime::prelude::*;

#[device]
fn root(x: f32) -> f32 {
    x.squareroot()
}

fn main() {}
