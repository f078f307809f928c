use cl_runtime::prelude::*;

#[device]
fn first() -> f32 {
    let values = vec![1.0, 2.0];
    values[0]
}

fn main() {}
