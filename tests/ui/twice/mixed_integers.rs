use cl_runtime::prelude::*;

#[kernel]
fn offset(it: Item, by: u32, y: &mut [usize]) {
    y[0] = it.global_id(0) + by;
}

fn main() {}
