use cl_runtime::prelude::*;

#[kernel(fastmath)]
fn clear(it: Item, y: &mut [f32]) {
    y[it.global_id(0)] = 0.0;
}

fn main() {}
