use cl_runtime::prelude::*;

#[kernel]
fn hold(it: NdItem, (first, _): &mut (f32, f32)) {
    it.barrier();
    *first = 1.0;
}

fn main() {}
