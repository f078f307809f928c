use cl_runtime::prelude::*;

#[kernel]
fn hold(it: NdItem) {
    let other = it;
    other.barrier();
}

fn main() {}
