use cl_runtime::prelude::*;

#[device]
fn total(x: &[f32]) -> f32 {
    let mut sum = 0.0;
    #[unroll(0)]
    for value in x {
        sum += value;
    }
    sum
}

fn main() {}
