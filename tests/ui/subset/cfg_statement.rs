use cl_runtime::prelude::*;

#[device]
fn check(x: f32) {
    #[cfg(debug_assertions)]
    assert!(x > 0.0);
}

fn main() {}
