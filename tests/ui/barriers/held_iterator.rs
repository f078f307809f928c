use cl_runtime::prelude::*;

#[kernel]
fn hold(it: NdItem, y: &mut [f32]) {
    for value in y.iter_mut() {
        it.barrier();
        *value = 1.0;
    }
}

fn main() {}
