use cl_runtime::prelude::*;

#[kernel]
fn hold(it: NdItem, y: &mut [f32]) {
    let y = &mut y[1..];
    it.barrier();
    y[0] = 1.0;
}

fn main() {}
