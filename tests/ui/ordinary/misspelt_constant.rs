use cl_runtime::prelude::*;

#[device]
fn area(r: f32) -> f32 {
    PIE * r * r
}

fn main() {}
