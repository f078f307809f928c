use cl_runtime::prelude::*;

#[kernel]
fn hold(it: NdItem, mut tile: Local<[f32; 8]>) {
    let half = &mut tile[..4];
    it.barrier();
    half[0] = 1.0;
}

fn main() {}
