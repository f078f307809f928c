use cl_runtime::prelude::*;

#[device]
fn same<T>(value: T) -> T {
    value
}

#[kernel]
fn hold(it: NdItem, y: &mut [f32]) {
    let other = same(it);
    let first = &mut y[0];
    other.barrier();
    *first = 1.0;
}

fn main() {}
