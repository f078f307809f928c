use cl_runtime::prelude::*;

#[device]
fn show(x: f32) {
    println!(concat!("x = ", "{}"), x);
}

fn main() {}
