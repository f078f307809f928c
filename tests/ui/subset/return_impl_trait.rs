use cl_runtime::prelude::*;

#[device]
fn adder(a: f32) -> impl Fn(f32) -> f32 {
    move |b| a + b
}

#[device]
fn three() -> f32 {
    adder(1.0)(2.0)
}

fn main() {}
