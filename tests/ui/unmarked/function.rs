use cl_runtime::prelude::*;

fn square(x: f32) -> f32 {
    x * x
}

#[device]
fn area(r: f32) -> f32 {
    3.0 * square(r)
}

fn main() {}
