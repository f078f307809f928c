use cl_runtime::prelude::*;

#[device]
fn show(x: f32, width: usize) {
    println!("{x:width$}");
}

fn main() {}
