use cl_runtime::prelude::*;

#[device]
fn cdf(x: f32) -> f32 {
    libm::erff(x)
}

fn main() {}
