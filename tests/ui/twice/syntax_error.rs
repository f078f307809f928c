use cl_runtime::prelude::*;

#[kernel]
fn clear(it: Item, y: &mut [f32]) {
    let i = it.global_id(0)
    y[i] = 0.0;
}

fn main() {}
