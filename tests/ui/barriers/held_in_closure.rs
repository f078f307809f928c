use cl_runtime::prelude::*;

#[kernel]
fn hold(it: NdItem, y: &mut [f32]) {
    let first = || y[0];
    it.barrier();
    assert!(first() > 0.0);
}

fn main() {}
