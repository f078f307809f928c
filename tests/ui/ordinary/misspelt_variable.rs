use cl_runtime::prelude::*;

#[kernel]
fn fill(it: Item, gain: f32, y: &mut [f32]) {
    y[it.global_id(0)] = gain * gian;
}

fn main() {}
