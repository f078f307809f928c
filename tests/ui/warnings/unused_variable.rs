use cl_runtime::prelude::*;

#[kernel]
#[deny(unused_variables)]
fn clear(it: Item, gain: f32, y: &mut [f32]) {
    y[it.global_id(0)] = 0.0;
}

fn main() {}
