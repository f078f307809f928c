use cl_runtime::prelude::*;

#[device]
fn boxed(x: f32) -> f32 {
    *Box::new(x)
}

fn main() {}
