use cl_runtime::prelude::*;

#[device]
fn first(it: NdItem, tile: &Local<[f32]>) -> f32 {
    it.barrier();
    tile[0]
}

fn main() {}
