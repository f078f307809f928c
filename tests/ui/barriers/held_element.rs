use cl_runtime::prelude::*;

#[kernel]
fn hold(it: NdItem, mut tile: Local<[f32; 8]>) {
    let first = &tile[0];
    it.barrier();
    assert!(*first > 0.0);
}

fn main() {}
