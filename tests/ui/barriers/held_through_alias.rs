use cl_runtime::prelude::*;

type Tile = Local<[f32]>;

#[device]
fn hold(it: NdItem, tile: &mut Tile) -> f32 {
    let first = &tile[0];
    it.barrier();
    *first
}

fn main() {}
