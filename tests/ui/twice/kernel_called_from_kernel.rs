use cl_runtime::prelude::*;

#[kernel]
fn clear(it: Item, y: &mut [f32]) {
    y[it.global_id(0)] = 0.0;
}

#[kernel]
fn reset(it: Item, y: &mut [f32]) {
    clear(it, y);
}

fn main() {}
