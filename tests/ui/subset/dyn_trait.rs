use cl_runtime::prelude::*;

#[device]
fn apply(f: &dyn Fn(f32) -> f32) -> f32 {
    f(1.0)
}

fn main() {}
