use cl_runtime::prelude::*;

#[device]
struct Cursor<'a>(&'a mut [f32]);

#[kernel]
fn hold(it: NdItem, y: &mut [f32]) {
    let cursor = Cursor(y);
    it.barrier();
    cursor.0[0] = 1.0;
}

fn main() {}
