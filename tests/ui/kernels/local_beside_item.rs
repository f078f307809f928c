use cl_runtime::prelude::*;

#[kernel]
fn stage(it: Item, mut tile: Local<[f32; 64]>) {
    tile[it.global_id(0)] = 0.0;
}

fn main() {}
