use cl_runtime::prelude::*;

#[device]
fn store(it: NdItem, y: &mut [f32]) {
    y[it.global_id(0)] = 1.0;
}

#[kernel]
fn fill(it: NdItem, y: &mut [f32]) {
    store(it, y);
}

fn main() {}
