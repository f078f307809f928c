use cl_runtime::prelude::*;

#[device]
fn read(p: *const f32) -> f32 {
    unsafe { *p }
}

fn main() {}
