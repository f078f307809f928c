use cl_runtime::prelude::*;

#[kernel]
fn hold(it: NdItem, y: &mut [f32]) {
    let mine = &mut y[it.global_id(0)];
    it.barrier();
    *mine = 1.0;
}

fn main() {}
