use cl_runtime::prelude::*;

#[device]
async fn one() -> f32 {
    1.0
}

fn main() {}
