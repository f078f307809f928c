use cl_runtime::prelude::*;

#[device]
fn lane(it: NdItem) -> usize {
    it.local_id(0)
}

#[kernel]
fn lanes(it: Item, y: &mut [usize]) {
    y[0] = lane(it);
}

fn main() {}
