use cl_runtime::prelude::*;

#[device]
fn noisy(x: f32) -> f32 {
    x + fastrand::f64_inclusive() as f32
}

fn main() {}
