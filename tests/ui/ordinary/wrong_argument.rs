use cl_runtime::prelude::*;

#[device]
fn square(x: f32) -> f32 {
    x * x
}

#[device]
fn area(r: u32) -> f32 {
    square(r)
}

fn main() {}
