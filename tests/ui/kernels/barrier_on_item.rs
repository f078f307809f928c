use cl_runtime::prelude::*;

#[kernel]
fn wait(it: Item) {
    it.barrier();
}

fn main() {}
