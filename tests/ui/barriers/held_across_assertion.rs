use cl_runtime::prelude::*;

#[device]
fn wait(it: NdItem) -> bool {
    it.barrier();
    true
}

#[kernel]
fn hold(it: NdItem, y: &mut [f32]) {
    let first = &mut y[0];
    assert!(wait(it));
    *first = 1.0;
}

fn main() {}
