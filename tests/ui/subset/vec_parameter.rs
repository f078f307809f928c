use cl_runtime::prelude::*;

#[kernel]
fn clear(it: Item, values: &mut Vec<f32>) {
    values[it.global_id(0)] = 0.0;
}

fn main() {}
