use cl_runtime::prelude::*;

#[device]
fn lane(it: Item, dimension: u32) -> usize {
    it.global_id(dimension)
}

fn main() {}
