use cl_runtime::prelude::*;

#[device]
fn square(x: f32) -> f32 {
    x * x
}

#[device]
fn area(r: f32) -> f32 {
    sqare(r)
}

fn main() {}
