use cl_runtime::prelude::*;

#[kernel]
fn clear(it: Item, y: &[f32]) {
    y[it.global_id(0)] = 0.0;
}

fn main() {}
