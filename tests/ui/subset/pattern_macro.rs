use cl_runtime::prelude::*;

macro_rules! zero {
    () => {
        0
    };
}

#[device]
fn is_zero(n: u32) -> bool {
    match n {
        zero!() => true,
        _ => false,
    }
}

fn main() {}
