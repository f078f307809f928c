use cl_runtime::prelude::*;

#[device]
#[allow(non_snake_case)]
fn or_zero(N: Option<u32>) -> u32 {
    match N {
        Some(N) => N,
        None => 0,
    }
}

fn main() {}
