use cl_runtime::prelude::*;

#[device]
fn read(it: NdItem, values: &[f32]) -> f32 {
    it.barrier();
    values[0]
}

#[kernel]
fn hold(it: NdItem, tile: Local<[f32; 8]>) {
    read(it, &tile[..]);
}

fn main() {}
