use cl_runtime::prelude::*;

macro_rules! square {
    ($x:expr) => {
        $x * $x
    };
}

#[device]
fn area(r: f32) -> f32 {
    square!(r)
}

fn main() {}
