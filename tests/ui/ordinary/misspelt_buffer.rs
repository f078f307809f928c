use cl_runtime::prelude::*;

#[kernel]
fn fill(it: Item, values: &mut [f32]) {
    valeus[it.global_id(0)] = values[0];
}

fn main() {}
