use cl_runtime::prelude::*;

type Worker = NdItem;

#[device]
fn hold(it: Worker, tile: &mut Local<[f32]>) -> f32 {
    let first = &tile[0];
    it.barrier();
    *first
}

fn main() {}
