use cl_runtime::prelude::*;

#[kernel]
fn clear(it: Item, y: &mut [f32]) {
    y[it.global_id(0)] = 0.0;
}

#[deny(unused_must_use)]
fn launch(mut y: Buffer<f32>) {
    clear(&mut y);
}

fn main() {}
