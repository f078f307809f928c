use cl_runtime::prelude::*;

#[device]
fn is_missing(x: &[f32]) -> bool {
    x.as_ptr().is_null()
}

fn main() {}
