use cl_runtime::prelude::*;

#[device]
fn square(x: f32) -> f32 {
    x * x
}

#[device]
fn area() -> f32 {
    square()
}

fn main() {}
